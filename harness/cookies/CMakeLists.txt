shadowbench_module(cookies PUBLIC gpu scene PRIVATE shaders)
