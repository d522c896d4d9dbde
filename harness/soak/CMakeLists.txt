shadowbench_module(soak PUBLIC check)

if(SHADOWBENCH_TESTS)
  add_executable(seeded_scenes seeded_scenes/main.cpp)
  target_link_libraries(seeded_scenes PRIVATE soak)
  set_target_properties(seeded_scenes PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
