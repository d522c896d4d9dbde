#include "check/map_changes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace shadowbench {
namespace {

/// How one face differs, bit for bit, between two images of one height.
FaceChange face_change(const Image<float>& before, const Image<float>& after, std::uint32_t face) {
  const std::uint32_t size = after.height;
  FaceChange change{.face = face};
  std::uint32_t left = size;
  std::uint32_t right = 0;
  for (std::uint32_t y = 0; y < size; ++y) {
    const float* old_row = &before.at(face * size, y);
    const float* new_row = &after.at(face * size, y);
    if (std::memcmp(old_row, new_row, size * sizeof(float)) == 0) continue;
    if (change.texels == 0) change.bounds.y = y;
    change.bounds.height = y + 1 - change.bounds.y;
    for (std::uint32_t x = 0; x < size; ++x) {
      if (std::bit_cast<std::uint32_t>(old_row[x]) == std::bit_cast<std::uint32_t>(new_row[x])) continue;
      ++change.texels;
      left = std::min(left, x);
      right = std::max(right, x + 1);
    }
  }
  if (change.texels > 0) change.bounds = {left, change.bounds.y, right - left, change.bounds.height};
  return change;
}

const LightMap* map_named(std::span<const LightMap> maps, const std::string& name) {
  const auto found =
      std::ranges::find(maps, name, [](const LightMap& map) -> auto& { return map.light.name; });
  return found == maps.end() ? nullptr : &*found;
}

/// For two maps of one size.
bool looks_different(const LightMap& before, const LightMap& after, std::uint32_t face) {
  const bool same_encoding =
      before.kind() == after.kind() &&
      (after.light.sun
           ? before.faces[face].cascade.wrap_x == after.faces[face].cascade.wrap_x &&
                 before.faces[face].cascade.wrap_y == after.faces[face].cascade.wrap_y
           : before.light.range == after.light.range && before.light.outer_angle == after.light.outer_angle);
  const UserDepths old_depths(before);
  const UserDepths new_depths(after);
  const std::uint32_t size = after.raw.height;
  for (std::uint32_t y = 0, left = face * size; y < size; ++y) {
    const std::uint32_t row = (y + after.faces[face].cascade.wrap_y) % size;
    if (same_encoding &&
        std::memcmp(&before.raw.at(left, row), &after.raw.at(left, row), size * sizeof(float)) == 0)
      continue;
    for (std::uint32_t x = left; x < left + size; ++x) {
      if (old_depths.at(x, y) != new_depths.at(x, y)) return true;
    }
  }
  return false;
}

LightFaces visibly_changed_faces(const LightMap* before, const LightMap& after) {
  LightFaces changed{.light = after.light.name};
  const bool comparable = before != nullptr && same_size(before->raw, after.raw);
  for (std::uint32_t face = 0; face < after.faces.size(); ++face) {
    if (after.faces[face].wanted() && (!comparable || looks_different(*before, after, face)))
      changed.faces.push_back(face_name(after.light, face));
  }
  return changed;
}

}  // namespace

std::vector<FaceChange> raw_changes(std::span<const LightMap> before, std::span<const LightMap> after,
                                    bool atlas_lost) {
  std::vector<FaceChange> changes;
  for (const LightMap& map : after) {
    const LightMap* old = atlas_lost ? nullptr : map_named(before, map.light.name);
    const shadow_cache::Rect whole{0, 0, map.raw.height, map.raw.height};
    for (std::uint32_t face = 0; face < map.faces.size(); ++face) {
      if (!map.faces[face].wanted()) continue;
      const bool kept = old != nullptr && face < old->faces.size() &&
                        old->faces[face].view.tile == map.faces[face].view.tile;
      FaceChange change = kept ? face_change(old->raw, map.raw, face)
                               : FaceChange{.face = face, .texels = whole.area(), .bounds = whole};
      change.light_id = map.light.id;
      if (change.texels > 0) changes.push_back(change);
    }
  }
  return changes;
}

std::vector<LightFaces> visible_changes(std::span<const LightMap> before, std::span<const LightMap> after) {
  std::vector<LightFaces> changes;
  for (const LightMap& map : after) {
    LightFaces changed = visibly_changed_faces(map_named(before, map.light.name), map);
    if (!changed.faces.empty()) changes.push_back(std::move(changed));
  }
  for (const LightMap& map : before) {
    if (map_named(after, map.light.name) != nullptr) continue;
    LightFaces vanished = visibly_changed_faces(nullptr, map);
    if (!vanished.faces.empty()) changes.push_back(std::move(vanished));
  }
  return changes;
}

}  // namespace shadowbench
