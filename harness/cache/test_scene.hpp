// For the tests: a scene kept as an engine might keep it, in structs of its own.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "shadow_cache/faces.hpp"
#include "shadow_cache/material_state.hpp"
#include "shadow_cache/policy.hpp"
#include "shadow_cache/scene_geometry.hpp"

namespace shadow_cache {

inline Matrix placed_at(float x, float y, float z, float scale = 1) {
  return {scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1};
}

struct TestScene {
  struct Instance {
    std::uint32_t id = 0;
    Matrix model = placed_at(0, 0, 0);
    std::uint32_t mesh = 0;
    std::uint32_t material = 0;
    std::uint32_t layers = 1;
  };
  struct Mesh {
    Box bounds = {{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}};
    std::uint32_t generation = 0;
    std::uint32_t uv_generation = 0;
  };
  struct Light {
    std::uint32_t id = 0;
    LightKind kind = LightKind::point;
    std::int32_t row = 0;
    Vec3 position{};
    float range = 10;
    Vec3 direction = {0, -1, 0};
    float outer_angle = 45;
    std::uint32_t caster_mask = ~0U;
  };

  static constexpr std::uint32_t OPAQUE = 0;
  static constexpr std::uint32_t CUTOUT = 1;
  static constexpr std::uint32_t NEAR_LAMP = 0;
  static constexpr std::uint32_t FAR_LAMP = 1;
  static constexpr std::uint32_t TORCH = 2;

  AtlasLayout atlas = {.point_rows = 3, .spot_rows = 2, .point_size = 64, .spot_size = 32};
  std::vector<Light> lights = {{.id = 10},
                               {.id = 11, .row = 1, .position = {100, 0, 0}},
                               {.id = 12, .kind = LightKind::spot, .position = {0, 105, 0}}};
  /// An opaque box on +x of the near lamp, a cutout on +z of the far one, and an opaque one under the torch.
  std::vector<Instance> instances = {{.id = 20, .model = placed_at(5, 0, 0)},
                                     {.id = 21, .model = placed_at(100, 0, 5), .mesh = 1, .material = CUTOUT},
                                     {.id = 22, .model = placed_at(0, 100, 0)}};
  std::vector<Mesh> meshes = {{}, {}, {}};
  std::vector<ShadowMaterial> materials = {
      {.albedo = {1, 1, 1, 1}, .albedo_tex = 0, .alpha_cutoff = 0.5F, .uv_scale = {1, 1}},
      {.albedo = {1, 1, 1, 1},
       .albedo_tex = 1,
       .alpha_mode = AlphaMode::mask,
       .alpha_cutoff = 0.5F,
       .uv_scale = {1, 1}}};
  std::vector<std::uint32_t> textures = {0, 0, 0};
  std::vector<BlockState> blocks;
  bool complete = true;
  std::vector<View> views;
  Budget budget;

  [[nodiscard]] FrameInputs inputs() const {
    const auto count = [](const auto& entries) { return static_cast<std::uint32_t>(entries.size()); };
    using Material = ShadowMaterial;
    return {.atlas = atlas,
            .lights = {count(lights),
                       {lights, &Light::id},
                       {lights, &Light::kind},
                       {lights, &Light::row},
                       {lights, &Light::position},
                       {lights, &Light::range},
                       {lights, &Light::direction},
                       {lights, &Light::outer_angle},
                       {lights, &Light::caster_mask}},
            .instances = {count(instances),
                          {instances, &Instance::model},
                          {instances, &Instance::mesh},
                          {instances, &Instance::material},
                          {instances, &Instance::id},
                          {instances, &Instance::layers}},
            .blocks = {count(blocks),
                       {blocks, &BlockState::id},
                       {blocks, &BlockState::generation},
                       {blocks, &BlockState::first_slot},
                       {blocks, &BlockState::size}},
            .meshes = {count(meshes),
                       {meshes, &Mesh::bounds},
                       {meshes, &Mesh::generation},
                       {meshes, &Mesh::uv_generation}},
            .materials = {count(materials),
                          {materials, &Material::albedo},
                          {materials, &Material::features},
                          {materials, &Material::albedo_tex},
                          {materials, &Material::alpha_mode},
                          {materials, &Material::alpha_cutoff},
                          {materials, &Material::uv_rotation},
                          {materials, &Material::uv_offset},
                          {materials, &Material::uv_scale}},
            .textures = {count(textures), textures},
            .complete = complete,
            .views = {count(views), views},
            .budget = budget};
  }
};

/// Boxes two units apart on a square, with the lamps above it.
inline TestScene grid_scene(std::uint32_t side) {
  TestScene scene;
  scene.lights = {{.id = 1, .position = {10, 3, 10}},
                  {.id = 2, .kind = LightKind::spot, .position = {20, 6, 10}}};
  scene.instances.clear();
  for (std::uint32_t z = 0; z < side; ++z) {
    for (std::uint32_t x = 0; x < side; ++x) {
      scene.instances.push_back(
          {z * side + x, placed_at(2 * static_cast<float>(x), 0, 2 * static_cast<float>(z))});
    }
  }
  return scene;
}

/// A policy that has seen the scene as it starts.
struct PolicyTrial {
  using Names = std::set<std::string>;

  explicit PolicyTrial(std::string_view name, TestScene first = {})
      : scene(std::move(first)), policy(make_policy(name)) {
    next();
  }

  const Plan& next() { return plan = policy->plan(scene.inputs()); }

  /// The next frame's faces in the atlas, named like "0+x" after the light's position.
  Names next_faces() {
    Names faces;
    for (const Redraw& redraw : next().redraws) {
      if (redraw.operation == Operation::redraw_static) continue;
      faces.insert(std::to_string(redraw.light) +
                   std::string(face_name(scene.lights[redraw.light].kind, redraw.face)));
    }
    return faces;
  }

  std::set<std::uint32_t> next_lights() {
    std::set<std::uint32_t> lights;
    for (const Redraw& redraw : next().redraws) lights.insert(redraw.light);
    return lights;
  }

  [[nodiscard]] Cause first_cause() const { return plan.redraws.at(0).cause; }

  TestScene scene;
  std::unique_ptr<Policy> policy;
  Plan plan;
};

}  // namespace shadow_cache
