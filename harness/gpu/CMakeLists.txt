shadowbench_module(gpu PUBLIC io Vulkan::Vulkan)
