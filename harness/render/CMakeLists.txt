shadowbench_module(render PUBLIC gpu scene PRIVATE shaders)
