# Checks, soaks and gates a shadowbench plug-in or engine adapter. Include this file, and extend one of its two jobs
# with SHADOWBENCH_URL and SHADOWBENCH_REF, which pin shadowbench, and the other settings of docs/repository.md.

.shadowbench:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    SHADOWBENCH_BASE: $CI_MERGE_REQUEST_DIFF_BASE_SHA
  cache:
    - {key: shadowbench-package, paths: [.shadowbench-package], when: always}
  script:
    - apt-get update -qq && apt-get install -qq --yes --no-install-recommends git ca-certificates
    - tool=$(mktemp -d)
    - git -C "$tool" init --quiet
    - git -C "$tool" fetch --quiet --depth 1 "${SHADOWBENCH_URL:?}" "${SHADOWBENCH_REF:?}"
    - git -C "$tool" checkout --quiet FETCH_HEAD
    - '"$tool/scripts/ci/install" .shadowbench-package'
    - '"$tool/scripts/ci/judge"'
  artifacts:
    when: always
    paths: [shadowbench-out, shadowbench-history]
    reports: {junit: shadowbench-out/junit.xml}

.shadowbench-nightly:
  extends: .shadowbench
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  # Each night's history starts from the last one's, so nights must not overlap.
  resource_group: $CI_JOB_NAME_SLUG
  variables:
    SHADOWBENCH_NIGHTLY: "true"
  cache:
    - {key: shadowbench-package, paths: [.shadowbench-package], when: always}
    - {key: $CI_JOB_NAME_SLUG-history, paths: [shadowbench-history], when: always}
