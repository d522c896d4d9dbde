#include "scene/importing/model_sweep.hpp"

#include <set>

#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

#include "io/errors.hpp"
#include "scene/limits.hpp"
#include "scene/playing/model_player.hpp"

namespace shadowbench {
namespace {

class Sweeper {
 public:
  Sweeper(const ImportedModel& imported, const std::string& place)
      : imported_(imported), model_(imported.model), place_(place), player_(imported) {
    sweep_.surfaces.resize(model_.nodes.size());
    for (const gltf::Primitive& primitive : model_.primitives) primitives_.emplace_back(primitive);
    for (const gltf::Channel& channel : imported.animation.channels) {
      if (gltf::target_of(channel.property) == gltf::Target::material)
        driven_materials_.insert(channel.target);
    }
  }

  ModelSweep sweep() {
    if (imported_.version == 1) {
      sample_few_frames();
    } else {
      sample_every_frame();
    }
    for (const ModelSweep::Surface& surface : sweep_.surfaces) sweep_.all_surfaces.add(surface.bounds);
    for (std::size_t index = 0; index < model_.nodes.size(); ++index) {
      const auto& [bounds, moves] = sweep_.surfaces[index];
      if (moves || model_.nodes[index].instances || !sweep_.is_shell(bounds, moves))
        sweep_.contents.add(bounds);
    }
    if (sweep_.contents.empty()) sweep_.contents = sweep_.all_surfaces;
    return std::move(sweep_);
  }

 private:
  void sample_few_frames() {
    const std::uint32_t intervals = std::min(imported_.last_frame, 16U);
    for (std::uint32_t sample = 0; sample <= intervals; ++sample) {
      player_.play(sample * imported_.last_frame / std::max(intervals, 1U));
      for (std::uint32_t index = 0; index < model_.nodes.size(); ++index) add_node(index, true);
    }
  }

  /// No vertex is posed, and after the first frame only what is animated is looked at.
  void sample_every_frame() {
    player_.place(0);
    for (std::uint32_t index = 0; index < model_.nodes.size(); ++index) add_node(index, true);
    for (std::uint32_t frame = 1; frame <= imported_.last_frame; ++frame) {
      player_.place(frame);
      for (const std::uint32_t index : player_.animated_nodes()) add_node(index, false);
      for (const std::uint32_t index : player_.moved_nodes()) sweep_.surfaces[index].moves = true;
    }
  }

  void add_node(std::uint32_t index, bool is_first) {
    const gltf::Node& node = model_.nodes[index];
    if (node.light || node.camera) {
      ModelSweep::Path& path = sweep_.paths[index];
      path.bounds.add(checked({player_.position(index), player_.position(index)}));
      path.is_ever_shown |= player_.is_shown(index);
      const gltf::Light light = node.light ? player_.pose().lights[*node.light] : gltf::Light{};
      path.peak_intensity = std::max(path.peak_intensity, light.intensity.value_or(1));
      path.widest_cone = std::max(path.widest_cone, light.outer_angle);
    }
    if (!node.primitive) return;
    ModelSweep::Surface& surface = sweep_.surfaces[index];
    const gltf::Bounds bounds = player_.is_shown(index) || imported_.version == 1
                                    ? checked(drawn_bounds(index, is_first))
                                    : gltf::Bounds{};
    const auto material = model_.primitives[*node.primitive].material;
    const bool is_same = node.instances
                             ? bounds.empty() == surface.bounds.empty()
                             : bounds.low == surface.bounds.low && bounds.high == surface.bounds.high;
    surface.moves |= !is_first && !is_same;
    surface.moves |= material && model_.materials[*material].alpha_mode == gltf::AlphaMode::mask &&
                     driven_materials_.contains(*material);
    surface.bounds.add(bounds);
  }

  /// Unless `is_tight`, the instances of a node turn as one box.
  gltf::Bounds drawn_bounds(std::uint32_t index, bool is_tight) {
    const gltf::Node& node = model_.nodes[index];
    const bool is_posed = is_deformed(model_, node) && imported_.version == 1;
    const gltf::Bounds mesh = is_posed ? gltf::Bounds{glm::make_vec3(player_.shape(index).bounds.min.data()),
                                                      glm::make_vec3(player_.shape(index).bounds.max.data())}
                                       : primitives_[*node.primitive].posed(
                                             player_.pose().nodes[node.owner].weights, player_.joints(node));
    if (!node.instances) return mesh.transformed(player_.model(index));
    const auto all_instances = [&](const glm::mat4& matrix) {
      gltf::Bounds bounds;
      for (const glm::mat4& instance : *node.instances)
        bounds.add(checked(mesh.transformed(matrix * instance)));
      return bounds;
    };
    if (is_tight || is_deformed(model_, node)) return all_instances(player_.model(index));
    if (!instanced_.contains(index)) instanced_[index] = all_instances(glm::mat4(1));
    return instanced_[index].transformed(player_.model(index));
  }

  [[nodiscard]] gltf::Bounds checked(const gltf::Bounds& bounds) const {
    const auto is_within = [](const glm::dvec3& point) {
      return glm::all(glm::lessThanEqual(glm::abs(point), glm::dvec3(scene_limits::MAGNITUDE)));
    };
    if (bounds.empty() || (is_within(bounds.low) && is_within(bounds.high))) return bounds;
    throw InputError(fmt::format("{}: the model's transforms carry it past the limit of {:g} from the origin",
                                 place_, scene_limits::MAGNITUDE));
  }

  const ImportedModel& imported_;
  const gltf::Model& model_;
  const std::string& place_;
  ModelPlayer player_;
  std::vector<gltf::PrimitiveBounds> primitives_;
  /// By node, in its own space.
  std::map<std::uint32_t, gltf::Bounds> instanced_;
  std::set<std::uint32_t> driven_materials_;
  ModelSweep sweep_;
};

}  // namespace

ModelSweep sweep_model(const ImportedModel& imported, const std::string& place) {
  return Sweeper(imported, place).sweep();
}

double distance_to(const gltf::Bounds& box, const glm::dvec3& point) {
  return glm::distance(point, glm::clamp(point, box.low, box.high));
}

double farthest_apart(const gltf::Bounds& one, const gltf::Bounds& other) {
  return glm::length(glm::max(one.high - other.low, other.high - one.low));
}

}  // namespace shadowbench
