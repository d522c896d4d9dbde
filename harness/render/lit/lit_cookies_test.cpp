// Cookies as a scene asks for them and as the lit view shows them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "render/lit/lit_stage.hpp"

namespace shadowbench {
namespace {

constexpr const char* CONFIGURE = R"({"call": "configure", "resolution": 4, "layers": 3})";
constexpr const char* RED_COMPONENT = R"(, "cookie": {"texture": "red", "layer": 1})";

/// A spot over a floor, which it lights to about 0.5 at the centre. `first_calls` are frame 0's.
std::string torch_scene(const std::string& fields, const std::string& first_calls,
                        const std::string& steps = "") {
  return fmt::format(R"({} "frames": 100, "atlas": {{"spot_size": 16}}, "objects": {{{}}},
      "textures": {{"red": {{"size": [1, 1], "rgba": [255,0,0,255]}}, "blue": {{"size": [1, 1], "rgba": [0,0,255,255]}},
                   "four": {{"size": [2, 2], "rgba": [255,0,0,255, 0,255,0,255, 0,0,255,255, 255,255,0,255]}}}},
      "lights": {{"gone": {{"type": "point", "position": [0, -9, 0], "range": 1, "shadows": false}},
                 "torch": {{"type": "spot", "position": [0, 4, 0], "range": 99, "inner_angle": 45, "intensity": 8 {}}}}},
      "steps": [{{"frame": 0, "patch": {{"lights": {{"gone": null}}}}, "cookies": [{}]}} {}])",
                     LitStage::OVERHEAD_CAMERA, LitStage::FLOOR, fields, first_calls, steps);
}

std::string torch_patch(int frame, const std::string& fields) {
  return fmt::format(R"(, {{"frame": {}, "patch": {{"lights": {{"torch": {{{}}}}}}}}})", frame, fields);
}

std::string calls_on(int frame, const std::string& calls) {
  return fmt::format(R"(, {{"frame": {}, "cookies": [{}]}})", frame, calls);
}

/// One letter: black, red, green, yellow, blue, magenta, cyan or white.
char hue(glm::vec3 color) {
  return "krgybmcw"[(color.r > 0.02 ? 1 : 0) + (color.g > 0.02 ? 2 : 0) + (color.b > 0.02 ? 4 : 0)];
}

/// The hue under the spot on each frame.
std::string hues(const std::string& scene, std::uint32_t frames) {
  LitStage stage(scene);
  std::string seen;
  for (std::uint32_t frame = 0; frame < frames; ++frame) seen += hue(stage.go_to(frame).floor_at(0, 0));
  return seen;
}

TEST(CookiePlayer, ThrowsThePictureTheSameWayUpAsTheShadowMap) {
  // For a spot that looks down, the map's right is -x and its top is +z. Tilted, they are +x and -z.
  const std::string cookie = R"(, "cookie": {"texture": "four", "layer": 0})";
  const auto corners = [](LitStage&& stage, float right, float top, float bottom) {
    stage.go_to(3);
    return std::string{hue(stage.floor_at(-right, top)), hue(stage.floor_at(right, top)),
                       hue(stage.floor_at(-right, bottom)), hue(stage.floor_at(right, bottom))};
  };
  const std::string configure = R"({"call": "configure", "resolution": 2, "layers": 1})";
  EXPECT_EQ(corners(LitStage(torch_scene(cookie, configure)), -2.2F, 2.2F, -2.2F), "rgby");
  EXPECT_EQ(corners(LitStage(torch_scene(cookie + R"(, "direction": [0, -1, -0.15])", configure)), 2.5F,
                    -3.2F, 1.5F),
            "rgby");
}

TEST(CookiePlayer, SamplesTheLayerBilinearlyWithOrWithoutAShadowRow) {
  for (const std::string shadows : {"true", "false"}) {
    LitStage stage(torch_scene(R"(, "cookie": {"texture": "four", "layer": 0}, "shadows": )" + shadows,
                               R"({"call": "configure", "resolution": 2, "layers": 1})"));
    const glm::vec3 centre = stage.go_to(3).floor_at(0, 0);
    EXPECT_NEAR(centre.r, 0.25, 0.015);
    EXPECT_NEAR(centre.b, 0.125, 0.015);
  }
}

TEST(CookiePlayer, NeverLetsTheConeGoDarkWhileItProjects) {
  EXPECT_EQ(hues(torch_scene("", CONFIGURE + std::string(R"(,
                     {"call": "project", "light": "torch", "texture": "red", "layer": 0},
                     {"call": "project", "light": "torch", "texture": "blue", "layer": 1})"),
                             calls_on(7, R"({"call": "clear", "light": "torch"})")),
                 8),
            "wwwrrbbw");
}

TEST(CookiePlayer, BlacksOutASpotPointedByHandAtNothing) {
  const std::string calls = CONFIGURE + std::string(R"(, {"call": "bake", "layer": 2, "color": [0, 1, 0]})");
  EXPECT_EQ(
      hues(torch_scene(R"(, "cookie_layer": 0)", "",
                       calls_on(1, calls) + torch_patch(2, R"("cookie_layer": 2)") +
                           torch_patch(3, R"("cookie_layer": 3)") + torch_patch(4, R"("cookie_layer": -1)")),
           5),
      "kkgkw");
}

TEST(CookiePlayer, ProjectsAComponentAgainWhenAFieldChanges) {
  LitStage stage(torch_scene(RED_COMPONENT, CONFIGURE,
                             torch_patch(4, R"("cookie": {"texture": "blue"})") +
                                 torch_patch(8, R"("cookie": {"gain": 1.5})") +
                                 torch_patch(12, R"("cookie": {"tint": [1, 1, 0.5]})") +
                                 torch_patch(16, R"("cookie": {"layer": 2})") +
                                 torch_patch(20, R"("intensity": 4, "position": [0, 3, 0])")));
  EXPECT_NEAR(stage.go_to(3).floor_at(0, 0).r, 0.5, 0.01);
  EXPECT_NEAR(stage.go_to(7).floor_at(0, 0).b, 0.5, 0.01);
  EXPECT_NEAR(stage.go_to(11).floor_at(0, 0).b, 0.75, 0.015);
  EXPECT_NEAR(stage.go_to(15).floor_at(0, 0).b, 0.375, 0.01);
  EXPECT_EQ(stage.go_to(19).cookies().layer_of(1), 2);
  EXPECT_EQ(stage.go_to(30).cookies().observe().written, 5);
}

TEST(CookiePlayer, ProjectsAComponentAgainWhenItsPixelsChange) {
  EXPECT_EQ(
      hues(
          torch_scene(
              RED_COMPONENT, CONFIGURE,
              R"(, {"frame": 4, "patch": {"textures": {"red": {"size": [1, 2], "rgba": [0,255,0,255, 0,255,0,255]}}}})"),
          8),
      "wwwrrrrg");
}

TEST(CookiePlayer, KeepsUpWithALiveTextureWithoutABacklog) {
  LitStage stage(torch_scene(
      R"(, "cookie": {"texture": "red", "layer": 1})", CONFIGURE,
      R"(, {"frame": 1, "patch": {"textures": {"red": {"size": [16, 16], "rgba": null, "live": true,
           "pattern": {"type": "checker", "count": 1, "color": [255, 0, 0, 255]}}}}})"));
  const ColorImage before = stage.go_to(40).picture();
  EXPECT_NE(stage.go_to(42).picture(), before);
  EXPECT_LE(stage.cookies().observe().queued, 1);
}

