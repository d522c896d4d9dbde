name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night's history starts from the last one's, so nights must not overlap.
concurrency:
  group: nightly

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Only shard 1 takes timings, so the others leave an empty history.
      - run: scripts/run --shard "$SHARD" --out out/results --history out/history
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: out

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      HISTORY_KEY: history-${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - uses: actions/cache/restore@v6
        with:
          path: history
          key: ${{ env.HISTORY_KEY }}
          restore-keys: history-
      - name: Add tonight's timings to the history
        run: |
          mkdir -p history
          find shards -path '*/history/*.json' -exec cp -t history {} +
      - uses: actions/cache/save@v6
        with:
          path: history
          key: ${{ env.HISTORY_KEY }}
      - run: scripts/report shards --history history --out out
      - name: Publish the summary
        if: ${{ !cancelled() && hashFiles('out/summary.md') != '' }}
        run: cat out/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            out
            history
