// For the tests: a scene under seeded edits.
#pragma once

#include <functional>
#include <random>

#include "test_scene.hpp"

namespace shadow_cache {

class RandomEditor {
 public:
  RandomEditor(std::uint32_t seed, std::uint32_t face_size) : random_(seed) {
    scene.atlas.point_size = scene.atlas.spot_size = face_size;
    scene.lights = {{.id = 1, .range = 6}, {.id = 2, .kind = LightKind::spot, .position = {0, 3, 0}}};
    scene.instances.clear();
    while (scene.instances.size() < (seed % 3 == 0 ? 60 : 6)) add();
  }
  virtual ~RandomEditor() = default;

  /// A few edits, and a step of the crowd, which now and then swells, thins or stops.
  virtual void next_frame() {
    if (below(5) == 0) crowd_eighths_ = std::array{0U, 0U, 1U, 2U, 4U, 8U}.at(below(6));
    for (TestScene::Instance& each : scene.instances)
      each.model[12] += below(8) < crowd_eighths_ ? within(0.5F) : 0;
    for (std::uint32_t edits = below(3); edits > 0; --edits) edit();
  }

  TestScene scene;

 protected:
  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

  float within(float reach) { return reach * (static_cast<float>(below(20001)) / 10000 - 1); }

 private:
  void edit() {
    TestScene::Instance& instance = scene.instances[below(scene.instances.size())];
    TestScene::Light& light = scene.lights[below(scene.lights.size())];
    const std::vector<std::function<void()>> edits = {
        [&] { instance.model = any_model(); },
        [&] { instance.model[12 + below(3)] += within(0.3F); },
        [&] { scene.instances[0].model[12 + below(3)] += within(0.3F); },
        [&] {
          for (TestScene::Instance& each : scene.instances) each.model[12] += below(8) == 0 ? 0 : within(1);
        },
        [&] {
          for (TestScene::Instance& each : scene.instances) each.model[13] += within(1);
        },
        [&] { instance.mesh = below(3); },
        [&] { instance.material = below(2); },
        [&] { instance.layers = below(4); },
        [&] { instance.id = below(4); },
        [&] { add(); },
        [&] {
          if (scene.instances.size() > 1)
            scene.instances.erase(scene.instances.begin() + below(scene.instances.size()));
        },
        [&] { std::swap(instance, scene.instances.front()); },
        [&] {
          instance = scene.instances.back();
          if (scene.instances.size() > 1) scene.instances.pop_back();
        },
        [&] { instance.model[15] = 0.99999994F; },
        [&] {
          scene.meshes[instance.mesh] = {{{within(1) - 2, 0, -1}, {0, 1.1F + within(1), 0.1F}}, ++counter_};
        },
        [&] { ++scene.textures[below(2)]; },
        [&] { scene.materials[below(2)].alpha_mode = static_cast<AlphaMode>(below(3)); },
        [&] { scene.materials[below(2)].alpha_cutoff = within(1); },
        [&] {
          light.position = {within(3), within(3), within(3)},
          light.direction = {within(1), within(1), within(1)};
        },
        [&] { light.outer_angle = 45 + within(40), light.caster_mask = 1 + below(3); },
        [&] { light.row = static_cast<std::int32_t>(below(3)) - 1; }};
    edits[below(edits.size())]();
  }

  /// Mirrored and sheared as often as not.
  Matrix any_model() {
    Matrix model = placed_at(within(5), within(5), within(5));
    for (const std::size_t element : {0, 1, 2, 4, 5, 6, 8, 9, 10}) model[element] = within(1.5F);
    return model;
  }

  void add() {
    scene.instances.insert(scene.instances.begin() + below(scene.instances.size() + 1),
                           {++counter_, any_model(), below(3), below(2)});
  }

  std::mt19937 random_;
  std::uint32_t counter_ = 100;
  std::uint32_t crowd_eighths_ = 0;
};

}  // namespace shadow_cache
