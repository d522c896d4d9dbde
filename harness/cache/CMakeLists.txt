file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(shadow_cache STATIC ${sources})
add_library(shadow_cache::shadow_cache ALIAS shadow_cache)
target_include_directories(shadow_cache PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
# A project that enables only C cannot be asked for a C++ standard.
target_compile_features(shadow_cache PRIVATE cxx_std_20 INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_compile_definitions(shadow_cache PRIVATE SHADOW_CACHE_VERSION="${PROJECT_VERSION}")
# Hidden, its functions are inlined and called directly in a shared library too, and stay out of its exports.
set_target_properties(shadow_cache PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
# For a project that enables only C, and so links with the C compiler.
target_link_libraries(shadow_cache INTERFACE $<$<LINK_LANGUAGE:C>:stdc++> $<$<LINK_LANGUAGE:C>:m>)

shadowbench_tests(shadow_cache shadow_cache)
if(TARGET shadow_cache_test)
  target_include_directories(shadow_cache_test PRIVATE .)
endif()
