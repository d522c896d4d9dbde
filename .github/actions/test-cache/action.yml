name: Test a shadow cache
description: Checks, soaks and gates a shadowbench plug-in or engine adapter, and publishes the report.

inputs:
  build:
    description: The shell command that builds it. It runs in the checkout, and again in a checkout of the base.
  plugin:
    description: The plug-in that the command makes, as a relative path.
  engine:
    description: In place of a plug-in, an adapter's name or path.
  packages:
    description: Debian packages to install first.
  base:
    description: The commit to compare speed with.
    default: HEAD^1
  nightly:
    description: Time it, keep the history and soak for longer, in place of the gate.
    default: "false"
  allow-undecided:
    description: Let a gate that could not decide pass, with a note in the summary.
    default: "false"
  flags:
    description: Flags for every command, such as --max-age 4.
  check-flags:
    description: Scenes and flags for check, or at night for run.
  soak-flags:
    description: Flags for soak.
  gate-flags:
    description: Flags for gate.
  name:
    description: Names the report's artifact and the history. Give each use in a repository's workflow its own.
    default: shadowbench

runs:
  using: composite
  steps:
    - id: version
      shell: bash
      run: |
        key=$("$GITHUB_ACTION_PATH/../../../scripts/ci/install" --key)
        echo "key=$key" >>"$GITHUB_OUTPUT"
    - id: package
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/shadowbench-package
        key: ${{ steps.version.outputs.key }}
    - name: Install shadowbench
      shell: bash
      env:
        SHADOWBENCH_PACKAGES: ${{ inputs.packages }}
      run: '"$GITHUB_ACTION_PATH/../../../scripts/ci/install" "$RUNNER_TEMP/shadowbench-package"'
    - if: ${{ steps.package.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/shadowbench-package
        key: ${{ steps.version.outputs.key }}

    - if: ${{ inputs.nightly == 'true' }}
      uses: actions/cache/restore@v6
      with:
        path: shadowbench-history
        key: ${{ inputs.name }}-history-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}-history-
    - name: Build and judge
      shell: bash
      env:
        SHADOWBENCH_BUILD: ${{ inputs.build }}
        SHADOWBENCH_PLUGIN: ${{ inputs.plugin }}
        SHADOWBENCH_ENGINE: ${{ inputs.engine }}
        SHADOWBENCH_BASE: ${{ inputs.base }}
        SHADOWBENCH_NIGHTLY: ${{ inputs.nightly }}
        SHADOWBENCH_ALLOW_UNDECIDED: ${{ inputs.allow-undecided }}
        SHADOWBENCH_FLAGS: ${{ inputs.flags }}
        SHADOWBENCH_CHECK_FLAGS: ${{ inputs.check-flags }}
        SHADOWBENCH_SOAK_FLAGS: ${{ inputs.soak-flags }}
        SHADOWBENCH_GATE_FLAGS: ${{ inputs.gate-flags }}
      run: '"$GITHUB_ACTION_PATH/../../../scripts/ci/judge"'
    - if: ${{ !cancelled() && inputs.nightly == 'true' }}
      uses: actions/cache/save@v6
      with:
        path: shadowbench-history
        key: ${{ inputs.name }}-history-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Publish the summary
      if: ${{ !cancelled() && hashFiles('shadowbench-out/summary.md') != '' }}
      shell: bash
      run: cat shadowbench-out/summary.md >>"$GITHUB_STEP_SUMMARY"
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: |
          shadowbench-out
          shadowbench-history
