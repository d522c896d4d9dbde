// Between the structs of the C interface and those of the C++ one. No array is copied.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "shadow_cache/inputs.hpp"
#include "shadow_cache/plan.hpp"
#include "shadow_cache/shadow_cache.h"

namespace shadow_cache {

/// Calls `visit(name, count, column of a, column of b)` for every column. Either frame may be of either
/// interface; the count is that of `a`.
template <class A, class B, class Visit>
void for_each_column(A& a, B& b, Visit visit) {
#define SHADOW_CACHE_VISIT(table, column) \
  visit(#table "." #column, a.table.count, a.table.column, b.table.column)
  SHADOW_CACHE_VISIT(lights, ids);
  SHADOW_CACHE_VISIT(lights, kinds);
  SHADOW_CACHE_VISIT(lights, rows);
  SHADOW_CACHE_VISIT(lights, positions);
  SHADOW_CACHE_VISIT(lights, ranges);
  SHADOW_CACHE_VISIT(lights, directions);
  SHADOW_CACHE_VISIT(lights, outer_angles);
  SHADOW_CACHE_VISIT(lights, caster_masks);
  SHADOW_CACHE_VISIT(instances, models);
  SHADOW_CACHE_VISIT(instances, meshes);
  SHADOW_CACHE_VISIT(instances, materials);
  SHADOW_CACHE_VISIT(instances, ids);
  SHADOW_CACHE_VISIT(instances, layers);
  SHADOW_CACHE_VISIT(blocks, ids);
  SHADOW_CACHE_VISIT(blocks, generations);
  SHADOW_CACHE_VISIT(blocks, first_slots);
  SHADOW_CACHE_VISIT(blocks, sizes);
  SHADOW_CACHE_VISIT(meshes, bounds);
  SHADOW_CACHE_VISIT(meshes, generations);
  SHADOW_CACHE_VISIT(meshes, uv_generations);
  SHADOW_CACHE_VISIT(materials, albedo);
  SHADOW_CACHE_VISIT(materials, features);
  SHADOW_CACHE_VISIT(materials, albedo_tex);
  SHADOW_CACHE_VISIT(materials, alpha_mode);
  SHADOW_CACHE_VISIT(materials, alpha_cutoff);
  SHADOW_CACHE_VISIT(materials, uv_rotation);
  SHADOW_CACHE_VISIT(materials, uv_offset);
  SHADOW_CACHE_VISIT(materials, uv_scale);
  SHADOW_CACHE_VISIT(textures, generations);
#undef SHADOW_CACHE_VISIT
}

/// Copies all but the columns.
template <class From, class To>
void copy_counts(const From& from, To& to) {
  to.complete = from.complete != 0;
  to.near_plane = from.near_plane;
  to.atlas = std::bit_cast<decltype(to.atlas)>(from.atlas);
  to.lights.count = from.lights.count;
  to.instances.count = from.instances.count;
  to.blocks.count = from.blocks.count;
  to.meshes.count = from.meshes.count;
  to.materials.count = from.materials.count;
  to.textures.count = from.textures.count;
}

inline void to_c(const FrameInputs& inputs, shadow_cache_frame& frame) {
  frame.struct_size = sizeof(frame);
  copy_counts(inputs, frame);
  for_each_column(inputs, frame, [](const char*, std::uint32_t, const auto& from, shadow_cache_column& to) {
    to = {from.address(), from.stride()};
  });
}

inline void from_c(const shadow_cache_frame& frame, FrameInputs& inputs) {
  copy_counts(frame, inputs);
  for_each_column(frame, inputs, [](const char*, std::uint32_t, const shadow_cache_column& from, auto& to) {
    to = {from.data, from.stride};
  });
}

// Plans cross the interface as they lie in memory.
static_assert(std::is_trivially_copyable_v<Redraw> && sizeof(Redraw) == sizeof(shadow_cache_redraw));
static_assert(offsetof(Redraw, rect) == offsetof(shadow_cache_redraw, rect));
static_assert(offsetof(Redraw, operation) == offsetof(shadow_cache_redraw, operation));
static_assert(offsetof(Redraw, cause) == offsetof(shadow_cache_redraw, cause));
static_assert(offsetof(Redraw, first_caster) == offsetof(shadow_cache_redraw, first_caster));

}  // namespace shadow_cache
