#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "culling/bounds_table.hpp"
#include "culling/view_volume.hpp"

namespace shadow_cache {

/// The instances whose bounds reach one light, in no particular order, as parallel arrays.
struct CasterList {
  std::vector<std::uint32_t> slots;
  std::vector<FaceSet> faces;
  /// The faces whose static layer holds the caster.
  std::vector<FaceSet> baked;

  [[nodiscard]] std::size_t size() const { return slots.size(); }
  void resize(std::size_t entries);
  void append(const CasterList& more);

  /// Becomes the entries of `bounds` that are in the light's mask and reach a face.
  void select(const BoundsTable& bounds, const ViewVolume& light);

  [[nodiscard]] FaceSet reached_faces() const;
  [[nodiscard]] std::size_t bytes_kept() const;
};

/// Adds `redraw` to the plan, with each slot whose entry in `faces` has the redraw's face and whose bounds
/// reach its rectangle. `faces` runs parallel to `slots`.
void add_redraw(Redraw redraw, const std::vector<std::uint32_t>& slots, const std::vector<FaceSet>& faces,
                const BoundsTable& bounds, const ViewVolume& light, Plan& plan);

}  // namespace shadow_cache
