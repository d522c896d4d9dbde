shadowbench_module(scene PUBLIC image glm::glm shadow_cache PRIVATE gltf TEST nlohmann_json::nlohmann_json)

# scripts/fuzz builds these, with Clang.
foreach(fuzzer scenario_fuzz model_fuzz)
  add_executable(${fuzzer} EXCLUDE_FROM_ALL loading/${fuzzer}.cpp)
  target_link_libraries(${fuzzer} PRIVATE scene gltf)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
