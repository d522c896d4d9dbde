# For tests only: the program does not link Embree.
find_package(embree 3 REQUIRED)
shadowbench_module(reference PUBLIC render image PRIVATE embree TEST check)
