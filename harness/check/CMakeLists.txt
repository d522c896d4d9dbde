shadowbench_module(check PUBLIC plugin render image stir PRIVATE measure nlohmann_json::nlohmann_json)
