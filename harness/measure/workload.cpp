#include "measure/workload.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtc/type_ptr.hpp>

#include "io/errors.hpp"
#include "scene/playing/held_player.hpp"
#include "scene/scene_flags.hpp"
#include "scene/world.hpp"

namespace shadowbench {
namespace {

class Fingerprint {
 public:
  void add(std::uint64_t value) { hash_ = ((hash_ ^ (hash_ >> 32)) ^ value) * 0x100000001b3; }
  /// Rounded, so that the last bit of a maths library's sine does not make another scene.
  void add(std::span<const float> values) {
    for (const float value : values) add(static_cast<std::uint64_t>(std::llround(value * 256.0)));
  }
  void add(const WorldState& state) {
    for (std::uint32_t atlas = 0; atlas < shadow_cache::ATLAS_COUNT; ++atlas)
      add(atlas_shape(state.atlas, atlas).size);
    add(triangle_count(state));
    for (std::size_t slot = 0; slot < state.casters.models.size(); ++slot) {
      add({glm::value_ptr(state.casters.models[slot]), 16});
      add(state.casters.layers[slot]);
      add(static_cast<std::uint64_t>(state.materials[state.casters.materials[slot]].alpha_mode));
    }
    add(state.casters.blocks.size());
    if (state.packing) add(std::uint64_t{state.packing->size} * 2 + (state.packing->auto_sizes ? 1 : 0));
    if (const Budget& budget = state.budget; budget.defers()) {
      for (const std::uint32_t value : {budget.faces, budget.draws, budget.max_age}) add(value);
    }
    for (const LightState& light : state.lights) {
      if (!light.has_map()) continue;
      if (light.sun) {
        add_sun(light, *light.sun, state.camera.value_or(Camera()));
        continue;
      }
      const ViewGroup views = views_of(state, light);
      add(views.atlas);
      add(views.caster_mask);
      if (state.packing) add(light.auto_size ? 1 : std::uint64_t{light.size} * 2);
      add(views.geometry.origin);
      add({&views.geometry.far_plane, 1});
      if (views.geometry.shape == shadow_cache::GroupShape::cube) continue;
      add(views.geometry.direction);
      add({&views.geometry.half_angle, 1});
    }
  }
  [[nodiscard]] std::string digits() const { return fmt::format("{:016x}", hash_); }

 private:
  void add_sun(const LightState& light, const Sun& sun, const Camera& camera) {
    for (const std::uint32_t count : {sun.cascades, sun.size, light.caster_mask}) add(count);
    add({&sun.distance, 1});
    for (const glm::vec3& vector : {light.direction, camera.position, camera.target})
      add({glm::value_ptr(vector), 3});
  }

