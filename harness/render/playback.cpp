#include "render/playback.hpp"

#include <functional>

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
      sees_everything_(!policy),
      pass_(std::make_unique<ShadowPass>(playback.graphics(), playback.resources(), recorder, time_gpu)),
      policy_(policy ? std::move(policy) : shadow_cache::make_uncached_policy()) {
  if (policy_->abilities().tiles)
    placer_ = std::bind_front(&shadow_cache::Policy::place_tiles, policy_.get());
}

ShadowMaps::~ShadowMaps() = default;

FrameSample ShadowMaps::draw(Execution execution, double added_work) {
  const WorldState& state = playback_.state();
  pass_->prepare(state);

  const Stopwatch span;
  views_.update(state, placer_);
  const shadow_cache::Plan& plan =
      policy_->plan(sees_everything_ ? views_.pass_inputs() : views_.policy_inputs());
  const FrameCounters counters = pass_->record(views_, plan);
  double cpu_us = span.microseconds();
  for (const double until = cpu_us * (1 + added_work); cpu_us < until;) cpu_us = span.microseconds();

  late_.late = plan.late;
  return {state.frame, cpu_us, execution == Execution::submit ? pass_->submit() : std::nullopt, counters,
          &plan};
}

void ShadowMaps::draw_views_of(const ShadowMaps& other) {
  views_ = other.views_;
  pass_->prepare(playback_.state());
  pass_->record(views_, policy_->plan(views_.pass_inputs()));
  pass_->submit();
}

void ShadowMaps::make_static_layers() {
  pass_->prepare(playback_.state());
  pass_->make_static_layers();
}

double ShadowMaps::time_bare_draws(std::uint64_t count) {
  const WorldState& state = playback_.state();
  pass_->prepare(state);
  views_.update(state);
  const Stopwatch span;
  pass_->record_bare_draws(views_, count);
  return span.microseconds();
}

}  // namespace shadowbench
