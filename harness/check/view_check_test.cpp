#include "check/view_check.hpp"

#include <array>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "check/check.hpp"
#include "image/color_files.hpp"
#include "scene/load.hpp"
#include "testing/folders.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {
namespace {

constexpr const char* CRATE_CROSSES =
    R"(, {"frame": 4, "patch": {"objects": {"crate": {"position": [-1, 2, 0]}}}})";

const PlantedFault& blind_to_models() {
  return *std::ranges::find(planted_faults(), "models", &PlantedFault::name);
}

class CheckedView : public testing::Test {
 protected:
  /// A spot with a red cookie, from frame 3 on, shines past a crate onto the floor under the camera.
  std::shared_ptr<const Scenario> scenario(const std::string& steps, double gain = 1) {
    const std::string text = fmt::format(
        R"({{"atlas": {{"spot_size": 32}}, "golden": [3], "frames": 6,
        "camera": {{"position": [0, 10, 0], "target": [0, 0, 0], "fov": 43.6, "size": [32, 32], "ambient": 0}},
        "textures": {{"red": {{"size": [1, 1], "rgba": [255, 0, 0, 255]}}}},
        "objects": {{"floor": {{"mesh": "plane", "scale": [20, 1, 20]}}, "crate": {{"mesh": "box", "position": [1, 2, 0]}}}},
        "lights": {{"torch": {{"type": "spot", "position": [0, 4, 0], "range": 20, "outer_angle": 60, "intensity": 12,
                             "cookie": {{"texture": "red", "layer": 1, "gain": {}}}}}}},
        "steps": [{{"frame": 0, "cookies": [{{"call": "configure", "resolution": 4, "layers": 2}}]}} {}]}})",
        gain, steps);
    return load_scenario(folder.write("scenes/lit.json", text));
  }

  std::vector<ScenarioResult> check(const std::string& steps, double gain = 1) {
    return check_scenarios(test_graphics(), std::array{scenario(steps, gain)}, options).scenarios;
  }

  ScratchFolder folder;
  CheckOptions options{
      .policies = {built_in_policy("precise")}, .goldens = GoldenUse::ignore, .out = folder / "out"};
};

TEST_F(CheckedView, ReportsEachLayerAskedForSoFarAndPassesDespiteARefusal) {
  std::vector<std::string> warnings;
  options.warn = [&warnings](const std::string& message) { warnings.push_back(message); };
  const ScenarioResult entry =
      check(R"(, {"frame": 2, "cookies": [{"call": "fill", "texture": "red", "layer": 5}]})").at(0);
  EXPECT_TRUE(entry.passed());
  std::string seen;
  for (const FrameResult& frame : entry.frames) {
    for (const CookieLayerResult& layer : frame.cookies) {
      seen += fmt::format("{}{}{} ", layer.layer, layer.state[0], layer.filled ? "+" : "");
    }
    seen += "| ";
  }
  EXPECT_EQ(seen, "1q | 1r | 1c 5r | 1w+ 5r | 1w+ 5r | 1w+ 5r | ");
  EXPECT_EQ(entry.frames[2].cookies[1].reason, "layer 5 is not below the configured count, 2");
  EXPECT_THAT(warnings, testing::ElementsAre(
                            testing::StartsWith("lit: frame 2, the fill of cookie layer 5 was refused")));
}

TEST_F(CheckedView, WarnsOnlyOfTheRefusalsThatTheStepDoesNotExpect) {
  std::vector<std::string> warnings;
  options.warn = [&warnings](const std::string& message) { warnings.push_back(message); };
  // Layer 1 is refused late, and layers 5 and 6 at the call.
  const ScenarioResult entry = check(R"(, {"frame": 1,
      "cookies": [{"call": "configure", "resolution": 4, "layers": 1},
                  {"call": "fill", "texture": "red", "layer": 5}, {"call": "fill", "texture": "red", "layer": 6}],
      "patch": {"lights": {"torch": {"cookie": null}}},
      "expect": {"cookies": {"1": {"state": "refused"}, "5": {"state": "refused"}, "6": {"filled": false}}}})")
                                   .at(0);
  EXPECT_TRUE(entry.passed());
  EXPECT_THAT(warnings, testing::ElementsAre(
                            testing::StartsWith("lit: frame 1, the fill of cookie layer 6 was refused")));
}

