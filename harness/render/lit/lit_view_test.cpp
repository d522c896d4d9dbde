#include "render/lit/lit_view.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include "render/lit/lit_stage.hpp"

namespace shadowbench {
namespace {

std::string overhead_scene(const std::string& lights, const std::string& objects = "",
                           const std::string& more = "") {
  return fmt::format(
      R"({} {} "atlas": {{"point_size": 64, "spot_size": 64}}, "lights": {{{}}}, "objects": {{{} {}}})",
      LitStage::OVERHEAD_CAMERA, more, lights, objects, LitStage::FLOOR);
}

/// Calls `visit` with the centre of every fourth pixel's patch of floor.
template <class Visit>
void across_the_floor(Visit visit) {
  for (int row = 0; row < 64; row += 4) {
    for (int column = 0; column < 64; column += 4) {
      visit((31.5F - static_cast<float>(column)) / 8, (31.5F - static_cast<float>(row)) / 8);
    }
  }
}

int largest_level_gap(const ColorImage& a, const ColorImage& b) {
  int largest = 0;
  for (std::size_t index = 0; index < a.pixels.size(); ++index) {
    largest = std::max(largest, std::abs(a.pixels[index].g - b.pixels[index].g));
  }
  return largest;
}

TEST(LitView, SumsLambertTermsThatFadeToZeroAtTheRange) {
  LitStage stage(overhead_scene(R"(
      "warm": {"type": "point", "position": [1, 2, 0], "range": 4, "color": [1, 0.5, 0], "intensity": 3},
      "cold": {"type": "point", "position": [-2, 3, 1], "range": 50, "color": [0, 0.4, 1], "intensity": 5, "shadows": false},
      "below": {"type": "point", "position": [0, -1, 0], "range": 50, "shadows": false})"));
  across_the_floor([&](float x, float z) {
    const auto term = [&](glm::vec3 position, float range) {
      const float distance = glm::distance(position, {x, 0, z});
      const float window = std::max(1 - std::pow(distance / range, 4.0F), 0.0F);
      return position.y / std::pow(distance, 3.0F) * window * window;
    };
    const glm::vec3 wanted =
        glm::vec3(3, 1.5, 0) * term({1, 2, 0}, 4) + glm::vec3(0, 2, 5) * term({-2, 3, 1}, 50);
    EXPECT_LT(glm::distance(stage.floor_at(x, z), wanted), 0.003 + 0.025 * glm::length(wanted))
        << x << ", " << z;
  });
}

TEST(LitView, ShowsAlbedoTimesAmbientUprightAndInSrgbWithNoLight) {
  LitStage stage(R"("lights": {},
      "camera": {"position": [0, 0, 1], "target": [0, 0, 0], "fov": 90, "size": [64, 32], "ambient": 0.5},
      "textures": {"four": {"size": [2, 2], "wrap": "clamp", "rgba": [200,0,0,255, 0,200,0,255, 0,0,200,255, 90,90,90,0]}},
      "materials": {"card": {"albedo_tex": "four", "albedo": [2, 2, 1, 1]}},
      "objects": {"card": {"mesh": "quad", "material": "card", "scale": [2, 2, 1], "casts": false}})");
  const auto expect_pixel = [&](std::uint32_t x, std::uint32_t y, glm::vec3 levels) {
    const Rgba pixel = stage.picture().at(x, y);
    EXPECT_LT(glm::distance(glm::vec3(pixel.r, pixel.g, pixel.b), levels), 3) << x << ", " << y;
    EXPECT_EQ(pixel.a, 255);
  };
  expect_pixel(16, 0, {200, 0, 0});
  expect_pixel(47, 0, {0, 200, 0});
  expect_pixel(16, 31, {0, 0, 146});
  expect_pixel(47, 31, {90, 90, 64});
  expect_pixel(15, 0, {0, 0, 0});
}

TEST(LitView, LightsBothSidesOfATriangle) {
  const auto card = [](int turn) {
    return LitStage(fmt::format(R"("camera": {{"position": [0, 0, 1], "target": [0, 0, 0], "size": [8, 8]}},
        "lights": {{"lamp": {{"type": "point", "position": [0, 0, 2], "range": 50, "intensity": 2}}}},
        "objects": {{"card": {{"mesh": "quad", "rotation": [0, {}, 0]}}}})",
                                turn))
        .picture()
        .at(4, 4);
  };
  EXPECT_NEAR(linear_color(card(0)).g, 0.53, 0.02);
  EXPECT_NEAR(linear_color(card(180)).g, 0.53, 0.02);
}

TEST(LitView, FadesASpotBetweenItsCones) {
  const std::string lamp = R"("lamp": {"position": [0, 3, 0], "range": 50, "intensity": 8, )";
  LitStage spot(overhead_scene(lamp + R"("type": "spot", "inner_angle": 20, "outer_angle": 45})"));
  LitStage point(overhead_scene(lamp + R"("type": "point"})"));
  const auto share = [&](float x) { return spot.floor_at(x, 0).g / point.floor_at(x, 0).g; };
  EXPECT_NEAR(share(1), 1, 0.02);
  EXPECT_NEAR(share(1.95F), 0.47, 0.05);
  EXPECT_EQ(share(3.2F), 0);
}

TEST(LitView, HasNoAcneAndNoSeamsWhereNothingIsInTheWay) {
  for (const char* lamp :
       {R"("type": "point", "position": [0.3, 1.1, 0.2], "intensity": 9)",
        R"("type": "point", "position": [0.3, 0.12, 0.2], "intensity": 40)",
        R"("type": "spot", "position": [3, 0.7, 0], "direction": [-1, -0.3, 0.1], "intensity": 30)"}) {
    const auto picture = [&](bool shadows) {
      return LitStage(
                 overhead_scene(fmt::format(R"("lamp": {{{}, "range": 40, "shadows": {}}})", lamp, shadows)))
          .picture();
    };
    EXPECT_LE(largest_level_gap(picture(true), picture(false)), 1) << lamp;
  }
}

TEST(LitView, HasNoAcneInsideABallThatFillsAllSixFaces) {
  const auto picture = [](bool shadows) {
    return LitStage(fmt::format(R"("atlas": {{"point_size": 32}},
        "camera": {{"position": [1, 1, 1], "target": [-1, -1, -1], "fov": 130, "size": [64, 64]}},
        "lights": {{"lamp": {{"type": "point", "position": [0.9, 0.2, 0], "range": 20, "intensity": 3, "shadows": {}}}}},
        "objects": {{"ball": {{"mesh": "sphere", "scale": [6, 6, 6]}}}})",
                                shadows))
        .picture();
  };
  EXPECT_LE(largest_level_gap(picture(true), picture(false)), 1);
}

TEST(LitView, CastsAShadowWithAFilteredEdgeAndNoSeamAcrossFaces) {
  // Each shadow is a square of side 2 about the corner where three faces meet. The second light has row 1.
  for (const glm::vec2 corner : {glm::vec2(2, 2), glm::vec2(-2, -2)}) {
    LitStage stage(overhead_scene(
        R"("other": {"type": "point", "position": [50, 2, 0], "range": 1},
        "lamp": {"type": "point", "position": [0, 2, 0], "range": 40, "intensity": 9})",
        fmt::format(R"("tile": {{"mesh": "plane", "position": [{}, 1.5, {}], "scale": [0.5, 1, 0.5]}},)",
                    corner.x / 4, corner.y / 4)));
    across_the_floor([&](float x, float z) {
      const float outside = std::max(std::abs(x - corner.x), std::abs(z - corner.y)) - 1;
      if (std::abs(outside) > 0.25 && std::hypot(x, z) > 1.5) {
        EXPECT_EQ(stage.floor_at(x, z).g > 0, outside > 0) << x << ", " << z;
      }
    });
  }
}

