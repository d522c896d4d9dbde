#include "check/twin.hpp"

#include <algorithm>
#include <utility>

#include "check/play_limits.hpp"
#include "io/errors.hpp"

namespace shadowbench {

Twin::Twin(Graphics& graphics, AtlasComparer& comparer, const std::shared_ptr<const Scenario>& scenario,
           std::span<const Contender> contenders, Readback readback)
    : comparer_(comparer),
      playback_(graphics, scenario),
      uncached_(playback_, RecorderKind::direct),
      readback_(readback) {
  refuse_oversized_twin(graphics, *scenario, playback_.state(), contenders);
  for (const auto& [policy, recorder] : contenders) {
    ContenderState& contender = contenders_.emplace_back();
    try {
      contender.shadows = std::make_unique<ShadowMaps>(playback_, recorder, policy.make());
    } catch (const PolicyError& error) {
      contender.error = error.what();
    }
  }
}

void Twin::step() {
  playback_.advance();
  uncached_.draw();
  if (readback_ == Readback::every_frame || std::ranges::any_of(contenders_, &ContenderState::witness))
    read_back();
  for (ContenderState& contender : contenders_) {
    contender.turn = {.error = std::exchange(contender.error, std::nullopt)};
    if (contender.shadows) play(contender);
  }
}

void Twin::read_back() {
  const WorldState& state = playback_.state();
  previous_maps_ = std::exchange(maps_, read_light_maps(uncached_, state));
  const bool atlas_lost = std::exchange(atlas_generation_, state.atlas.generation) != state.atlas.generation;
  changes_ = raw_changes(previous_maps_, maps_, atlas_lost);
}

void Twin::play(ContenderState& contender) {
  if (ChangeWitness* witness = contender.witness()) witness->witness(changes_);
  try {
    const FrameSample drawn = contender.shadows->draw();
    contender.turn = {drawn.plan, drawn.counters,
                      comparer_.compare(uncached_, *contender.shadows, playback_.state())};
  } catch (const PolicyError& error) {
    contender.turn.error = error.what();
    contender.shadows.reset();
  }
}

void Twin::retire(std::size_t contender) {
  contenders_.at(contender).turn.plan = nullptr;
  contenders_.at(contender).shadows.reset();
}

std::optional<std::string> Twin::close(std::size_t contender) {
  std::optional<std::string> error;
  try {
    if (playing(contender)) close_policy(&shadows(contender).policy());
  } catch (const PolicyError& failure) {
    error = failure.what();
  }
  retire(contender);
  return error;
}

std::string_view failure_kind(const Turn& turn) {
  if (turn.error) return "policy";
  return turn.stale.empty() ? "" : "stale";
}

std::optional<std::uint32_t> first_failing_frame(Graphics& graphics, AtlasComparer& comparer,
                                                 const std::shared_ptr<const Scenario>& scenario,
                                                 const Contender& contender, std::string_view kind) {
  Twin twin(graphics, comparer, scenario, {&contender, 1});
  for (std::uint32_t frame = 0; frame < scenario->frames; ++frame) {
    twin.step();
    const std::string_view found = failure_kind(twin.turn(0));
    if (!found.empty()) return found == kind ? std::optional(frame) : std::nullopt;
  }
  return twin.close(0) && kind == "policy" ? std::optional(scenario->frames - 1) : std::nullopt;
}

}  // namespace shadowbench
