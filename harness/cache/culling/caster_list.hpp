#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "culling/bounds_table.hpp"
#include "culling/view_volume.hpp"

namespace shadow_cache {

/// The entries of a table whose bounds reach one light, in order, as parallel arrays.
struct CasterList {
  std::vector<std::uint32_t> entries;
  std::vector<FaceSet> faces;
  /// The faces that any of them reaches.
  FaceSet reached = 0;

  /// Becomes the entries of `bounds` that are in the light's mask and reach a face.
  void select(const BoundsTable& bounds, const ViewVolume& light);

  /// Adds `redraw` to the plan, with each of these entries that reaches its rectangle on this face of the
  /// volume. `bounds` is the table that they were selected from, which has one entry per slot.
  void add_redraw(Redraw redraw, std::uint32_t face, const BoundsTable& bounds, const ViewVolume& light,
                  Plan& plan) const;

  /// Each entry as often as it has faces.
  [[nodiscard]] std::size_t face_count() const;
  [[nodiscard]] std::size_t bytes_kept() const;
};

/// The faces that any entry in the light's mask reaches.
FaceSet reached_faces(const BoundsTable& bounds, const ViewVolume& light);

}  // namespace shadow_cache
