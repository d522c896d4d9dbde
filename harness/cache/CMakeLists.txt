file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "(_test|plan_digest)\\.cpp$")
add_library(shadow_cache STATIC ${sources})
add_library(shadow_cache::shadow_cache ALIAS shadow_cache)
target_include_directories(shadow_cache PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
# A project that enables only C cannot be asked for a C++ standard.
target_compile_features(shadow_cache PRIVATE cxx_std_20 INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_compile_definitions(shadow_cache PRIVATE SHADOW_CACHE_VERSION="${PROJECT_VERSION}")
# Hidden, its functions are inlined and called directly in a shared library too, and stay out of its exports.
set_target_properties(shadow_cache PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
# Clang compiles the copies that vectorised.hpp asks for too late to resolve aliases of the constructors in them.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  target_compile_options(shadow_cache PRIVATE "SHELL:-Xclang -mno-constructor-aliases")
endif()
# For a project that enables only C, and so links with the C compiler.
target_link_libraries(shadow_cache INTERFACE $<$<LINK_LANGUAGE:C>:stdc++> $<$<LINK_LANGUAGE:C>:m>)

shadowbench_tests(shadow_cache shadow_cache)
if(TARGET shadow_cache_test)
  # A second copy of the policies, without the code chosen at run time, in a namespace of its own.
  list(FILTER sources EXCLUDE REGEX /c_interface/)
  add_library(portable_cache STATIC ${sources} plan_digest.cpp)
  target_include_directories(portable_cache PRIVATE . include)
  target_compile_definitions(portable_cache PRIVATE SHADOW_CACHE_PORTABLE shadow_cache=portable_cache)
  target_compile_options(portable_cache PRIVATE -O0)

  target_sources(shadow_cache_test PRIVATE plan_digest.cpp)
  target_include_directories(shadow_cache_test PRIVATE .)
  target_link_libraries(shadow_cache_test PRIVATE portable_cache)
endif()
