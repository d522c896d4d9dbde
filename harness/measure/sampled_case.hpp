// What takes turns in a benchmark, and keeps the samples of each.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "measure/timed_case.hpp"
#include "measure/workload.hpp"
#include "results/bench_result.hpp"
#include "results/statistics.hpp"

namespace shadowbench {

/// One turn: frames that bring the case back into the processor's caches, then timed ones.
struct Block {
  std::uint32_t untimed = 0;
  std::uint32_t timed = 0;
};

/// Something timed beside the cases, to hold them against.
struct Yardstick {
  std::function<double()> sample_us;
  SampleBlocks samples;

  void take_turn(Block block);
};

/// After a PolicyError it has `failed`, and its turns do nothing.
class SampledCase {
 public:
  SampledCase(Graphics& graphics, const Workload& workload, const CaseSpec& spec, Execution execution,
              std::uint32_t counted_frames);

  [[nodiscard]] const TimedCase& timed() const { return *timed_; }
  [[nodiscard]] bool failed() const { return failure_.has_value(); }
  [[nodiscard]] const FailedCase& failure() const { return *failure_; }

  void warm_up();
  void catch_up();
  void take_turn(Block block);
  [[nodiscard]] CaseResult result() const;

 private:
  [[nodiscard]] TimeSummary summary_of(const SampleBlocks& blocks) const;
  void attempt(const std::function<void()>& work);
  void sample(Block block);
  void count(const FrameSample& sample);

  CaseId id_;
  std::optional<TimedCase> timed_;
  std::optional<FailedCase> failure_;
  std::uint32_t frames_to_count_;
  std::uint32_t script_frames_;
  std::uint64_t atlas_bytes_ = 0;
  std::uint32_t counted_frames_ = 0;
  std::uint32_t timed_frames_ = 0;
  CounterMeans totals_{};
  std::uint64_t policy_bytes_ = 0;
  std::uint64_t uncached_views_ = 0;
  SampleBlocks cpu_us_;
  SampleBlocks gpu_us_;
  SampleBlocks draws_;
  SampleBlocks faces_;
  bool gpu_timed_ = true;
};

}  // namespace shadowbench
