# Settings for building this project by itself. A project that embeds the cache library keeps its own.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CMAKE_UNITY_BUILD "Compile each module as one file: quicker from clean, slower after an edit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

# Designated initializers leave members at their defaults on purpose. Fused multiply-adds are off so
# that scenes, plans and counters are the same on every processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12 reports overlaps that cannot happen inside std::string (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(SHADOWBENCH_WERROR)
  add_compile_options(-Werror)
endif()
if(SHADOWBENCH_SANITIZE)
  # A report needs line numbers, and no more debug information.
  add_compile_options(-fsanitize=${SHADOWBENCH_SANITIZE} -fno-sanitize-recover=all -g1)
  # The same checks as calls, which compile sooner than inline ones.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  add_link_options(-fsanitize=${SHADOWBENCH_SANITIZE})
endif()

if(SHADOWBENCH_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()
