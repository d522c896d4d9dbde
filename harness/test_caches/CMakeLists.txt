# The caches see the plug-in interface's headers, and link nothing of this project.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(test_caches SHARED ${sources})
target_include_directories(test_caches PUBLIC ${PROJECT_SOURCE_DIR}/harness ${PROJECT_SOURCE_DIR}/harness/cache/include)
set_target_properties(test_caches PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)

shadowbench_tests(test_caches test_caches soak plugin testing)
add_dependencies(test_caches_test shadowbench)

# Each call of named<Kind>("NAME") gets plugins/test-caches/NAME.so in the build folder.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source ${sources})
  file(READ ${source} text)
  string(REGEX MATCHALL ">\\(\"[a-z0-9-]+\"\\)" calls "${text}")
  foreach(call ${calls})
    string(REGEX MATCH "[a-z0-9-]+" name ${call})
    add_library(${name}_cache MODULE plugin.c)
    target_compile_definitions(${name}_cache PRIVATE CACHE_NAME="${name}")
    target_link_libraries(${name}_cache PRIVATE test_caches)
    set_target_properties(${name}_cache PROPERTIES PREFIX "" OUTPUT_NAME ${name} UNITY_BUILD OFF
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins/test-caches LINK_DEPENDS_NO_SHARED ON)
    add_dependencies(test_caches_test ${name}_cache)
    # The linter needs only the first.
    set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  endforeach()
endforeach()
