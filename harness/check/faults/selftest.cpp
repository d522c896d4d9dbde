#include "check/faults/selftest.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "check/frame_report.hpp"
#include "check/play_limits.hpp"
#include "check/twin.hpp"
#include "check/view_check.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"
#include "scene/script.hpp"

namespace shadowbench {
namespace {

/// A fault counts as caught only by the harm that it is meant to do, since planting it may also cost a few
/// draws of a budget. With no `fault`, any failure counts.
std::optional<FaultCatch> catch_on_frame(const Scenario& scenario, const Twin& twin, std::size_t contender,
                                         const std::string& policy, const FaultDescription* fault) {
  const bool promises_count = fault == nullptr || fault->breaks_promise;
  const bool expectations_count = fault == nullptr || (!fault->can_stale && !fault->breaks_promise);
  const FrameResult report = report_turn(twin.turn(contender), twin.world());
  if (const std::vector<FaceDifference>& failing = twin.turn(contender).failing; !failing.empty())
    return FaultCatch{scenario.name, twin.frame(), true,
                      faces_text(named_faces(failing, twin.world().state()))};
  if (const std::string& broken = twin.turn(contender).broken_promise; promises_count && !broken.empty())
    return FaultCatch{.scenario = scenario.name,
                      .frame = twin.frame(),
                      .by_stale_texel = false,
                      .detail = "it " + broken,
                      .by_promise = true};
  const Step* step = twin.is_still() ? nullptr : step_on(scenario, report.frame);
  if (step == nullptr || !expectations_count) return std::nullopt;
  const std::string broken = broken_redrawn(step->expect, policy, report);
  return broken.empty() ? std::nullopt
                        : std::optional(FaultCatch{scenario.name, report.frame, false, broken});
}

/// Plays the faults that are still at large, and beside them each of their policies with no fault.
void seek_in_scenario(Graphics& graphics, AtlasComparer& comparer,
                      const std::shared_ptr<const Scenario>& scenario, std::span<const PlantedFault> faults,
                      SelftestResult& result) {
  std::vector<FaultResult*> sought;
  std::vector<Contender> contenders;
  std::set<std::string> policies;
  for (std::size_t index = 0; index < faults.size(); ++index) {
    const PlantedFault& fault = faults[index];
    if (result.faults[index].caught || fault.mislead_cookies) continue;
    sought.push_back(&result.faults[index]);
    contenders.push_back({fault.wrap(built_in_policy(*policies.emplace(fault.policy).first))});
  }
  if (sought.empty()) return;
  for (const std::string& policy : policies) contenders.push_back({built_in_policy(policy)});

  Twin twin(graphics, comparer, scenario, contenders);
  for (std::uint32_t frame = 0; frame < twin.frames(); ++frame) {
    twin.step();
    for (std::size_t contender = 0; contender < contenders.size(); ++contender) {
      if (!twin.playing(contender)) continue;
      const bool is_control = contender >= sought.size();
      const std::string& policy = contenders[contender].policy.name;
      const std::optional<FaultCatch> caught = catch_on_frame(
          *scenario, twin, contender, policy, is_control ? nullptr : &sought[contender]->fault);
      if (!caught) continue;
      if (is_control) {
        result.unsound.push_back(fmt::format("{}: frame {} fails under {} with no fault planted: {}{}",
                                             printable(scenario->name), frame, policy,
                                             caught->by_stale_texel ? "stale in " : "", caught->detail));
        for (FaultResult* entry : sought) entry->caught.reset();
        return;
      }
      sought[contender]->caught = caught;
      twin.retire(contender);
    }
  }
}

/// What `check` would say of the misled view on this frame. The sound view stands for the golden.
std::optional<FaultCatch> catch_in_view(const Scenario& scenario, std::uint32_t frame, ViewCheck& sound,
                                        ViewCheck& misled) {
  if (const Step* step = step_on(scenario, frame);
      step != nullptr && sound.broken_cookies(step->expect).empty()) {
    const std::string broken = misled.broken_cookies(step->expect);
    if (!broken.empty()) return FaultCatch{scenario.name, frame, false, broken};
  }
  if (std::ranges::count(scenario.golden_frames, frame) == 0) return std::nullopt;
  const std::optional<GoldenPicture> golden = sound.golden_picture();
  const auto mismatch = golden ? misled.golden_picture()->compare(golden->pixels) : std::nullopt;
  return mismatch ? std::optional(FaultCatch{scenario.name, frame, false, mismatch->cause, true})
                  : std::nullopt;
}

void seek_in_cookies(Graphics& graphics, AtlasComparer& comparer,
                     const std::shared_ptr<const Scenario>& scenario, const PlantedFault& fault,
                     FaultResult& entry) {
  Twin twin(graphics, comparer, scenario, {});
  ViewCheck sound(graphics, twin, scenario->name, {});
  ViewCheck misled(graphics, twin, scenario->name, {}, &fault);
  for (std::uint32_t frame = 0; frame < scenario->frames && !entry.caught; ++frame) {
    twin.step();
    sound.step();
    misled.step();
    entry.caught = catch_in_view(*scenario, frame, sound, misled);
  }
}

/// Each fault has atlases of its own, so large faces come last, when few are left. Generated and long
/// scenarios are slow too, and vague about what they caught.
std::tuple<bool, bool, bool> search_order(const std::shared_ptr<const Scenario>& scenario) {
  constexpr std::uint32_t FEW_FRAMES = 20;
  constexpr std::uint32_t SMALL_FACE = 512;
  const shadow_cache::AtlasLayout atlas = World(scenario).state().atlas;
  return {largest_face(atlas) > SMALL_FACE, scenario->generated.has_value(), scenario->frames > FEW_FRAMES};
}

}  // namespace

std::vector<PlantedFault> faults_moved_to(std::size_t policy, std::span<const PlantedFault> faults) {
  const std::span earlier = CACHING_POLICIES.first(policy);
  std::vector<PlantedFault> moved;
  for (const PlantedFault& fault : faults) {
    const bool inherited = fault.can_stale && std::ranges::count(earlier, fault.policy) > 0;
    if (inherited || fault.policy == CACHING_POLICIES[policy])
      moved.emplace_back(fault).policy = CACHING_POLICIES[policy];
  }
  return moved;
}

SelftestResult run_selftest(Graphics& graphics, std::span<const std::shared_ptr<const Scenario>> scenarios,
                            std::span<const PlantedFault> faults, const CheckProgress& progress) {
  SelftestResult result{.environment = current_environment(graphics)};
  for (const PlantedFault& fault : faults)
    result.faults.emplace_back().fault = static_cast<const FaultDescription&>(fault);

  std::vector<std::shared_ptr<const Scenario>> ordered(scenarios.begin(), scenarios.end());
  std::ranges::stable_sort(ordered, {}, search_order);

  AtlasComparer comparer(graphics);
  for (const std::shared_ptr<const Scenario>& scenario : ordered) {
    if (result.survivors() == 0) break;
    if (progress) {
      progress(1 - static_cast<double>(result.survivors()) / static_cast<double>(faults.size()),
               scenario->name);
    }
    seek_in_scenario(graphics, comparer, scenario, faults, result);
    for (std::size_t index = 0; index < faults.size(); ++index) {
      FaultResult& entry = result.faults[index];
      if (faults[index].mislead_cookies && !entry.caught && !scenario->script->cookie_calls.empty())
        seek_in_cookies(graphics, comparer, scenario, faults[index], entry);
    }
  }
  return result;
}

}  // namespace shadowbench
