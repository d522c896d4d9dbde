shadowbench_module(gpu PUBLIC io results Vulkan::Vulkan)
