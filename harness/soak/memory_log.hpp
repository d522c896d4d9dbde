#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "results/soak_result.hpp"

namespace shadowbench::soak {

/// Samples the process's memory at evenly spaced frames. However long the run, it keeps few samples.
class MemoryLog {
 public:
  static constexpr std::size_t MOST_SAMPLES = 64;

  /// Call it after every frame, with the number played so far.
  void note(std::uint64_t frames, double seconds);
  /// The samples, ending with one for this frame.
  std::vector<SoakSample> finish(std::uint64_t frames, double seconds);

 private:
  std::uint64_t stride_ = 16;
  std::vector<SoakSample> samples_;
};

}  // namespace shadowbench::soak
