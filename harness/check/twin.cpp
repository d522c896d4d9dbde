#include "check/twin.hpp"

#include <algorithm>
#include <utility>

#include "check/play_limits.hpp"
#include "io/errors.hpp"

namespace shadowbench {

Twin::Twin(Graphics& graphics, AtlasComparer& comparer, const std::shared_ptr<const Scenario>& scenario,
           std::span<const Contender> contenders, Readback readback, RecorderKind recorder)
    : comparer_(comparer),
      playback_(graphics, scenario),
      uncached_(playback_, recorder),
      readback_(readback),
      recorder_(recorder),
      budget_(scenario->budget),
      script_frames_(scenario->frames) {
  refuse_oversized_twin(graphics, *scenario, playback_.state(), contenders, recorder);
  for (const auto& [policy, own_recorder] : contenders) {
    ContenderState& contender = contenders_.emplace_back();
    try {
      contender.shadows = std::make_unique<ShadowMaps>(playback_, own_recorder, policy.make());
      if (budget_.defers() && contender.shadows->policy().abilities().budget)
        contender.audit = std::make_unique<BudgetAudit>();
    } catch (const PolicyError& error) {
      contender.error = error.what();
    }
  }
  if (budget_.max_age > 0) follow_ages();
}

void Twin::follow_ages() {
  for (ContenderState& contender : contenders_) {
    contender.ages = std::make_unique<AtlasAges>(playback_.graphics());
    contender.age_summary.allowed = budget_.max_age;
  }
}

void Twin::step() {
  ++played_;
  if (is_still()) {
    if (played_ == script_frames_ + 1) previous_maps_ = maps_;
    changes_.clear();
  } else {
    playback_.advance();
    uncached_.draw();
    if (readback_ == Readback::every_frame || std::ranges::any_of(contenders_, &ContenderState::witness))
      read_back();
  }
  for (ContenderState& contender : contenders_) {
    Turn before = std::exchange(contender.turn, {.error = std::exchange(contender.error, std::nullopt)});
    if (contender.shadows) play(contender, std::move(before.stale));
  }
}

void Twin::read_back() {
  const WorldState& state = playback_.state();
  previous_maps_ = std::exchange(maps_, read_light_maps(uncached_, std::move(previous_maps_)));
  const bool atlas_lost = std::exchange(atlas_generation_, state.atlas.generation) != state.atlas.generation;
  changes_ = raw_changes(previous_maps_, maps_, atlas_lost);
}

void Twin::play(ContenderState& contender, std::vector<FaceDifference> stale_before) {
  if (ChangeWitness* witness = contender.witness()) witness->witness(changes_);
  Turn& turn = contender.turn;
  try {
    const FrameSample drawn = contender.shadows->draw();
    turn.plan = drawn.plan;
    turn.counters = drawn.counters;
    turn.views = &contender.shadows->views();
    turn.uncached_views = contender.shadows->policy().uncached_views().size();
  } catch (const PolicyError& error) {
    turn.error = error.what();
    contender.shadows.reset();
    return;
  }
  if (!is_still()) follow_tiles(contender);
  const bool unchanged = is_still() && turn.plan->redraws.empty();
  turn.stale =
      unchanged ? std::move(stale_before) : comparer_.compare(expected_by(contender), *contender.shadows);
  if (contender.ages) {
    judge_ages(contender, unchanged);
  } else {
    turn.failing = turn.stale;
  }
}

void Twin::follow_tiles(ContenderState& contender) {
  const ShadowMaps& shadows = *contender.shadows;
  const bool brings_tiles = shadows.policy().abilities().tiles;
  if (brings_tiles && playback_.state().packing && !contender.own_twin)
    contender.own_twin = std::make_unique<ShadowMaps>(playback_, recorder_);
  if (contender.own_twin) contender.own_twin->draw_views_of(shadows);
  TileLog::Findings found = contender.tile_log.follow(shadows.views());
  contender.turn.tiles = std::move(found.events);
  if (!brings_tiles || dynamic_cast<const StickyAllocator*>(&shadows.policy()) != nullptr)
    contender.turn.broken_promise = std::move(found.unsticky);
}

void Twin::judge_ages(ContenderState& contender, bool unchanged) {
  Turn& turn = contender.turn;
  const std::vector<FaceLateness>& faces =
      unchanged ? contender.ages->repeat()
                : contender.ages->judge(expected_by(contender), *contender.shadows, *turn.plan, turn.stale);
  for (std::size_t index = 0; index < faces.size(); ++index) {
    turn.lateness += faces[index];
    if (faces[index].breaks(budget_.max_age)) turn.failing.push_back(turn.stale[index]);
  }
  contender.age_summary.add(turn.lateness.late, turn.lateness.age_sum, turn.lateness.oldest);
  if (!contender.audit) return;
  BudgetAudit::Findings found =
      contender.audit->judge(*turn.views, *turn.plan, faces, contender.shadows->policy().uncached_views());
  turn.spent = found.spent;
  if (turn.broken_promise.empty()) turn.broken_promise = std::move(found.broken);
}

void Twin::retire(std::size_t contender) {
  contenders_.at(contender).turn.plan = nullptr;
  contenders_.at(contender).shadows.reset();
  contenders_.at(contender).ages.reset();
  contenders_.at(contender).own_twin.reset();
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
  if (!turn.failing.empty()) return "stale";
  return turn.broken_promise.empty() ? "" : "promise";
}

std::optional<std::uint32_t> first_failing_frame(Graphics& graphics, AtlasComparer& comparer,
                                                 const std::shared_ptr<const Scenario>& scenario,
                                                 const Contender& contender, std::string_view kind) {
  Twin twin(graphics, comparer, scenario, {&contender, 1});
  for (std::uint32_t frame = 0; frame < twin.frames(); ++frame) {
    twin.step();
    const std::string_view found = failure_kind(twin.turn(0));
    if (!found.empty()) return found == kind ? std::optional(twin.world().state().frame) : std::nullopt;
  }
  return twin.close(0) && kind == "policy" ? std::optional(scenario->frames - 1) : std::nullopt;
}

}  // namespace shadowbench