TEST(CookiePlayer, RetriesAComponentAfterEachConfigureAndOnlyThen) {
  const std::string scene =
      torch_scene(RED_COMPONENT, "",
                  calls_on(2, R"({"call": "configure", "resolution": 4, "layers": 1})") +
                      calls_on(4, CONFIGURE) + calls_on(8, CONFIGURE));
  EXPECT_EQ(hues(scene, 12), "wwwwwwwrkkkr");
  EXPECT_THAT(LitStage(scene).go_to(12).warnings,
              testing::ElementsAre(testing::HasSubstr("not configured"), testing::HasSubstr("not below")));
}

TEST(CookiePlayer, ClearsTheLightWhenItsComponentIsRemoved) {
  EXPECT_EQ(hues(torch_scene(RED_COMPONENT, CONFIGURE, torch_patch(4, R"("cookie": null)")), 5), "wwwrw");
  EXPECT_EQ(hues(torch_scene(RED_COMPONENT, CONFIGURE, torch_patch(2, R"("cookie": null)")), 5), "wwwww");
}

TEST(CookiePlayer, CompletesAFillAfterItsLightIsDestroyed) {
  LitStage stage(
      torch_scene(RED_COMPONENT, CONFIGURE, R"(, {"frame": 1, "patch": {"lights": {"torch": null}}})"));
  EXPECT_TRUE(stage.go_to(3).cookies().status(1).filled);
}

TEST(CookiePlayer, RunsCallsInOrderAfterThePatchAndBeforeTheTurn) {
  const std::string fill = R"({"call": "fill", "texture": "red", "layer": 0})";
  LitStage stage(
      torch_scene("", fill + "," + CONFIGURE + R"(, {"call": "fill", "texture": "red", "layer": 2})",
                  R"(, {"frame": 1, "patch": {"textures": {"new": {"size": [1, 1], "rgba": [1, 2, 3, 4]}}},
            "cookies": [{"call": "configure", "resolution": 4, "layers": 2}, {"call": "fill", "texture": "new", "layer": 1},
                        {"call": "bake", "layer": 2, "color": [1, 1, 1]}]})"));
  EXPECT_EQ(stage.go_to(1).cookies().observe().rasterized, 0);
  EXPECT_EQ(stage.go_to(4).cookies().status(1).state, FillState::written);
  EXPECT_THAT(stage.warnings,
              testing::ElementsAre(testing::HasSubstr("not configured"), testing::HasSubstr("removed"),
                                   testing::HasSubstr("the bake of cookie layer 2")));
}

TEST(CookiePlayer, RefusesAFillWhoseTextureIsRemovedThoughAnotherTakesItsSlot) {
  LitStage stage(torch_scene(
      "", CONFIGURE + std::string(R"(, {"call": "fill", "texture": "red", "layer": 0})"),
      R"(, {"frame": 1, "patch": {"textures": {"red": null, "new": {"size": [1, 1], "rgba": [1, 2, 3, 4]}}}})"));
  EXPECT_THAT(stage.go_to(1).cookies().status(0).reason, testing::HasSubstr("released"));
}

TEST(CookiePlayer, TakesRemovingATextureThatIsStillNamedAsBadInput) {
  const std::string removal = R"(, {"frame": 1, "patch": {"textures": {"red": null}}})";
  EXPECT_THROW(LitStage(torch_scene(RED_COMPONENT, "", removal)), InputError);
  EXPECT_THROW(LitStage(R"("materials": {"m": {"albedo_tex": "red"}},)" + torch_scene("", "", removal)),
               InputError);
}

}  // namespace
}  // namespace shadowbench
