// Maps against answers worked out from the conventions alone.
#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "render/test_player.hpp"

namespace shadowbench {
namespace {

constexpr std::uint32_t SIDE = 16;

double texel_centre(std::uint32_t texel) {
  return (texel % SIDE + 0.5) * 2 / SIDE - 1;
}

/// The Vulkan specification's table of cube-map faces, solved for the direction.
glm::dvec3 cube_direction(std::uint32_t x, std::uint32_t y) {
  const double s = texel_centre(x);
  const double t = texel_centre(y);
  const std::array<glm::dvec3, 6> directions = {
      {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
  return directions.at(x / SIDE);
}

/// The light stands at (1, 2, 3) in a room whose six walls are all at different distances, so that any flip
/// or turn of a face changes its depths.
std::string room_with(std::string_view light) {
  return fmt::format(R"({{"atlas": {{"point_size": 16, "spot_size": 16}},
    "objects": {{"room": {{"mesh": "box", "position": [1.25, 1.6, 3.55], "scale": [4.5, 5.4, 4.7]}}}},
    "lights": {{"lamp": {{"position": [1, 2, 3], {}}}}}}})",
                     light);
}

void expect_room(const DepthImage& map, double range,
                 const std::function<glm::dvec3(std::uint32_t, std::uint32_t)>& ray) {
  const glm::dvec3 low(-2, -3.1, -1.8);
  const glm::dvec3 high(2.5, 2.3, 2.9);
  for (std::uint32_t y = 0; y < map.height; ++y) {
    for (std::uint32_t x = 0; x < map.width; ++x) {
      const glm::dvec3 direction = glm::normalize(ray(x, y));
      const glm::dvec3 exits = glm::max(low / direction, high / direction);
      ASSERT_NEAR(map.at(x, y), std::min({exits.x, exits.y, exits.z, range}) / range, 1e-3)
          << "at " << x << ", " << y;
    }
  }
}

class AnalyticMaps : public testing::TestWithParam<RecorderKind> {
 protected:
  /// A quad that exactly fills a spot's view, under a material with these fields.
  static std::string cutout_coverage(std::string_view material, std::string_view texture = "") {
    const TestPlayer player(fmt::format(R"({{"atlas": {{"spot_size": 4}},
      "textures": {{"corner": {{"size": [2, 2], "rgba": [0,0,0,255, 0,0,0,0, 0,0,0,0, 0,0,0,0] {}}}}},
      "materials": {{"leaf": {{"albedo_tex": "corner", {}}}}},
      "objects": {{"card": {{"mesh": "quad", "material": "leaf", "position": [0, 0, -1], "scale": [2, 2, 1]}}}},
      "lights": {{"torch": {{"type": "spot", "position": [0, 0, 0], "direction": [0, 0, -1], "range": 5}}}}}})",
                                        texture, material),
                            GetParam());
    std::string rows;
    for (const float depth : player.depths().pixels)
      rows += std::string(rows.size() % 5 == 4 ? " " : "") + (depth < 1 ? "#" : ".");
    return rows;
  }
};
INSTANTIATE_TEST_SUITE_P(, AnalyticMaps, testing::Values(RecorderKind::direct, RecorderKind::indirect));

TEST_P(AnalyticMaps, EveryPointFaceIsOrientedAsVulkanOrientsIt) {
  // The shorter range cuts through the walls, and leaves the faces' corners beyond it.
  for (const double range : {10.0, 2.8}) {
    const DepthImage map =
        TestPlayer(room_with(fmt::format(R"("type": "point", "range": {})", range)), GetParam()).depths();
    ASSERT_EQ(map.width, 6 * SIDE);
    expect_room(map, range, cube_direction);
  }
}

TEST_P(AnalyticMaps, ASpotIsOrientedAsStated) {
  for (const glm::dvec3 aim : {glm::dvec3(2, -1, 1), glm::dvec3(0.05, -1, 0.02), glm::dvec3(0, 1, 0)}) {
    const glm::dvec3 forward = glm::normalize(aim);
    const glm::dvec3 right = glm::normalize(
        glm::cross(forward, std::abs(forward.y) > 0.99 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0)));
    const glm::dvec3 top = glm::cross(right, forward);
    const std::string spot = fmt::format(
        R"("type": "spot", "range": 10, "outer_angle": 60, "direction": [{}, {}, {}])", aim.x, aim.y, aim.z);
    expect_room(TestPlayer(room_with(spot), GetParam()).depths(), 10, [&](std::uint32_t x, std::uint32_t y) {
      return forward + std::tan(glm::radians(60.0)) * (texel_centre(x) * right - texel_centre(y) * top);
    });
  }
}

TEST_P(AnalyticMaps, NothingCastsInsideTheNearPlane) {
  for (const char* range : {"0.01", "0.05", "9"}) {
    const TestPlayer player(
        fmt::format(
            R"({{"atlas": {{"point_size": 4}}, "objects": {{"shade": {{"mesh": "box", "scale": [0.09, 0.09, 0.09]}}}},
      "lights": {{"lamp": {{"type": "point", "position": [0, 0, 0], "range": {}}}}}}})",
            range),
        GetParam());
    EXPECT_EQ(player.depths(), DepthImage(24, 4, 1));
  }
}

TEST_P(AnalyticMaps, TheAlphaTestFollowsTheMaterial) {
  const std::string mask = R"("alpha_mode": "mask")";
  EXPECT_EQ(cutout_coverage(mask), "##.. ##.. .... ....");
  EXPECT_EQ(cutout_coverage(mask + R"(, "uv_offset": [0.5, 0])"), "..## ..## .... ....");
  EXPECT_EQ(cutout_coverage(mask + R"(, "uv_scale": [2, 1], "alpha_cutoff": 0.6)"), "#.#. #.#. .... ....");
  EXPECT_EQ(cutout_coverage(mask + R"(, "uv_rotation": 90)"), "..## ..## .... ....");
  EXPECT_EQ(cutout_coverage(mask + R"(, "uv_offset": [1, 0])", R"(, "wrap": "mirror")"),
            "..## ..## .... ....");
  EXPECT_EQ(cutout_coverage(mask + R"(, "uv_offset": [-1, 0])", R"(, "wrap": "clamp")"),
            "#### #### .... ....");
  EXPECT_EQ(cutout_coverage(mask + R"(, "albedo": [1, 1, 1, 0.6])", R"(, "wrap": "clamp")"),
            "#... .... .... ....");
  EXPECT_EQ(cutout_coverage(mask + R"(, "albedo": [1, 1, 1, 0.6])", R"(, "filter": "nearest")"),
            "##.. ##.. .... ....");
  EXPECT_EQ(cutout_coverage(mask + R"(, "features": 1)"), "#### #### #### ####");
  EXPECT_EQ(cutout_coverage(mask + R"(, "features": 1, "albedo": [1, 1, 1, 0.4])"), ".... .... .... ....");
  EXPECT_EQ(cutout_coverage(R"("alpha_mode": "blend", "albedo": [1, 1, 1, 0])"), "#### #### #### ####");
}

}  // namespace
}  // namespace shadowbench
