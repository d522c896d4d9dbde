#include "check/twin.hpp"

#include <algorithm>
#include <utility>

#include "check/play_limits.hpp"
#include "io/errors.hpp"

namespace shadowbench {

struct Twin::Seat {
  std::unique_ptr<shadow_cache::Policy> policy;
  /// Null once the contender is out.
  std::unique_ptr<ShadowRenderer> renderer;
  /// Why the policy could not be made, held for the first frame's turn.
  std::optional<std::string> error;
  Turn turn;

  [[nodiscard]] ChangeWitness* witness() const { return dynamic_cast<ChangeWitness*>(policy.get()); }

  void leave() {
    turn.plan = nullptr;
    policy.reset();
    renderer.reset();
  }
};

Twin::Twin(Graphics& graphics, AtlasComparer& comparer, const std::shared_ptr<const Scenario>& scenario,
           std::span<const Contender> contenders, Readback readback)
    : comparer_(comparer),
      world_(scenario),
      resources_(graphics),
      uncached_(graphics, resources_, RecorderKind::direct),
      redraw_all_(shadow_cache::make_policy("none")),
      readback_(readback) {
  refuse_oversized_twin(graphics, *scenario, world_.state(), contenders);
  for (const Contender& contender : contenders) {
    Seat& seat = seats_.emplace_back();
    seat.renderer = std::make_unique<ShadowRenderer>(graphics, resources_, contender.recorder);
    try {
      seat.policy = contender.policy.make();
    } catch (const PolicyError& error) {
      seat.error = error.what();
    }
  }
}

Twin::~Twin() = default;

void Twin::step() {
  if (std::exchange(started_, true)) world_.advance();
  const WorldState& state = world_.state();
  resources_.sync(state);
  uncached_.draw(state, redraw_all_->plan(pass_inputs(state)));
  if (readback_ == Readback::every_frame || std::ranges::any_of(seats_, &Seat::witness)) read_back();
  for (Seat& seat : seats_) {
    seat.turn = {.error = std::exchange(seat.error, std::nullopt)};
    if (seat.policy) play(seat);
    if (seat.turn.error) seat.leave();
  }
}

void Twin::read_back() {
  const WorldState& state = world_.state();
  previous_maps_ = std::exchange(maps_, read_light_maps(uncached_, state));
  const bool atlas_lost = std::exchange(atlas_generation_, state.atlas.generation) != state.atlas.generation;
  changes_ = raw_changes(previous_maps_, maps_, atlas_lost);
}

void Twin::play(Seat& seat) {
  const WorldState& state = world_.state();
  if (ChangeWitness* witness = seat.witness()) witness->witness(changes_);
  try {
    seat.turn.plan = &seat.policy->plan(policy_inputs(state));
    seat.turn.counters = seat.renderer->draw(state, *seat.turn.plan);
    seat.turn.stale = comparer_.compare(uncached_, *seat.renderer, state);
  } catch (const PolicyError& error) {
    seat.turn.error = error.what();
  }
}

void Twin::retire(std::size_t contender) {
  seats_.at(contender).leave();
}

std::optional<std::string> Twin::close(std::size_t contender) {
  std::optional<std::string> error;
  try {
    close_policy(seats_.at(contender).policy.get());
  } catch (const PolicyError& failure) {
    error = failure.what();
  }
  retire(contender);
  return error;
}

bool Twin::playing(std::size_t contender) const {
  return seats_.at(contender).renderer != nullptr;
}

const Turn& Twin::turn(std::size_t contender) const {
  return seats_.at(contender).turn;
}

const ShadowRenderer& Twin::renderer(std::size_t contender) const {
  return *seats_.at(contender).renderer;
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
