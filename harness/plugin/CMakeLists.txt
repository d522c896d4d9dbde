shadowbench_module(plugin PUBLIC io shadow_cache PRIVATE ${CMAKE_DL_LIBS} TEST scene nlohmann_json::nlohmann_json)

# shadowbench_plugin(NAME SOURCE): plugins/libNAME.so in the build folder.
function(shadowbench_plugin name source)
  add_library(${name}_plugin MODULE ${source})
  target_link_libraries(${name}_plugin PRIVATE shadow_cache m)
  set_target_properties(${name}_plugin PROPERTIES
    OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins UNITY_BUILD OFF)
  if(TARGET plugin_test)
    add_dependencies(plugin_test ${name}_plugin)
  endif()
endfunction()

foreach(example contents precise transforms)
  shadowbench_plugin(${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.c)
endforeach()

if(TARGET plugin_test)
  add_executable(plugin_host test_host/main.cpp)
  target_link_libraries(plugin_host PRIVATE plugin)
  add_dependencies(plugin_test plugin_host)
  if(NOT SHADOWBENCH_SANITIZE)
    add_dependencies(plugin_test shadowbench)
  endif()
  shadowbench_plugin(faulty faulty_plugin.c)
  target_compile_options(faulty_plugin PRIVATE -fno-sanitize=all)
  shadowbench_plugin(incomplete faulty_plugin.c)
  target_compile_definitions(incomplete_plugin PRIVATE shadow_cache_plugin_update=misspelt_update)
endif()
