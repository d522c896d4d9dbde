shadowbench_module(measure PUBLIC plugin render stir)
if(SHADOWBENCH_SANITIZE)
  set(sanitized +sanitizers)
endif()
target_compile_definitions(measure PRIVATE
  SHADOWBENCH_BUILD_TYPE="$<CONFIG>${sanitized}"
  SHADOWBENCH_VERSION="${PROJECT_VERSION}")
