#include "check/faults/input_edits.hpp"

#include <numeric>
#include <utility>

#include "scene/material_columns.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using shadow_cache::ShadowMaterial;

struct ShownLight {
  std::uint32_t id = 0;
  shadow_cache::Vec3 position{};
  float range = 0;
  shadow_cache::Vec3 direction{};
  float cone = 0;

  float& number(KeyValue value) {
    const auto index = static_cast<std::size_t>(value);
    if (value == KeyValue::range) return range;
    if (value == KeyValue::cone) return cone;
    return value < KeyValue::range ? position.at(index - static_cast<std::size_t>(KeyValue::x))
                                   : direction.at(index - static_cast<std::size_t>(KeyValue::direction_x));
  }
};

struct ShownInstance {
  shadow_cache::Matrix model{};
  std::uint32_t mesh = 0;
  std::uint32_t material = 0;
  std::uint32_t id = 0;
  std::uint32_t layers = 0;
};

/// By id, which is also the order of their slots.
using ShownInstances = std::map<std::uint32_t, ShownInstance>;

/// Shows the instances that `choose` leaves in a table that lasts, given that and the frame's own.
InputEdit other_instances(void (*choose)(ShownInstances& kept, const ShownInstances& live, bool first)) {
  return [choose, kept = ShownInstances(), shown = std::vector<ShownInstance>(),
          first = true](FrameInputs& frame) mutable {
    if (!frame.complete) return;
    shadow_cache::Instances& instances = frame.instances;
    ShownInstances live;
    for (std::uint32_t slot = 0; slot < instances.count; ++slot) {
      live[instances.ids[slot]] = {instances.models[slot], instances.meshes[slot], instances.materials[slot],
                                   instances.ids[slot], instances.layers[slot]};
    }
    choose(kept, live, std::exchange(first, false));
    shown.clear();
    for (const auto& [id, instance] : kept) shown.push_back(instance);
    hide_blocks(frame);
    instances = {.count = static_cast<std::uint32_t>(shown.size()),
                 .models = {shown, &ShownInstance::model},
                 .meshes = {shown, &ShownInstance::mesh},
                 .materials = {shown, &ShownInstance::material},
                 .ids = {shown, &ShownInstance::id},
                 .layers = {shown, &ShownInstance::layers}};
  };
}

}  // namespace

InputEdit all_of(std::vector<InputEdit> edits) {
  return [each = std::move(edits)](FrameInputs& frame) {
    for (const InputEdit& edit : each) edit(frame);
  };
}

InputEdit hidden_key_value(shadow_cache::LightKind kind, KeyValue value) {
  return [=, first = std::map<std::uint32_t, float>(),
          shown = std::vector<ShownLight>()](FrameInputs& frame) mutable {
    constexpr std::uint32_t ROW_IDS = 1U << 31U;
    shadow_cache::Lights& lights = frame.lights;
    shown.clear();
    for (std::uint32_t i = 0; i < lights.count; ++i) {
      shown.push_back({lights.ids[i], lights.positions[i], lights.ranges[i], lights.directions[i],
                       lights.outer_angles[i]});
      ShownLight& light = shown.back();
      if (lights.kinds[i] != kind) continue;
      if (value != KeyValue::owner) {
        light.number(value) = first.try_emplace(light.id, light.number(value)).first->second;
      } else if (frame.owns_row(i)) {
        light.id = ROW_IDS + lights.rows[i];
      }
    }
    lights.ids = {shown, &ShownLight::id};
    lights.positions = {shown, &ShownLight::position};
    lights.ranges = {shown, &ShownLight::range};
    lights.directions = {shown, &ShownLight::direction};
    lights.outer_angles = {shown, &ShownLight::cone};
  };
}

InputEdit hidden_materials() {
  std::vector<InputEdit> columns;
  shadow_cache::for_each_material_field(
      [&](const char*, auto member, auto) { columns.push_back(hidden(&FrameInputs::materials, member)); });
  return all_of(std::move(columns));
}

InputEdit hidden_albedo_color() {
  return [shown = std::vector<shadow_cache::Vec4>()](FrameInputs& frame) mutable {
    shown.clear();
    for (std::uint32_t i = 0; i < frame.materials.count; ++i) {
      shown.push_back({1, 1, 1, frame.materials.albedo[i][3]});
    }
    frame.materials.albedo = shown;
  };
}

InputEdit kept_material_table() {
  return [kept = std::vector<ShadowMaterial>()](FrameInputs& frame) mutable {
    if (kept.size() != frame.materials.count) shadow_cache::shadow_material_state(frame.materials, kept);
    frame.materials = material_columns<ShadowMaterial>(kept);
  };
}

InputEdit hidden_removals() {
  return other_instances([](ShownInstances& kept, const ShownInstances& live, bool /*first*/) {
    for (const auto& [id, instance] : live) kept[id] = instance;
  });
}

InputEdit hidden_additions() {
  return other_instances([](ShownInstances& kept, const ShownInstances& live, bool first) {
    const ShownInstances before = std::exchange(kept, live);
    if (!first) std::erase_if(kept, [&before](const auto& entry) { return !before.contains(entry.first); });
  });
}

InputEdit trusted_anonymous_blocks() {
  struct Vouched {
    std::uint32_t id;
    std::uint32_t generation;
  };
  return [shown = std::vector<Vouched>()](FrameInputs& frame) mutable {
    shadow_cache::Blocks& blocks = frame.blocks;
    shown.clear();
    for (std::uint32_t i = 0; i < blocks.count; ++i) {
      const bool anonymous = blocks.ids[i] == shadow_cache::ANONYMOUS_BLOCK;
      shown.push_back(anonymous ? Vouched{~i, 0} : Vouched{blocks.ids[i], blocks.generations[i]});
    }
    blocks.ids = {shown, &Vouched::id};
    blocks.generations = {shown, &Vouched::generation};
  };
}

InputEdit shared_pixel_generation() {
  return [sum = std::uint32_t{0}](FrameInputs& frame) mutable {
    sum = 0;
    for (std::uint32_t i = 0; i < frame.textures.count; ++i) sum += frame.textures.generations[i];
    frame.textures.generations = {&sum, 0};
  };
}

InputEdit slots_as_ids() {
  return [slots = std::vector<std::uint32_t>()](FrameInputs& frame) mutable {
    slots.resize(frame.instances.count);
    std::iota(slots.begin(), slots.end(), 0);
    frame.instances.ids = slots;
  };
}

}  // namespace shadowbench