TEST_F(CheckedView, FailsEachPartOfAnExpectedStatus) {
  const std::vector<Failure> failures = check(R"(
      , {"frame": 1, "expect": {"cookies": {"1": {"state": "written"}}}}
      , {"frame": 2, "expect": {"cookies": {"1": {"filled": true}}}}
      , {"frame": 3, "expect": {"cookies": {"1": {"state": "written", "filled": true}, "0": {"state": "none"}}}}
      , {"frame": 4, "expect": {"cookies": {"1": {"reason": "lost"}}}})")
                                            .at(0)
                                            .failures;
  ASSERT_EQ(failures.size(), 3);
  EXPECT_THAT(failures[0].message,
              testing::HasSubstr(
                  "frame 1, cookie layer 1 is (rasterizing, not filled), and the step expects (written)"));
  EXPECT_EQ(failures[1].frame, 2);
  EXPECT_EQ(failures[2].frame, 4);
}

TEST_F(CheckedView, RedrawsNoShadowForAnyCookieEdit) {
  options.policies = {built_in_policy("scene"), built_in_policy("precise"), built_in_policy("layered")};
  for (const ScenarioResult& entry : check(R"(
      , {"frame": 1, "patch": {"textures": {"red": {"rgba": [0, 0, 255, 0]}, "new": {"pattern": "dots"}}}}
      , {"frame": 2, "patch": {"lights": {"torch": {"cookie": {"texture": "new", "layer": 0, "gain": 2, "tint": [1, 0, 1]}}}}}
      , {"frame": 3, "patch": {"textures": {"red": null, "new": {"live": true}}}}
      , {"frame": 4, "patch": {"lights": {"torch": {"cookie": null, "cookie_layer": 1}}}}
      , {"frame": 5, "cookies": [{"call": "configure", "resolution": 8, "layers": 1}, {"call": "bake", "layer": 0, "color": [1, 1, 1]},
                                 {"call": "project", "light": "torch", "texture": "new", "layer": 0}, {"call": "clear", "light": "torch"}]})")) {
    EXPECT_EQ(entry.frames.size(), 6);
    EXPECT_EQ(entry.waste.faces_redrawn, 0) << entry.cache;
  }
}

TEST_F(CheckedView, HoldsTheViewToItsGoldenWhenOnlyTheCookieDiffers) {
  options.goldens = GoldenUse::approve;
  options.proposed = [](const Proposal& proposal) { approve({&proposal, 1}); };
  check("");
  options.goldens = GoldenUse::compare;
  EXPECT_TRUE(check("").at(0).passed());
  const std::vector<Failure> failures = check("", 0.9).at(0).failures;
  ASSERT_EQ(failures.size(), 1);
  EXPECT_EQ(failures[0].kind, "golden");
  EXPECT_THAT(failures[0].message, testing::HasSubstr("the lit view"));
}

TEST_F(CheckedView, HoldsEachContendersViewToTheTwins) {
  AtlasComparer comparer(test_graphics());
  const PolicySource precise = built_in_policy("precise");
  Twin twin(test_graphics(), comparer, scenario(CRATE_CROSSES),
            std::array{Contender{precise}, Contender{blind_to_models().wrap(precise)}});
  ViewCheck view(test_graphics(), twin, "lit", {});
  for (int frame = 0; frame <= 4; ++frame) {
    twin.step();
    view.step();
    EXPECT_EQ(view.difference(0), "");
    EXPECT_EQ(view.difference(1).starts_with("the lit view differs from the twin's in "), frame == 4);
  }
}

TEST_F(CheckedView, ShowsTheGhostOfAStaleShadow) {
  options.fault = &blind_to_models();
  const std::vector<FailureImages> images = check(CRATE_CROSSES).at(0).failures.at(0).images;
  ASSERT_EQ(images.size(), 3);
  // The pictures are 80 pixels to a unit, with +x on the left. The old shadow lay around x = 2.6.
  const ColorImage uncached = read_color_image(images[1].expected);
  const ColorImage cached = read_color_image(images[1].actual);
  EXPECT_EQ(cached.at(110, 320).r, 0);
  EXPECT_GT(uncached.at(110, 320).r, 100);
  EXPECT_GT(cached.at(530, 320).r, 100);
  EXPECT_EQ(uncached.at(530, 320).r, 0);
  EXPECT_GT(read_color_image(images[2].difference).width, 2 * cached.width);
}

}  // namespace
}  // namespace shadowbench
