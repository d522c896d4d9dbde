pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
find_package(ZLIB REQUIRED)
shadowbench_module(image PUBLIC io PRIVATE PkgConfig::stb ZLIB::ZLIB)
