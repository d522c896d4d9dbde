#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

/// Holds a C caller's views to their contract. It sorts them only on a frame whose tiles changed or overlap.
class ViewChecker {
 public:
  /// Throws a Refusal.
  void refuse_broken(const FrameInputs& frame);

 private:
  /// Texels of one layer, counted from its corner.
  struct Area {
    std::uint32_t atlas = 0;
    std::uint32_t layer = 0;
    Rect rect;
    /// As Redraw::light. It is not compared.
    std::uint32_t owner = 0;

    bool operator==(const Area& other) const {
      return atlas == other.atlas && layer == other.layer && rect == other.rect;
    }
  };

  /// Sorts `areas_`, and returns the first two that share a texel, or nulls.
  std::array<const Area*, 2> first_overlap();
  void list_areas(const FrameInputs& frame, bool windows);

  std::vector<Area> areas_;
  /// The latest tiles of which no two overlapped.
  std::vector<Area> separate_tiles_;
};

}  // namespace shadow_cache
