#pragma once

namespace shadowbench {

/// What some commands cost to record, and to run on the device.
struct WorkCost {
  double cpu_us = 0;
  double gpu_us = 0;

  friend WorkCost operator+(WorkCost a, WorkCost b) { return {a.cpu_us + b.cpu_us, a.gpu_us + b.gpu_us}; }
};

}  // namespace shadowbench
