# For tests only: the program does not link Embree.
find_package(embree REQUIRED)
shadowbench_module(reference PUBLIC render image PRIVATE embree TEST check)
target_compile_definitions(reference PRIVATE SHADOWBENCH_EMBREE=${embree_VERSION_MAJOR})
