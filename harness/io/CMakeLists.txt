shadowbench_module(io PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
