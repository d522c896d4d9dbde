#include "render/playback.hpp"

#include "io/stopwatch.hpp"
#include "render/shadows/shadow_pass.hpp"

namespace shadowbench {

const WorldState& Playback::advance() {
  if (frames_played_++ > 0) world_.advance();
  resources_.sync(state());
  return state();
}

ShadowMaps::ShadowMaps(const Playback& playback, RecorderKind recorder,
                       std::unique_ptr<shadow_cache::Policy> policy, bool time_gpu)
    : playback_(playback),
      inputs_(policy ? policy_inputs : pass_inputs),
      pass_(std::make_unique<ShadowPass>(playback.graphics(), playback.resources(), recorder, time_gpu)),
      policy_(policy ? std::move(policy) : shadow_cache::make_uncached_policy()) {}

ShadowMaps::~ShadowMaps() = default;

FrameSample ShadowMaps::draw(Execution execution, double added_work) {
  const WorldState& state = playback_.state();
  pass_->prepare(state);

  const Stopwatch span;
  const shadow_cache::Plan& plan = policy_->plan(inputs_(state));
  const FrameCounters counters = pass_->record(state, plan);
  double cpu_us = span.microseconds();
  for (const double until = cpu_us * (1 + added_work); cpu_us < until;) cpu_us = span.microseconds();

  return {state.frame, cpu_us, execution == Execution::submit ? pass_->submit() : std::nullopt, counters,
          &plan};
}

void ShadowMaps::make_static_layers() {
  pass_->prepare(playback_.state());
  pass_->make_static_layers();
}

double ShadowMaps::time_bare_draws(std::uint64_t count) {
  const WorldState& state = playback_.state();
  pass_->prepare(state);
  const Stopwatch span;
  pass_->record_bare_draws(state, count);
  return span.microseconds();
}

}  // namespace shadowbench
