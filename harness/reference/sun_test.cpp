// Cascades that a cache has scrolled, judged by rays and not by the twin.
#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "reference/reference.hpp"
#include "render/test_player.hpp"

namespace shadowbench {
namespace {

struct SunWalk {
  const char* name = "";
  /// The middle of the scene.
  glm::dvec3 place{0};
  glm::dvec3 direction{0.4, -1, -0.3};
  /// The camera's motion, and the scenario's steps.
  const char* motion = R"({"orbit": 9, "period": 70, "spin": [0, -3, 0]})";
  const char* steps = "[]";
  std::uint32_t frames = 25;
};

std::string json_point(const glm::dvec3& point) {
  return fmt::format("[{}, {}, {}]", point.x, point.y, point.z);
}

/// A floor with a grid of boxes, a mover, and a tower 500 units toward the sun.
std::shared_ptr<const Scenario> walk_scenario(const SunWalk& walk) {
  std::string objects = fmt::format(
      R"("floor": {{"mesh": "plane", "position": {0}, "scale": [60, 1, 60]}},
         "mover": {{"mesh": "sphere", "position": {0}, "scale": [3, 3, 3], "motion": {{"orbit": 5, "period": 17}}}},
         "tower": {{"mesh": "box", "position": {1}, "scale": [3, 12, 3], "rotation": [0, 20, 0]}})",
      json_point(walk.place),
      json_point(walk.place + glm::dvec3(0, 0, 6) - 500.0 * glm::normalize(walk.direction)));
  for (int box = 0; box < 36; ++box) {
    const int row = box / 6;
    objects += fmt::format(
        R"(, "box{}": {{"mesh": "box", "position": {}, "scale": [2, 3, 1], "rotation": [9, {}, 0]}})", box,
        json_point(walk.place + glm::dvec3(box % 6 * 6 - 15, 1, row * 6 - 15)), box * 37);
  }
  return parse_scenario(
      fmt::format(R"({{"frames": {}, "objects": {{{}}}, "steps": {},
          "camera": {{"position": {}, "target": {}, "motion": {}}},
          "lights": {{"sun": {{"type": "directional", "direction": {}, "cascades": 3, "distance": 24, "size": 64}}}}}})",
                  walk.frames, objects, walk.steps, json_point(walk.place + glm::dvec3(0, 3, 0)),
                  json_point(walk.place + glm::dvec3(-5, 1, 6)), walk.motion, json_point(walk.direction)),
      "walk.json");
}

TestPlayer& played(TestPlayer& player, std::uint32_t frames) {
  while (player.playback.frames_played() < frames) player.advance();
  return player;
}

ReferenceVerdict ray_verdict(const std::vector<LightMap>& maps, const WorldState& state) {
  ReferenceVerdict verdict;
  hold_to_reference(maps, state, test_graphics().info(), verdict);
  return verdict;
}

bool holds_point(const MapFace& face, const glm::dvec3& point) {
  const auto vector = [](const auto& values) { return glm::dvec3(values[0], values[1], values[2]); };
  const shadow_cache::Cascade& cascade = face.cascade;
  const auto within = [offset = point - vector(cascade.origin), vector](const auto& axis, float length) {
    return glm::dot(offset, vector(axis)) > 0 && glm::dot(offset, vector(axis)) < length;
  };
  return within(cascade.axes.right, cascade.width) && within(cascade.axes.down, cascade.width) &&
         within(cascade.axes.forward, cascade.depth);
}

void expect_frustum_covered(const LightMap& map, const Camera& camera) {
  const glm::dvec3 forward = glm::normalize(glm::dvec3(camera.target) - glm::dvec3(camera.position));
  const glm::dvec3 right = glm::normalize(glm::cross(forward, glm::dvec3(0, 1, 0)));
  const glm::dvec3 up = glm::cross(right, forward) * std::tan(glm::radians(camera.fov / 2.0));
  for (int depth = 1; depth <= 24; ++depth) {
    for (const glm::dvec2 corner : {glm::dvec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
      const glm::dvec3 ray =
          forward + up * corner.y + right * (corner.x * glm::length(up) * camera.width / camera.height);
      const glm::dvec3 point = glm::dvec3(camera.position) + ray * static_cast<double>(depth);
      EXPECT_TRUE(std::ranges::any_of(map.faces, [&](const MapFace& face) {
        return holds_point(face, point);
      })) << depth;
    }
  }
}

TEST(SunReference, AgreesWithScrolledCascades) {
  const std::vector<SunWalk> walks = {
      {.name = "a long walk", .motion = R"({"swing": [400, 0, 300], "period": 600})", .frames = 301},
      {.name = "negative coordinates", .place = {-300, -40, -700}},
      {.name = "10 km out", .place = {7000, 100, -7200}},
      {.name = "straight down", .direction = {0, -1, 0}},
      {.name = "a low sun", .direction = {-1, -0.2, 0.1}},
      {.name = "a turn on the spot", .motion = R"({"spin": [0, 17, 0]})"},
      {.name = "a teleport and back",
       .steps = R"([{"frame": 8, "patch": {"camera": {"position": [900, 500, 0], "target": [0, 0, 0]}}},
                    {"frame": 20, "patch": {"camera": {"position": [2, 4, -3], "target": [0, 2, 6]}}}])"},
      {.name = "a turn of the sun, and a bias",
       .steps = R"([{"frame": 8, "patch": {"lights": {"sun": {"direction": [0.401, -1, -0.3]}}}},
                    {"frame": 20, "patch": {"lights": {"sun": {"depth_bias": 0.02}}}}])"}};
  for (const SunWalk& walk : walks) {
    SCOPED_TRACE(walk.name);
    TestPlayer player(walk_scenario(walk), "precise", RecorderKind::indirect);
    const std::vector<LightMap> maps = read_light_maps(played(player, walk.frames).maps);
    const ReferenceVerdict verdict = ray_verdict(maps, player.playback.state());
    EXPECT_THAT(verdict.mismatches, testing::IsEmpty());
    EXPECT_GT(verdict.covered, 3000);
    EXPECT_GT(
        std::ranges::count_if(user_depths(maps.at(0)).pixels, [](float depth) { return depth < 0.021F; }), 4)
        << "the tower is missing";
    expect_frustum_covered(maps.at(0), player.playback.state().camera.value());
  }
}

TEST(SunReference, RejectsCascadesThatAreSlightlyWrong) {
  TestPlayer player(walk_scenario({.place = {7000, 100, -7200}}), "precise", RecorderKind::indirect);
  const std::vector<LightMap> maps = read_light_maps(played(player, 5).maps);
  const auto mismatches_after = [&](void (*edit)(LightMap&, WorldState&)) {
    std::vector<LightMap> edited = maps;
    WorldState state = player.playback.state();
    edit(edited.at(0), state);
    return ray_verdict(edited, state).mismatches.size();
  };
  EXPECT_EQ(mismatches_after([](LightMap&, WorldState&) {}), 0);
  EXPECT_EQ(mismatches_after([](LightMap& map, WorldState&) { ++map.faces[1].cascade.wrap_x; }), 1);
  EXPECT_EQ(mismatches_after([](LightMap& map, WorldState&) { map.faces[0].cascade.origin[1] += 0.1; }), 1);
  // The tower, and then a strip that was never drawn.
  EXPECT_EQ(mismatches_after([](LightMap&, WorldState& state) { state.casters.layers[2] = 0; }), 1);
  EXPECT_EQ(mismatches_after([](LightMap& map, WorldState&) { std::fill_n(&map.raw.at(0, 30), 64, 0.0F); }),
            1);
}

}  // namespace
}  // namespace shadowbench
