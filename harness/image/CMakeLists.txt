pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
shadowbench_module(image PUBLIC io PRIVATE PkgConfig::stb)
