shadowbench_module(check PUBLIC render)
