#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <shadow_cache/views.hpp>

#include "check/check.hpp"
#include "scene/load.hpp"
#include "testing/folders.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {
namespace {

/// Draws the first frame, and puts off every view of the second.
class WaitingPolicy : public shadow_cache::Policy {
 public:
  const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& frame) override {
    plan_ = precise_->plan(frame);
    if (frames_++ != 1) return plan_;
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry)
      plan_.late.push_back({frame.views.entries[entry], frame.lights.count + entry, 0, 1});
    return plan_;
  }
  [[nodiscard]] shadow_cache::Abilities abilities() const override { return precise_->abilities(); }

 private:
  std::unique_ptr<shadow_cache::Policy> precise_ = shadow_cache::make_precise_policy();
  shadow_cache::Plan plan_;
  int frames_ = 0;
};

/// The cascade's window lies across the corner of four sheets. Each has `boxes` boxes outside the window.
ScenarioResult checked_under_a_sun(const PolicySource& policy, int draws, int boxes, bool moving) {
  std::vector<std::string> objects;
  objects.reserve(std::size_t{4} * boxes);
  for (int box = 0; box < 4 * boxes; ++box) {
    objects.push_back(fmt::format(R"("box{}": {{"mesh": "box", "position": [{}, 0, {}]{}}})", box,
                                  box % 2 == 0 ? 11 : -11, box % 4 < 2 ? 11 : -11,
                                  moving ? R"(, "motion": {"orbit": 0.5})" : ""));
  }
  const ScratchFolder folder;
  const std::string text = fmt::format(
      R"({{"frames": 4, "budget": {{"max_age": 1, "draws": {}}}, "objects": {{{}}},
      "camera": {{"position": [0, 5, 0], "target": [0, 0, 0], "fov": 60, "size": [32, 32]}},
      "lights": {{"sun": {{"type": "directional", "direction": [0, -1, 0], "cascades": 1, "distance": 10, "size": 32}}}},
      "steps": [{{"frame": 3, "patch": {{"objects": {{"seen": {{"mesh": "box"}}}}}}}}]}})",
      draws, fmt::join(objects, ","));
  return check_scenarios(test_graphics(), std::array{load_scenario(folder.write("sun.json", text))},
                         {.policies = {policy}, .goldens = GoldenUse::ignore, .out = folder / "out"})
      .scenarios.at(0);
}

TEST(BudgetAudit, ACacheThatCullsBySheetIdlesOnlyIfItsOwnDrawsWouldFit) {
  const PolicySource waiting{"waiting", [] { return std::make_unique<WaitingPolicy>(); }};
  EXPECT_TRUE(checked_under_a_sun(waiting, 7, 2, false).passed());
  EXPECT_THAT(checked_under_a_sun(waiting, 8, 2, false).failures.at(0).message,
              testing::HasSubstr("idles: it uses 0 of 8 draws"));
}

TEST(BudgetAudit, ACrowdOutsideACascadesWindowCostsNoDraws) {
  for (const char* policy : {"precise", "layered"}) {
    const ScenarioResult result = checked_under_a_sun(built_in_policy(policy), 1, 5, true);
    EXPECT_TRUE(result.passed()) << policy;
    for (const std::size_t frame : {1, 2}) {
      const Spending spent = result.frames.at(frame).spent.value();
      EXPECT_EQ(spent.draws + spent.waiting, 0) << policy << ", frame " << frame;
    }
  }
}

}  // namespace
}  // namespace shadowbench
