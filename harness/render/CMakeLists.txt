shadowbench_module(render PUBLIC cookies gpu scene PRIVATE shaders TEST PkgConfig::stb)
