#include "c_interface/frame_reader.hpp"

#include <algorithm>
#include <cmath>

#include "c_interface/struct_sizes.hpp"
#include "shadow_cache/c_conversion.hpp"
#include "shadow_cache/views.hpp"

namespace shadow_cache {
namespace {

template <class T>
void require(const char* name, std::uint32_t count, const Column<T>& column) {
  if (count > 0 && column.address() == nullptr) throw Refusal{.message = std::string(name) + " is null"};
}

template <class T>
void default_to(const void* first, std::size_t stride, Column<T>& column) {
  if (column.address() == nullptr) column = {first, stride};
}

void refuse_null_columns(const FrameInputs& frame) {
  require("lights.positions", frame.lights.count, frame.lights.positions);
  require("lights.ranges", frame.lights.count, frame.lights.ranges);
  require("instances.models", frame.instances.count, frame.instances.models);
  require("meshes.bounds", frame.meshes.count, frame.meshes.bounds);
  require("blocks.ids", frame.blocks.count, frame.blocks.ids);
  require("blocks.generations", frame.blocks.count, frame.blocks.generations);
  require("blocks.first_slots", frame.blocks.count, frame.blocks.first_slots);
  require("blocks.sizes", frame.blocks.count, frame.blocks.sizes);
  require("views.entries", frame.views.count, frame.views.entries);
}

void refuse_broken_blocks(const FrameInputs& frame) {
  std::uint64_t end = 0;
  for (std::uint32_t block = 0; block < frame.blocks.count; ++block) {
    const std::uint64_t first = frame.blocks.first_slots[block];
    if (first < end) refuse("block", block, "starts before the previous ends");
    end = first + frame.blocks.sizes[block];
    if (end > frame.instances.count) refuse("block", block, "ends past the last instance");
  }
}

}  // namespace

const FrameInputs& FrameReader::read(const shadow_cache_frame* frame) {
  if (frame == nullptr) throw Refusal{.message = "the frame is null"};
  if (frame->struct_size < FIRST_FRAME_SIZE) {
    throw Refusal{SHADOW_CACHE_WRONG_SIZE, "the frame's struct_size is not sizeof(shadow_cache_frame)"};
  }
  // An input that this version would ignore could leave a shadow stale.
  if (uses_newer_fields<shadow_cache_frame>(frame, frame->struct_size)) {
    throw Refusal{SHADOW_CACHE_WRONG_SIZE, "the frame uses fields that are newer than this library"};
  }
  from_c(zero_filled<shadow_cache_frame>(frame, frame->struct_size), inputs_);
  refuse_null_columns(inputs_);
  fill_null_columns();
  const bool only_views = inputs_.lights.count == 0 && inputs_.near_plane == 0 &&
                          inputs_.atlas.point_rows == 0 && inputs_.atlas.spot_rows == 0;
  if (!only_views && (!std::isfinite(inputs_.near_plane) || inputs_.near_plane <= 0)) {
    throw Refusal{.message = "near_plane is not above 0"};
  }
  refuse_broken_lights();
  refuse_broken_blocks(inputs_);
  if (inputs_.views.count > 0) view_checker_.refuse_broken(inputs_);
  if (const Budget& budget = inputs_.budget; budget.max_age == 0 && (budget.faces > 0 || budget.draws > 0))
    throw Refusal{.message = "the budget has a limit, and its max_age of 0 lets nothing be put off"};
  return inputs_;
}

void FrameReader::fill_null_columns() {
  static constexpr std::uint32_t ZERO = 0;
  static constexpr std::uint32_t ALL_BITS = ~0U;
  Lights& lights = inputs_.lights;
  Instances& instances = inputs_.instances;

  const std::uint32_t numbered =
      std::max(lights.count, instances.ids.address() == nullptr ? instances.count : 0);
  while (positions_.size() < numbered) positions_.push_back(static_cast<std::uint32_t>(positions_.size()));
  default_to(positions_.data(), sizeof(std::uint32_t), lights.ids);
  default_to(positions_.data(), sizeof(std::uint32_t), lights.rows);
  default_to(positions_.data(), sizeof(std::uint32_t), instances.ids);

  if (instances.materials.address() == nullptr && inputs_.materials.count == 0)
    inputs_.materials = {.count = 1};
  for_each_material_field([this](const char*, auto member, const auto& fallback) {
    member(default_material_) = fallback;
    default_to(&member(default_material_), 0, member(inputs_.materials));
  });

  default_to(&ZERO, 0, lights.kinds);
  for (auto* column : {&instances.meshes, &instances.materials, &inputs_.meshes.generations,
                       &inputs_.meshes.uv_generations, &inputs_.textures.generations}) {
    default_to(&ZERO, 0, *column);
  }
  for (auto* column : {&lights.caster_masks, &instances.layers}) default_to(&ALL_BITS, 0, *column);
}

void FrameReader::refuse_broken_lights() {
  const Lights& lights = inputs_.lights;
  for (std::uint32_t light = 0; light < lights.count; ++light) {
    if (lights.kinds[light] > LightKind::spot) refuse("light", light, "is neither a point nor a spot");
    if (lights.kinds[light] != LightKind::spot) continue;
    require("lights.directions", lights.count, lights.directions);
    require("lights.outer_angles", lights.count, lights.outer_angles);
  }

  row_owners_.clear();
  for_each_view_group(inputs_, [this](std::uint32_t light, const ViewGroup& group) {
    if (group.size == 0) refuse("light", light, "has a row in an atlas whose face size is 0");
    row_owners_.push_back({group.atlas, static_cast<std::uint32_t>(group.row), light});
  });
  std::ranges::sort(row_owners_);
  const auto shared = std::ranges::adjacent_find(
      row_owners_, [](const auto& a, const auto& b) { return a[0] == b[0] && a[1] == b[1]; });
  if (shared == row_owners_.end()) return;
  refuse("lights", shared[0][2],
         "and " + std::to_string(shared[1][2]) + " share row " + std::to_string(shared[0][1]));
}

}  // namespace shadow_cache
