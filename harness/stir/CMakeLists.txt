shadowbench_module(stir PUBLIC scene PRIVATE nlohmann_json::nlohmann_json)
