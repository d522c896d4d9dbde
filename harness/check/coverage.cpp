#include "check/coverage.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/script.hpp"
#include "stir/stirrer.hpp"

namespace shadowbench {
namespace {

/// Such as "the step on frame 2" or "the steps on frames 2, 4".
std::string things_on_frames(std::string_view noun, std::span<const std::uint32_t> frames) {
  constexpr std::size_t MAX_NAMED = 12;
  if (frames.size() == 1) return fmt::format("the {} on frame {}", noun, frames.front());
  if (frames.size() <= MAX_NAMED) return fmt::format("the {}s on frames {}", noun, fmt::join(frames, ", "));
  return fmt::format("the {}s on {} frames, from {} to {}", noun, frames.size(), frames.front(),
                     frames.back());
}

std::vector<std::uint32_t> cut_step_frames(const Scenario& scenario) {
  std::vector<std::uint32_t> frames;
  for (const Step& step : scenario.steps) {
    if (step.frame >= scenario.frames) frames.push_back(step.frame);
  }
  return frames;
}

}  // namespace

std::vector<std::string> cut_off_parts(const Scenario& scenario) {
  std::vector<std::string> lines;
  const auto name = [&](std::string_view noun, const std::vector<std::uint32_t>& frames) {
    if (!frames.empty())
      lines.push_back(fmt::format("--frames {} cut off {}", scenario.frames, things_on_frames(noun, frames)));
  };
  name("step", cut_step_frames(scenario));
  name("golden", scenario.cut_golden_frames);
  if (const std::uint32_t last = scenario.script->imported.last_frame; last >= scenario.frames)
    lines.push_back(fmt::format("the animation is cut off: it ends on frame {}", last));
  return lines;
}

std::string why_nothing_is_seen(const WorldState& state) {
  if (std::ranges::none_of(state.lights, &LightState::has_map)) return "no light has a shadow map";
  if (state.casters.models.empty()) return "the scene has no caster";
  return find_sights(state).empty() ? "no light reaches a caster" : "";
}

bool tested_anything(const ScenarioResult& entry, std::uint32_t first) {
  return entry.expectations_judged > 0 || entry.goldens_judged > 0 ||
         std::ranges::any_of(entry.frames, [first](const FrameResult& frame) {
           return frame.frame >= first && !frame.changed.empty();
         });
}

std::string untested_cause(const Scenario& scenario, const WorldState& last) {
  std::string cause = why_nothing_is_seen(last);
  if (!cut_step_frames(scenario).empty()) {
    cause = fmt::format("--frames {} stops short of its steps", scenario.frames);
  } else if (scenario.frames == 1) {
    cause = "only frame 0 is played";
  } else if (cause.empty()) {
    cause = needs_stirring(scenario) ? "nothing that a light sees moves" : "no edit or motion shows in a map";
  }
  return cause + ", so no map changed; no expectation or golden was judged";
}

}  // namespace shadowbench
