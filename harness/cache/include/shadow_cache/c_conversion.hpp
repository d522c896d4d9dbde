// Between the structs of the C interface and those of the C++ one, for a program that hosts plug-ins. They
// are copied field by field, so that either side can grow, but for those that are frozen on both. No column's
// values are copied.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "shadow_cache/material_state.hpp"
#include "shadow_cache/plan.hpp"
#include "shadow_cache/shadow_cache.h"

namespace shadow_cache {

static_assert(sizeof(View) == sizeof(shadow_cache_view) &&
              offsetof(View, tile) == offsetof(shadow_cache_view, tile) &&
              offsetof(View, wanted) == offsetof(shadow_cache_view, wanted));

/// Calls `visit(table's name, column's name, count, column of a, column of b)` for every column. Either frame
/// may be of either interface; the count is that of `a`.
template <class A, class B, class Visit>
void for_each_column(A& a, B& b, Visit visit) {
#define SHADOW_CACHE_VISIT(table, column) \
  visit(#table, #column, a.table.count, a.table.column, b.table.column)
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
  SHADOW_CACHE_VISIT(textures, generations);
  SHADOW_CACHE_VISIT(views, entries);
#undef SHADOW_CACHE_VISIT
  for_each_material_field([&](const char* name, auto member, const auto&) {
    visit("materials", name, a.materials.count, member(a.materials), member(b.materials));
  });
}

/// Copies all of a frame but its columns, from either interface to the other.
template <class From, class To>
void copy_counts(const From& from, To& to) {
  to.complete = from.complete != 0;
  to.near_plane = from.near_plane;
  to.atlas = {from.atlas.generation, from.atlas.point_rows, from.atlas.spot_rows, from.atlas.point_size,
              from.atlas.spot_size};
  to.lights.count = from.lights.count;
  to.instances.count = from.instances.count;
  to.blocks.count = from.blocks.count;
  to.meshes.count = from.meshes.count;
  to.materials.count = from.materials.count;
  to.textures.count = from.textures.count;
  to.views.count = from.views.count;
  to.budget = {from.budget.faces, from.budget.draws, from.budget.max_age};
  to.camera = std::bit_cast<decltype(to.camera)>(from.camera);
}

inline void to_c(const FrameInputs& inputs, shadow_cache_frame& frame) {
  frame.struct_size = sizeof(frame);
  copy_counts(inputs, frame);
  for_each_column(inputs, frame, [](auto, auto, auto, const auto& from, shadow_cache_column& to) {
    to = {from.address(), from.stride()};
  });
}

/// A null column stays null.
inline void from_c(const shadow_cache_frame& frame, FrameInputs& inputs) {
  copy_counts(frame, inputs);
  for_each_column(frame, inputs, [](auto, auto, auto, const shadow_cache_column& from, auto& to) {
    to = {from.data, from.stride};
  });
}

/// A redraw of either interface as the other's.
template <class To, class From>
To converted_redraw(const From& from) {
  return {from.light,
          from.face,
          {from.rect.x, from.rect.y, from.rect.width, from.rect.height},
          static_cast<decltype(To::operation)>(from.operation),
          {static_cast<decltype(To::cause.reason)>(from.cause.reason), from.cause.culprit, from.cause.field},
          from.first_caster,
          from.caster_count};
}

template <class To, class From>
To converted_late_view(const From& from) {
  return {std::bit_cast<decltype(To::drawn)>(from.drawn), from.light, from.face, from.age};
}

}  // namespace shadow_cache
