#include "measure/sampled_case.hpp"

#include <algorithm>
#include <vector>

#include "io/errors.hpp"
#include "measure/interruptions.hpp"
#include "measure/run_limits.hpp"

namespace shadowbench {

void Yardstick::take_turn(Block block) {
  for (std::uint32_t frame = 0; frame < std::max(block.untimed, 1U); ++frame) sample_us();
  std::vector<double>& timed = samples.emplace_back(block.timed);
  for (double& sample : timed) sample = sample_us();
}

SampledCase::SampledCase(Graphics& graphics, const Workload& workload, const CaseSpec& spec,
                         Execution execution, std::uint32_t counted_frames)
    : id_(case_id(workload.name, spec)),
      frames_to_count_(counted_frames),
      script_frames_(script_frames(*workload.scenario)) {
  attempt([&] { timed_.emplace(graphics, workload.scenario, spec, execution); });
}

void SampledCase::warm_up() {
  attempt([this] { timed_->play_frame(); });
}

void SampledCase::catch_up() {
  attempt([this] { timed_->play_still_frames(); });
}

void SampledCase::take_turn(Block block) {
  attempt([&] { sample(block); });
}

CaseResult SampledCase::result() const {
  CaseResult result{.id = id_,
                    .frames = timed_frames_,
                    .cpu_us = summary_of(cpu_us_),
                    .counters = totals_,
                    .policy_bytes = policy_bytes_};
  if (gpu_timed_) result.gpu_us = summary_of(gpu_us_);
  result.atlas_bytes = atlas_bytes_;
  result.static_layer_bytes = timed_->has_static_layer() ? atlas_bytes_ : 0;
  result.script_frames = script_frames_;
  result.uncached_views = uncached_views_;
  for (double& counter : result.counters) counter /= counted_frames_;
  result.p99 = {percentile_99(cpu_us_), gpu_timed_ ? std::optional(percentile_99(gpu_us_)) : std::nullopt,
                percentile_99(draws_), percentile_99(faces_)};
  return result;
}

TimeSummary SampledCase::summary_of(const SampleBlocks& blocks) const {
  if (script_frames_ == 0) return summarize(blocks);
  std::vector<double> samples = all_samples(blocks);
  mend_script_samples(samples, script_frames_);
  return summarize_script(samples, script_frames_);
}

void SampledCase::attempt(const std::function<void()>& work) {
  if (failure_) return;
  try {
    work();
  } catch (const PolicyError& error) {
    failure_ = {id_, error.what()};
    timed_.reset();
  }
}

void SampledCase::sample(Block block) {
  const InterruptionWatch watch;
  for (std::uint32_t frame = 0; frame < block.untimed; ++frame) count(timed_->play_counted_frame());
  cpu_us_.emplace_back().reserve(block.timed);
  for (SampleBlocks* samples : {&gpu_us_, &draws_, &faces_}) samples->emplace_back().reserve(block.timed);
  for (std::uint32_t frame = 0; frame < block.timed; ++frame) {
    const FrameSample sample = timed_->play_counted_frame();
    count(sample);
    cpu_us_.back().push_back(sample.cpu_us);
    gpu_us_.back().push_back(sample.gpu_us.value_or(0));
    draws_.back().push_back(static_cast<double>(sample.counters.draws));
    faces_.back().push_back(static_cast<double>(sample.counters.faces));
    gpu_timed_ = gpu_timed_ && sample.gpu_us.has_value();
  }
  if (script_frames_ == 0) watch.mend(cpu_us_.back());
  timed_frames_ += block.timed;
  policy_bytes_ = std::max<std::uint64_t>(policy_bytes_, timed_->policy_bytes());
}

void SampledCase::count(const FrameSample& sample) {
  if (counted_frames_ == frames_to_count_) return;
  ++counted_frames_;
  add_counters(totals_, sample.counters);
  uncached_views_ = std::max<std::uint64_t>(uncached_views_, timed_->maps().policy().uncached_views().size());
  atlas_bytes_ = std::max(atlas_bytes_, atlas_bytes(timed_->state()));
}

}  // namespace shadowbench
