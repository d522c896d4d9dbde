shadowbench_module(report PUBLIC check measure PRIVATE nlohmann_json::nlohmann_json)
