find_package(benchmark REQUIRED)

add_library(sweeps STATIC sweeps.cpp)
target_link_libraries(sweeps PUBLIC cli benchmark::benchmark)

foreach(program record_benchmark policy_benchmark)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE sweeps)
endforeach()

shadowbench_tests(bench testing)
if(TARGET bench_test)
  target_include_directories(bench_test PRIVATE ${PROJECT_SOURCE_DIR}/harness)
  add_dependencies(bench_test record_benchmark policy_benchmark)
  add_test(NAME counter_baseline COMMAND shadowbench gate --counters-only --baseline ${CMAKE_CURRENT_SOURCE_DIR}/baseline.json)
  add_test(NAME sun_counter_baseline COMMAND shadowbench gate --counters-only --baseline ${CMAKE_CURRENT_SOURCE_DIR}/sun_baseline.json)
endif()
