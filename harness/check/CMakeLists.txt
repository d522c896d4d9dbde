shadowbench_module(check PUBLIC render image PRIVATE nlohmann_json::nlohmann_json)
