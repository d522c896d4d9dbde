#include "check/audits/lateness.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/frame_report.hpp"
#include "io/text.hpp"
#include "measure/workload.hpp"

namespace shadowbench {
namespace {

/// Holds the scene still until the one contender has caught up, or never will. Gives its highest age.
std::uint32_t wait_for_repair(Twin& twin) {
  twin.end_script();
  std::uint32_t oldest = twin.turn(0).lateness.oldest;
  for (const std::uint32_t end = twin.frames() + REPAIR_PATIENCE;
       twin.frame() < end && twin.turn(0).lateness.late > 0;) {
    twin.step();
    oldest = std::max(oldest, twin.turn(0).lateness.oldest);
  }
  return oldest;
}

bool has_caught_up(const Twin& twin) {
  return twin.playing(0) && twin.turn(0).stale.empty();
}

std::string frames_text(std::uint32_t frames) {
  return fmt::format("{} frame{}", frames, frames == 1 ? "" : "s");
}

}  // namespace

Staleness diagnose(Graphics& graphics, AtlasComparer& comparer,
                   const std::shared_ptr<const Scenario>& scenario, const Contender& contender,
                   std::uint32_t frame, RecorderKind twin_recorder) {
  Staleness found;
  {
    Twin twin(graphics, comparer, scenario, {&contender, 1}, Readback::never, twin_recorder);
    twin.follow_ages();
    for (std::uint32_t played = 0; played <= frame; ++played) twin.step();
    if (twin.turn(0).failing.empty()) return found;
    if (twin.turn(0).lateness.wrong > 0) return {.verdict = std::string(Staleness::WRONG)};
    const std::uint32_t oldest = wait_for_repair(twin);
    if (!twin.playing(0)) return found;
    if (!has_caught_up(twin)) return {.verdict = std::string(Staleness::NEVER_REPAIRED)};
    found = {std::string(Staleness::LATE), oldest};
  }
  Twin twin(graphics, comparer, scenario, {&contender, 1}, Readback::never, twin_recorder);
  twin.follow_ages();
  std::uint32_t oldest = found.late_by;
  for (std::uint32_t played = 0; played < scenario->frames; ++played) {
    twin.step();
    if (twin.turn(0).lateness.wrong > 0) return found;
    oldest = std::max(oldest, twin.turn(0).lateness.oldest);
  }
  oldest = std::max(oldest, wait_for_repair(twin));
  if (has_caught_up(twin)) found.enough_age = oldest;
  return found;
}

std::string staleness_text(const Staleness& staleness, std::uint32_t max_age) {
  if (staleness.verdict.empty()) return "";
  if (staleness.verdict == Staleness::WRONG)
    return ": wrong, as it holds neither the right value nor the one from when it was last right";
  if (staleness.verdict != Staleness::LATE) return ": " + staleness.verdict;
  const std::string late = fmt::format(": late by {}{}", frames_text(staleness.late_by),
                                       max_age > 0 ? fmt::format(", with {} allowed", max_age) : "");
  if (staleness.enough_age == 0) return late + ". It did catch up, but a later frame fails at any age";
  return fmt::format("{}. It did catch up: if the cache is meant to be this late, pass --max-age {}", late,
                     staleness.enough_age);
}

std::vector<AgeSurvey> survey_ages(Graphics& graphics, std::shared_ptr<const Scenario> scenario,
                                   std::span<const Contender> contenders, std::uint32_t frames) {
  constexpr std::uint32_t FEWEST_FRAMES = 16;
  constexpr std::uint32_t AGES_PLAYED = 3;
  const std::uint32_t max_age = scenario->budget.max_age;
  if (!is_replayed(*scenario)) {
    Scenario longer = *scenario;
    longer.frames = std::max({frames, FEWEST_FRAMES, AGES_PLAYED * (max_age + 1)});
    scenario = std::make_shared<const Scenario>(std::move(longer));
  }
  AtlasComparer comparer(graphics);
  // Timed scenes can be far too large for `direct`.
  Twin twin(graphics, comparer, scenario, contenders, Readback::never, RecorderKind::indirect);
  std::vector<AgeSurvey> surveys(contenders.size());
  for (std::uint32_t frame = 0; frame < twin.frames(); ++frame) {
    twin.step();
    for (std::size_t contender = 0; contender < contenders.size(); ++contender) {
      const Turn& turn = twin.turn(contender);
      AgeSurvey& survey = surveys[contender];
      survey.ages = twin.ages(contender);
      if (turn.error) survey.failure = *turn.error;
      if (turn.failing.empty() && !turn.broken_promise.empty()) {
        survey.failure = fmt::format("on frame {} it {}", frame, turn.broken_promise);
        twin.retire(contender);
      }
      if (turn.failing.empty()) continue;
      const Staleness staleness =
          diagnose(graphics, comparer, scenario, contenders[contender], frame, RecorderKind::indirect);
      survey.failing_texels = texel_count(turn.failing);
      survey.failure = fmt::format("on frame {} it is stale in light {}{}", frame,
                                   faces_text(named_faces(turn.failing, twin.world().state())),
                                   staleness_text(staleness, max_age));
      twin.retire(contender);
    }
  }
  return surveys;
}

}  // namespace shadowbench
