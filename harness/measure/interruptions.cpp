#include "measure/interruptions.hpp"

#include <sys/resource.h>
#include <ctime>
#include <vector>

#include "results/statistics.hpp"

namespace shadowbench {
namespace {

double thread_time_us() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e6 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e3;
}

long thread_preemptions() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nivcsw;
}

}  // namespace

InterruptionWatch::InterruptionWatch() : ran_us_(thread_time_us()), preemptions_(thread_preemptions()) {}

void InterruptionWatch::mend(std::span<double> samples_us) const {
  // Some kernels count a thread's time in whole ticks, and have then counted none.
  const double ran_us = thread_time_us() - ran_us_;
  if (samples_us.empty() || ran_us <= 0 || thread_preemptions() == preemptions_) return;
  const double usual = median({samples_us.begin(), samples_us.end()});
  for (double& sample : samples_us) {
    if (sample > ran_us && sample > usual) sample = usual;
  }
}

void mend_script_samples(std::span<double> samples_us, std::size_t pass) {
  constexpr double FACTOR = 3;
  // Less than this can be a cold cache, which is part of the work.
  constexpr double LEAST_WAIT_US = 500;
  const std::vector<double> usual = usual_frame_times(samples_us, pass);
  for (std::size_t index = 0; index < samples_us.size(); ++index) {
    if (samples_us[index] > FACTOR * usual[index % pass] + LEAST_WAIT_US)
      samples_us[index] = usual[index % pass];
  }
}

}  // namespace shadowbench
