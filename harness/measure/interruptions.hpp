// Time that the system gave to other programs is no cost of a frame, and one such wait can outweigh all the
// work in a mean. Only samples that are shown not to be work are replaced.
#pragma once

#include <cstddef>
#include <span>

namespace shadowbench {

/// Watches the calling thread, from its construction on.
class InterruptionWatch {
 public:
  InterruptionWatch();

  /// For spans of steady work that were all timed since. If the thread was preempted, one that is longer than
  /// all the time for which the thread ran becomes the median. A thread that sleeps by itself is just slow.
  void mend(std::span<double> samples_us) const;

 private:
  double ran_us_;
  long preemptions_;
};

/// For samples of a script's frames, over and over: one that is several times what the same frame usually
/// takes becomes that time.
void mend_script_samples(std::span<double> samples_us, std::size_t pass);

}  // namespace shadowbench
