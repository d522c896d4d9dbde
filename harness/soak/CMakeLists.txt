shadowbench_module(soak PUBLIC check)
