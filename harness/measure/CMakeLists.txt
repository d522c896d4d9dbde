shadowbench_module(measure PUBLIC render)
