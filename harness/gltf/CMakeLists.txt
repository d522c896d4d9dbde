find_package(TinyGLTF REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
shadowbench_module(gltf PUBLIC image glm::glm PRIVATE TinyGLTF::TinyGLTF draco::draco meshoptimizer::meshoptimizer
                   TEST PkgConfig::webp)
