file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(shadow_cache STATIC ${sources})
add_library(shadow_cache::shadow_cache ALIAS shadow_cache)
target_include_directories(shadow_cache PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(shadow_cache PUBLIC cxx_std_20)
set_target_properties(shadow_cache PROPERTIES POSITION_INDEPENDENT_CODE ON)

shadowbench_tests(shadow_cache shadow_cache)
