#include "shadow_cache/scene_geometry.hpp"

#include <algorithm>
#include <bit>

#include "block_scan.hpp"
#include "column_scan.hpp"
#include "shadow_cache/views.hpp"

namespace shadow_cache {
namespace {

bool all_finite(std::span<const Matrix> models) {
  constexpr std::uint32_t EXPONENT = 0x7f800000;
  std::uint32_t non_finite = 0;
  for (const Matrix& model : models) {
    for (const float value : model)
      non_finite |= (std::bit_cast<std::uint32_t>(value) & EXPONENT) == EXPONENT ? 1U : 0U;
  }
  return non_finite == 0;
}

bool names_unlisted_texture(const ShadowMaterial& material, const SceneTables& tables) {
  return is_cutout(material.alpha_mode) && material.albedo_tex >= std::int64_t{tables.texture_count};
}

/// The id of an instance that makes the frame's state unknown, if one does.
std::optional<std::uint32_t> unknown_instance(const SceneTables& tables, const Instances& instances) {
  for (const BlockState& block : tables.blocks) {
    const auto [begin, end] = block_slots(block, 0, instances.count);
    if (block.id == ANONYMOUS_BLOCK && begin < end) return instances.ids[begin];
  }
  for (std::uint32_t slot = 0; slot < instances.count; ++slot) {
    const std::uint32_t material = instances.materials[slot];
    if (!all_finite(std::array<Matrix, 1>{instances.models[slot]}) ||
        instances.meshes[slot] >= tables.meshes.size() || material >= tables.materials.size() ||
        names_unlisted_texture(tables.materials[material], tables)) {
      return instances.ids[slot];
    }
  }
  return std::nullopt;
}

Instances instances_of(const SceneGeometry& kept) {
  return {static_cast<std::uint32_t>(kept.models.size()),
          kept.models,
          kept.meshes,
          kept.materials,
          kept.ids,
          kept.layers};
}

bool all_below(const std::vector<std::uint32_t>& indices, std::uint32_t count) {
  std::uint32_t outside = 0;
  for (const std::uint32_t index : indices) outside |= index >= count ? 1U : 0U;
  return outside == 0;
}

/// Where two tables first differ, counting an entry that only one of them has.
template <class Entry>
std::optional<std::uint32_t> first_mismatch(const std::vector<Entry>& a, const std::vector<Entry>& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  if (in_a == a.end() && in_b == b.end()) return std::nullopt;
  return static_cast<std::uint32_t>(in_a - a.begin());
}

std::optional<Cause> table_difference(const SceneTables& before, const SceneTables& after) {
  if (const auto index = first_mismatch(before.materials, after.materials)) {
    const bool in_both = *index < std::min(before.materials.size(), after.materials.size());
    const auto column =
        in_both ? first_different_column(before.materials[*index], after.materials[*index]) : 0;
    return Cause{Reason::material_field, *index, column.value_or(0)};
  }
  if (const auto index = first_mismatch(before.pixels, after.pixels)) {
    return Cause{Reason::texture_pixels, static_cast<std::uint32_t>(after.materials[*index].albedo_tex)};
  }
  if (const auto index = first_mismatch(before.meshes, after.meshes)) {
    return Cause{Reason::vertices_rewritten, *index};
  }
  if (const auto index = first_mismatch(before.blocks, after.blocks)) {
    return Cause{Reason::block_rewritten, (*index < after.blocks.size() ? after : before).blocks[*index].id};
  }
  return std::nullopt;
}

/// Where an atlas's rows start among those of all atlases. With ATLAS_COUNT, how many there are.
std::size_t first_row(const AtlasLayout& layout, std::uint32_t atlas) {
  std::size_t rows = 0;
  for (std::uint32_t earlier = 0; earlier < atlas; ++earlier) rows += atlas_shape(layout, earlier).rows;
  return rows;
}

/// A row with a new owner is left to its key.
std::optional<Cause> mask_difference(const SceneTables& before, const SceneTables& after) {
  for (std::uint32_t atlas = 0; atlas < ATLAS_COUNT; ++atlas) {
    const std::uint32_t rows =
        std::min(atlas_shape(before.atlas, atlas).rows, atlas_shape(after.atlas, atlas).rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
      const SceneTables::RowMask& was = before.masks[first_row(before.atlas, atlas) + row];
      const SceneTables::RowMask& now = after.masks[first_row(after.atlas, atlas) + row];
      if (now.owner && was.owner == now.owner && was.caster_mask != now.caster_mask) {
        return Cause{Reason::caster_mask_changed, *now.owner};
      }
    }
  }
  return std::nullopt;
}

Cause count_difference(const std::vector<std::uint32_t>& ids, const Instances& instances) {
  const std::uint32_t shared = std::min(static_cast<std::uint32_t>(ids.size()), instances.count);
  const std::uint32_t slot = first_difference(instances.ids, ids, 0, shared);
  if (instances.count > shared) return {Reason::instance_added, instances.ids[slot]};
  return {Reason::instance_removed, ids[slot]};
}

/// The first slot outside every block whose matrix differs, or the instance count.
std::uint32_t first_moved(const SceneGeometry& before, const Instances& instances) {
  std::uint32_t from = 0;
  for (const BlockState& block : before.tables.blocks) {
    const auto [begin, end] = block_slots(block, from, instances.count);
    const std::uint32_t slot = first_difference(instances.models, before.models, from, begin);
    if (slot < begin) return slot;
    from = end;
  }
  return first_difference(instances.models, before.models, from, instances.count);
}

}  // namespace

std::optional<Cause> SceneGeometry::difference(const SceneTables& later, const Instances& instances) const {
  if (!tables.atlas.keeps_contents_in(later.atlas) || tables.near_plane != later.near_plane) {
    return Cause{Reason::atlas_resized};
  }
  if (!tables.known || !later.known || !finite) {
    const auto id =
        later.known ? unknown_instance(tables, instances_of(*this)) : unknown_instance(later, instances);
    return id ? unknown_state_of(Unknown::instance, *id) : Cause{Reason::unknown_state};
  }
  const std::uint32_t count = instances.count;
  if (count != models.size()) return count_difference(ids, instances);
  if (const auto cause = table_difference(tables, later)) return cause;
  if (const auto cause = mask_difference(tables, later)) return cause;

  const auto cause = [&](Reason reason, std::uint32_t slot) { return Cause{reason, instances.ids[slot]}; };
  if (const auto slot = first_moved(*this, instances); slot < count)
    return cause(Reason::instance_moved, slot);
  if (const auto slot = first_difference(instances.meshes, meshes, 0, count); slot < count) {
    return cause(Reason::mesh_swapped, slot);
  }
  if (const auto slot = first_difference(instances.materials, materials, 0, count); slot < count) {
    return cause(Reason::material_swapped, slot);
  }
  if (const auto slot = first_difference(instances.layers, layers, 0, count); slot < count) {
    return cause(Reason::layers_changed, slot);
  }
  return std::nullopt;
}

bool SceneGeometry::matches(const SceneGeometry& other) const {
  return other.finite && !difference(other.tables, instances_of(other));
}

void scene_tables(const FrameInputs& frame, SceneTables& tables) {
  tables.atlas = frame.atlas;
  tables.near_plane = frame.near_plane;
  shadow_material_state(frame.materials, tables.materials);
  albedo_pixel_state(frame.materials, frame.textures, tables.pixels);

  tables.meshes.resize(frame.meshes.count);
  for (std::uint32_t mesh = 0; mesh < frame.meshes.count; ++mesh) {
    tables.meshes[mesh] = {frame.meshes.generations[mesh], frame.meshes.uv_generations[mesh]};
  }
  tables.blocks.resize(frame.blocks.count);
  for (std::uint32_t block = 0; block < frame.blocks.count; ++block) {
    tables.blocks[block] = block_state(frame.blocks, block);
  }
  tables.masks.assign(first_row(frame.atlas, ATLAS_COUNT), {});
  for_each_view_group(frame, [&](std::uint32_t, const ViewGroup& group) {
    tables.masks[first_row(frame.atlas, group.atlas) + group.row] = {group.id, group.caster_mask};
  });

  const auto anonymous = [](const BlockState& block) { return block.id == ANONYMOUS_BLOCK; };
  tables.texture_count = frame.textures.count;
  const auto unlisted_texture = [&](const ShadowMaterial& material) {
    return names_unlisted_texture(material, tables);
  };
  tables.known = frame.complete && std::ranges::none_of(tables.blocks, anonymous) &&
                 std::ranges::none_of(tables.materials, unlisted_texture);
}

void instance_geometry(const FrameInputs& frame, SceneGeometry& geometry) {
  const Instances& instances = frame.instances;
  scene_tables(frame, geometry.tables);
  copy_column(instances.models, instances.count, geometry.models);
  copy_column(instances.meshes, instances.count, geometry.meshes);
  copy_column(instances.materials, instances.count, geometry.materials);
  copy_column(instances.layers, instances.count, geometry.layers);
  copy_column(instances.ids, instances.count, geometry.ids);
  geometry.finite = all_finite(geometry.models);
  geometry.tables.known = geometry.tables.known && all_below(geometry.meshes, frame.meshes.count) &&
                          all_below(geometry.materials, frame.materials.count);
}

SceneGeometry instance_geometry(const FrameInputs& frame) {
  SceneGeometry geometry;
  instance_geometry(frame, geometry);
  return geometry;
}

}  // namespace shadow_cache
