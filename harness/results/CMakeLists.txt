shadowbench_module(results PUBLIC scene)
