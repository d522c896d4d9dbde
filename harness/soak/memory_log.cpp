#include "soak/memory_log.hpp"

#include <unistd.h>

#include <fstream>
#include <utility>

namespace shadowbench::soak {
namespace {

std::uint64_t resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

void MemoryLog::note(std::uint64_t frames, double seconds) {
  if (frames % stride_ != 0) return;
  samples_.push_back({frames, seconds, resident_bytes()});
  if (samples_.size() < MOST_SAMPLES) return;
  stride_ *= 2;
  std::erase_if(samples_, [this](const SoakSample& sample) { return sample.frames % stride_ != 0; });
}

std::vector<SoakSample> MemoryLog::finish(std::uint64_t frames, double seconds) {
  if (samples_.empty() || samples_.back().frames != frames)
    samples_.push_back({frames, seconds, resident_bytes()});
  return std::move(samples_);
}

}  // namespace shadowbench::soak
