#include "test_caches/scene.hpp"

#include <cstring>

namespace test_caches {
namespace {

/// Reads one entry's values, each as the type that it is assigned to.
struct ColumnValue {
  shadow_cache_column column;
  std::uint32_t index;

  template <class T>
  operator T() const {
    T value;
    std::memcpy(&value, shadow_cache_at(column, index), sizeof(value));
    return value;
  }
};

std::vector<Light> copy_lights(const shadow_cache_frame& frame) {
  const shadow_cache_lights& table = frame.lights;
  std::vector<Light> lights;
  for (std::uint32_t index = 0; index < table.count; ++index) {
    const auto at = [index](shadow_cache_column column) { return ColumnValue{column, index}; };
    const std::int32_t row = at(table.rows);
    const std::uint32_t kind = at(table.kinds);
    if (row == SHADOW_CACHE_NO_ROW) continue;
    const bool spot = kind == SHADOW_CACHE_SPOT;
    lights.push_back({.index = index,
                      .id = at(table.ids),
                      .spot = spot,
                      .row = static_cast<std::uint32_t>(row),
                      .size = spot ? frame.atlas.spot_size : frame.atlas.point_size,
                      .view = {at(table.positions), at(table.ranges), at(table.directions),
                               at(table.outer_angles), at(table.caster_masks)}});
  }
  return lights;
}

Shape copy_shape(const shadow_cache_meshes& meshes, std::uint32_t mesh) {
  const std::array<Floats, 2> bounds = ColumnValue{meshes.bounds, mesh};
  return {mesh, ColumnValue{meshes.generations, mesh}, bounds[0], bounds[1]};
}

Cutout copy_cutout(const shadow_cache_frame& frame, std::uint32_t material, std::uint32_t mesh) {
  const shadow_cache_materials& table = frame.materials;
  const auto at = [material](shadow_cache_column column) { return ColumnValue{column, material}; };
  if (const std::uint32_t mode = at(table.alpha_mode); mode != SHADOW_CACHE_MASK) return {};
  const std::array<float, 4> albedo = at(table.albedo);
  Cutout cutout{.tested = 1,
                .features = at(table.features),
                .texture = at(table.albedo_tex),
                .uv_generation = ColumnValue{frame.meshes.uv_generations, mesh},
                .alpha = albedo[3],
                .cutoff = at(table.alpha_cutoff),
                .uv_rotation = at(table.uv_rotation),
                .uv_offset = at(table.uv_offset),
                .uv_scale = at(table.uv_scale)};
  if (cutout.texture != SHADOW_CACHE_NO_TEXTURE)
    cutout.pixel_generation =
        ColumnValue{frame.textures.generations, static_cast<std::uint32_t>(cutout.texture)};
  return cutout;
}

}  // namespace

Scene copy_scene(const shadow_cache_frame& frame) {
  Scene scene{.complete = frame.complete != 0,
              .atlas = frame.atlas,
              .lights = copy_lights(frame),
              .light_count = frame.lights.count};
  for (std::uint32_t index = 0; index < frame.views.count; ++index) {
    const shadow_cache_view view = ColumnValue{frame.views.entries, index};
    scene.views.push_back(view);
  }
  const shadow_cache_instances& table = frame.instances;
  scene.casters.reserve(table.count);
  for (std::uint32_t slot = 0; slot < table.count; ++slot) {
    const auto at = [slot](shadow_cache_column column) { return ColumnValue{column, slot}; };
    scene.casters.push_back({.slot = slot,
                             .id = at(table.ids),
                             .material = at(table.materials),
                             .layers = at(table.layers),
                             .model = at(table.models),
                             .shape = copy_shape(frame.meshes, at(table.meshes)),
                             .cutout = copy_cutout(frame, at(table.materials), at(table.meshes))});
  }
  for (std::uint32_t index = 0; index < frame.blocks.count; ++index) {
    const auto at = [index](shadow_cache_column column) { return ColumnValue{column, index}; };
    const std::uint32_t first = at(frame.blocks.first_slots);
    const std::uint32_t size = at(frame.blocks.sizes);
    for (std::uint32_t slot = first; slot < first + size; ++slot) {
      scene.casters[slot].block = {static_cast<std::int32_t>(index), at(frame.blocks.ids),
                                   at(frame.blocks.generations)};
    }
  }
  return scene;
}

}  // namespace test_caches
