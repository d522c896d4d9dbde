shadowbench_module(measure PUBLIC render)
target_compile_definitions(measure PRIVATE
  SHADOWBENCH_BUILD_TYPE="$<CONFIG>$<$<BOOL:${SHADOWBENCH_SANITIZE}>:+sanitizers>"
  SHADOWBENCH_VERSION="${PROJECT_VERSION}")
