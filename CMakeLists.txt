cmake_minimum_required(VERSION 3.25)
project(shadowbench VERSION 0.1.0 LANGUAGES C CXX)

option(SHADOWBENCH_PROGRAM "Build the program, and not only the cache library" ${PROJECT_IS_TOP_LEVEL})
option(SHADOWBENCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SHADOWBENCH_WERROR "Treat compiler warnings as errors" OFF)
set(SHADOWBENCH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  include(harness/build_settings.cmake)
endif()
include(harness/module.cmake)

add_subdirectory(harness/cache)

if(SHADOWBENCH_PROGRAM)
  find_package(PkgConfig REQUIRED)
  find_package(fmt REQUIRED)
  find_package(glm REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(Vulkan REQUIRED)

  # All that must exist before the sources can be compiled or linted.
  add_custom_target(generated_sources)

  add_subdirectory(shaders)
  add_subdirectory(harness/io)
  add_subdirectory(harness/image)
  add_subdirectory(harness/scene)
  add_subdirectory(harness/gpu)
  add_subdirectory(harness/render)
  add_subdirectory(harness/check)
  add_subdirectory(harness/measure)
  add_subdirectory(harness/report)
  add_subdirectory(harness/cli)
  if(SHADOWBENCH_TESTS)
    add_subdirectory(harness/testing)
  endif()
endif()
