#include "check/stirring.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "stir/stirrer.hpp"

namespace shadowbench {

Stirring stirring_for(const std::shared_ptr<const Scenario>& scenario, bool allow_outside_files) {
  if (!needs_stirring(*scenario)) return {scenario};
  try {
    const Stirrer stirrer(scenario, allow_outside_files);
    if (!stirrer.lights_see_anything())
      return {scenario, std::nullopt, "not stirred, as no light sees a caster on the last frame"};
    const bool is_large = stirrer.is_large();
    StirredScene scene = is_large ? stirrer.short_round() : stirrer.full_round();
    std::shared_ptr<const Scenario> played = scene.load();
    return {std::move(played), std::move(scene),
            is_large ? "stirred only briefly, as the scene is large; soak plays every edit" : ""};
  } catch (const InputError& error) {
    // A scene that is at one of the format's limits has no room for more, and is no worse for that.
    return {scenario, std::nullopt, printable(fmt::format("not stirred: {}", error.what()))};
  }
}

void save_stirred_failure(Graphics& graphics, AtlasComparer& comparer, StirredScene scene,
                          const Contender& contender, const Failure& failure) {
  constexpr std::chrono::seconds LONGEST_SHRINKING(30);
  scene.end_after(std::min(failure.frame, scene.frames - 1));
  scene.save(failure.scenario);
  const auto deadline = std::chrono::steady_clock::now() + LONGEST_SHRINKING;
  shrink(
      scene,
      [&](const std::shared_ptr<const Scenario>& smaller) {
        return first_failing_frame(graphics, comparer, smaller, contender, failure.kind);
      },
      [deadline] { return std::chrono::steady_clock::now() < deadline; });
  scene.save(failure.scenario);
}

}  // namespace shadowbench
