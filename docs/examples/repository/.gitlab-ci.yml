include:
  - {project: your-group/shadowbench, ref: COMMIT, file: .gitlab/shadowbench.yml}

variables:
  SHADOWBENCH_URL: $CI_SERVER_URL/your-group/shadowbench.git
  SHADOWBENCH_REF: COMMIT
  SHADOWBENCH_PACKAGES: gcc libc6-dev
  SHADOWBENCH_BUILD: cc -O2 -shared -fPIC contents.c -o libcache.so -lm
  SHADOWBENCH_PLUGIN: libcache.so

shadows:
  extends: .shadowbench

shadows-at-night:
  extends: .shadowbench-nightly
