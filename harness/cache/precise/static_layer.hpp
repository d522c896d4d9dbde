#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "precise/tracked_view.hpp"

namespace shadow_cache {

/// Plans dirty rectangles through the static layer. All upkeep waits until a rectangle needs the layer, so a
/// still frame stays empty and a moving light never pays for a layer that it could not use.
class StaticLayerPlanner {
 public:
  /// A caster joins the static layer once it has not changed for this many frames.
  static constexpr std::uint32_t SETTLE_FRAMES = 4;
  /// One that starts again after a pause waits twice that pause the next time, since each start costs a
  /// redraw of the layer. A pause longer than this is taken for a real stop.
  static constexpr std::uint32_t LONGEST_PAUSE = 128;

  /// Takes every instance to have been still for long.
  void restart(std::uint32_t instance_count);
  /// Once a frame, after the tracker has found its changes.
  void follow(std::span<const Change> changes, std::uint32_t instance_count);

  /// Marks the casters that have settled as baked. Call it before a face's first `restore`.
  void bake_settled(TrackedView& view) const;
  /// Completes the plan's last redraw, which is of this rectangle, and adds what the layer needs before it.
  void restore(PackedRect rect, TrackedView& view, Plan& plan);
  /// The plan's redraws from this one on have been taken back.
  void take_back(std::size_t first_redraw);
  void finish(Plan& plan);

  [[nodiscard]] std::size_t bytes_kept() const { return heap_bytes(rests_, changed_rests_, either_way_); }

 private:
  struct Rest {
    /// The frame of the latest change.
    std::uint32_t since = 0;
    std::uint32_t frames_to_settle = SETTLE_FRAMES;
  };

  std::uint32_t frame_number_ = 0;
  /// By slot.
  std::vector<Rest> rests_;
  /// By change, since slots may trade places.
  std::vector<Rest> changed_rests_;

  static constexpr std::size_t NO_COPY = ~std::size_t{0};
  /// This frame's first redraw that needs the layer, and those for which a copy would do just what a clear
  /// does.
  std::size_t first_copy_ = NO_COPY;
  std::vector<std::size_t> either_way_;
};

}  // namespace shadow_cache
