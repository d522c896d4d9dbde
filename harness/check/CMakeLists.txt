shadowbench_module(check PUBLIC render image stir PRIVATE measure nlohmann_json::nlohmann_json)
