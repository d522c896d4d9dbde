shadowbench_module(scene PUBLIC image glm::glm shadow_cache)
