pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET GLOBAL libwebp)
find_package(ZLIB REQUIRED)
shadowbench_module(image PUBLIC io PRIVATE PkgConfig::stb PkgConfig::webp ZLIB::ZLIB)
