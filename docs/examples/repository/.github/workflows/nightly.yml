name: Shadows at night
on:
  schedule:
    - cron: "17 2 * * *"
permissions:
  contents: read
# Each night's history starts from the last one's, so nights must not overlap.
concurrency: shadows-at-night

jobs:
  shadows:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: your-org/shadowbench/.github/actions/test-cache@COMMIT
        with:
          packages: gcc libc6-dev
          build: cc -O2 -shared -fPIC contents.c -o libcache.so -lm
          plugin: libcache.so
          nightly: true