TEST(LitView, FiltersAShadowsEdgeAlikeOnAndOffTheBorderOfTwoFaces) {
  // The shadow's edge is at x = 2, just where the -y face meets the +x face.
  const auto stage = [](bool shadows) {
    return LitStage(fmt::format(R"({} "atlas": {{"point_size": 16}},
        "lights": {{"lamp": {{"type": "point", "position": [0, 2, 0], "range": 40, "intensity": 9, "shadows": {}}}}},
        "objects": {{{}, "tile": {{"mesh": "plane", "position": [0, 1.5, 0], "scale": [1, 1, 1]}}}})",
                                LitStage::OVERHEAD_CAMERA, shadows, LitStage::FLOOR));
  };
  LitStage shaded = stage(true);
  LitStage plain = stage(false);
  const auto share = [&](float x) { return shaded.floor_at(x, 0).g / plain.floor_at(x, 0).g; };
  EXPECT_EQ(share(1.6F), 0);
  EXPECT_NEAR(share(1.95F), 0.28, 0.08);
  EXPECT_NEAR(share(2.05F), 0.72, 0.08);
  EXPECT_NEAR(share(2.6F), 1, 0.01);
}

TEST(LitView, SeesAndLightsThroughACutoutsHoles) {
  LitStage stage(overhead_scene(
      R"("lamp": {"type": "spot", "position": [0, 4, -2], "range": 20, "outer_angle": 60, "inner_angle": 60, "intensity": 12})",
      R"("card": {"mesh": "plane", "material": "half", "position": [0, 2, 0], "scale": [2, 1, 1]},)",
      R"("textures": {"half": {"size": [2, 1], "wrap": "clamp", "rgba": [255,0,0,255, 255,0,0,0]}},
         "materials": {"half": {"albedo_tex": "half", "alpha_mode": "mask"}},)"));
  EXPECT_GT(stage.floor_at(-0.6F, 0).r, 0.5);
  EXPECT_EQ(stage.floor_at(-0.6F, 0).g, 0) << "the red half of the card";
  EXPECT_GT(stage.floor_at(0.6F, 0).g, 0.3) << "the floor, through the hole";
  EXPECT_EQ(stage.floor_at(-1, 2).g, 0) << "the red half's shadow";
  EXPECT_GT(stage.floor_at(1, 2).g, 0.1);
}

TEST(LitView, FollowsACameraThatChangesSizeAndASceneThatEmpties) {
  LitStage stage(overhead_scene(
      R"("lamp": {"type": "point", "position": [0, 2, 0], "range": 9})", "",
      R"("steps": [{"frame": 1, "patch": {"camera": {"size": [2049, 1]}, "objects": {"floor": null}, "lights": {"lamp": null}}}],)"));
  EXPECT_GT(stage.floor_at(0, 0).g, 0.2);
  EXPECT_EQ(stage.go_to(1).picture(), ColorImage(2049, 1, {0, 0, 0, 255}));
}

}  // namespace
}  // namespace shadowbench
