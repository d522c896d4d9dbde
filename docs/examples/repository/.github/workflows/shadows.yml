name: Shadows
on: pull_request
permissions:
  contents: read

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