  std::uint64_t hash_ = 0xcbf29ce484222325;
};

bool camera_ever_moves(const std::shared_ptr<const Scenario>& scenario) {
  World world(scenario);
  const Camera first = world.state().camera.value_or(Camera());
  for (std::uint32_t frame = 0; frame < std::max(script_frames(*scenario), 1U); ++frame) {
    world.advance();
    const Camera now = world.state().camera.value_or(first);
    if (now.position != first.position || now.target != first.target) return true;
  }
  return false;
}

std::optional<SunSummary> summarize_suns(const std::shared_ptr<const Scenario>& scenario,
                                         const WorldState& state) {
  SunSummary suns;
  for (const LightState& light : state.lights) {
    if (light.sun && light.has_map())
      suns = {suns.count + 1, std::max(suns.cascades, light.sun->cascades),
              std::max(suns.size, light.sun->size)};
  }
  if (suns.count == 0) return std::nullopt;
  suns.camera_moves = camera_ever_moves(scenario);
  return suns;
}

}  // namespace

std::string motion_name(const GenerateOptions& scene) {
  std::vector<std::string> parts;
  if (scene.movers == 1) {
    parts.emplace_back("one_mover");
  } else if (scene.movers > 1) {
    parts.push_back(scene.movers >= scene.meshes ? "all_moving" : fmt::format("{}_movers", scene.movers));
  }
  if (scene.moving_lights == 1) parts.emplace_back("one_moving_light");
  if (scene.moving_lights > 1) parts.push_back(fmt::format("{}_moving_lights", scene.moving_lights));
  if (scene.churn > 0) parts.push_back(fmt::format("{}_churning", scene.churn));
  if (scene.deforming > 0) parts.push_back(fmt::format("{}_deforming", scene.deforming));
  if (scene.camera_speed > 0) parts.emplace_back("walking");
  if (scene.sun_speed > 0) parts.emplace_back("turning_sun");
  return parts.empty() ? "still" : fmt::format("{}", fmt::join(parts, "_"));
}

std::optional<GenerateOptions> held_motion(const Scenario& scenario) {
  if (!scenario.held) return std::nullopt;
  return GenerateOptions{.meshes = scenario.held->all_casters,
                         .movers = static_cast<std::uint32_t>(scenario.held->casters.size()),
                         .moving_lights = static_cast<std::uint32_t>(scenario.held->lights.size())};
}

Workload workload_of(std::shared_ptr<const Scenario> scenario) {
  if (const auto motion = held_motion(*scenario)) return {motion_name(*motion), std::move(scenario)};
  const bool from_flags = scenario->file.empty() && scenario->generated;
  std::string name = from_flags ? motion_name(*scenario->generated) : scenario->name;
  return {std::move(name), std::move(scenario)};
}

std::uint32_t most_movers(const GenerateOptions& scene) {
  const std::uint32_t taken = scene.blocks > 0 ? scene.blocks + scene.churn + scene.deforming : 0;
  return scene.meshes - std::min(scene.meshes, taken);
}

std::vector<GenerateOptions> standard_scenes(GenerateOptions scene) {
  std::vector<GenerateOptions> scenes;
  const auto add = [&](std::uint32_t movers, std::uint32_t moving_lights) {
    scene.movers = movers;
    scene.moving_lights = moving_lights;
    scenes.push_back(scene);
  };
  add(0, 0);
  if (most_movers(scene) > 0) add(1, 0);
  if (scene.point_lights + scene.spot_lights > 0) add(0, 1);
  if (most_movers(scene) > 1) add(most_movers(scene), 0);
  return scenes;
}

std::vector<Workload> standard_workloads(const GenerateOptions& scene, const LoadOptions& options) {
  std::vector<Workload> workloads;
  for (const GenerateOptions& moving : standard_scenes(scene)) {
    workloads.push_back(workload_of(generate_scenario(moving, options)));
  }
  return workloads;
}

std::optional<Workload> tenth_moving_workload(GenerateOptions scene, const LoadOptions& options) {
  scene.movers = scene.meshes / 10;
  scene.moving_lights = 0;
  if (scene.movers < 2 || scene.movers >= most_movers(scene)) return std::nullopt;
  Workload workload = workload_of(generate_scenario(scene, options));
  workload.is_later_addition = true;
  return workload;
}

std::optional<Workload> walking_workload(GenerateOptions scene, const LoadOptions& options) {
  if (scene.moves()) return std::nullopt;
  scene.suns = std::max(scene.suns, 1U);
  scene.camera_speed = 0.05;
  try {
    return Workload{"walking_under_sun", generate_scenario(scene, options)};
  } catch (const InputError&) {
    return std::nullopt;  // A size that suits the other workloads may be too small for a sun.
  }
}

bool is_replayed(const Scenario& scenario) {
  return scenario.scripted && scenario.frames > 1;
}

std::uint32_t script_frames(const Scenario& scenario) {
  return is_replayed(scenario) ? scenario.frames - 1 : 0;
}

SceneSummary summarize_scene(const std::shared_ptr<const Scenario>& played, const WorldState& state) {
  const Scenario& scenario = *played;
  SceneSummary summary{.name = scenario.name,
                       .generated = scenario.generated,
                       .meshes = static_cast<std::uint32_t>(state.casters.models.size()),
                       .triangles = triangle_count(state),
                       .point_size = state.atlas.point_size,
                       .spot_size = state.atlas.spot_size,
                       .packed_size = state.packing ? state.packing->size : 0,
                       .budget_faces = state.budget.faces,
                       .budget_draws = state.budget.draws,
                       .max_age = state.budget.max_age};
  for (const LightState& light : state.lights) {
    if (light.has_map() && !light.sun)
      ++(light.kind == LightKind::point ? summary.point_lights : summary.spot_lights);
  }
  summary.sun = summarize_suns(played, state);
  if (const auto motion = held_motion(scenario))
    summary.held =
        HeldScene{motion->movers, motion->moving_lights, scenario.held->seen_casters, scenario.held->names};
  return summary;
}

std::string scene_fingerprint(const std::shared_ptr<const Scenario>& scenario) {
  constexpr std::uint32_t MAX_SCRIPT_FRAMES = 256;
  const std::uint32_t frames = is_replayed(*scenario) ? std::min(scenario->frames, MAX_SCRIPT_FRAMES) : 2;
  Fingerprint fingerprint;
  World world(scenario);
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    if (frame > 0) world.advance();
    fingerprint.add(world.state());
  }
  // The frames above show neither vertices nor how instances are stored.
  for (const SceneCount& count : SCENE_COUNTS) {
    if (!scenario->generated || !count.omitted_at_default || count.is_omitted(*scenario->generated)) continue;
    for (const char letter : count.key) fingerprint.add(static_cast<std::uint64_t>(letter));
    const double value = count.value(*scenario->generated);
    fingerprint.add(count.field != nullptr ? static_cast<std::uint64_t>(value)
                                           : std::bit_cast<std::uint64_t>(value));
  }
  return fingerprint.digits();
}

}  // namespace shadowbench
