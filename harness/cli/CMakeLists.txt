find_package(cxxopts REQUIRED)
shadowbench_module(cli PUBLIC check engine measure plugin report soak PRIVATE cxxopts::cxxopts TEST nlohmann_json::nlohmann_json)
# cxxopts' regular expressions are slow to compile and overflow the stack on very long arguments.
target_compile_definitions(cli PRIVATE CXXOPTS_NO_REGEX SHADOWBENCH_VERSION="${PROJECT_VERSION}")

add_executable(shadowbench main.cpp)
target_link_libraries(shadowbench PRIVATE cli)
set_target_properties(shadowbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TARGET cli_test)
  add_dependencies(cli_test shadowbench)
endif()
