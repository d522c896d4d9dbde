#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "precise/tracked_row.hpp"

namespace shadow_cache {

/// Plans dirty rectangles through the static layer. All upkeep waits until a rectangle needs the layer, so a
/// still frame stays empty and a moving light never pays for a layer that it could not use.
class StaticLayerPlanner {
 public:
  /// A caster joins the static layer once it has not changed for this many frames.
  static constexpr std::uint32_t SETTLE_FRAMES = 4;

  void add_face(const FrameInputs& frame, const InstanceTracker& instances, std::uint32_t light,
                std::uint32_t face, const DirtyRects& dirty, TrackedRow& row, Plan& plan);

  [[nodiscard]] std::size_t bytes_kept() const { return unbaked_.capacity(); }

 private:
  std::vector<FaceSet> unbaked_;
};

}  // namespace shadow_cache
