#pragma once

#include <cstdint>
#include <vector>

#include "precise/dirty_rects.hpp"
#include "precise/instance_tracker.hpp"

namespace shadow_cache {

/// One face as `precise` and `layered` follow it: its casters, each with the rectangle that it can touch. The
/// same rectangle says what a caster dirties when it changes, and which redraws must draw it.
struct TrackedView {
  struct Caster {
    /// The whole face, until it is measured. That waits until the face is redrawn in part, so a moving light
    /// never pays for it.
    PackedRect rect;
    std::uint32_t slot = 0;
    bool measured = false;
    /// Whether the static layer holds it.
    bool baked = false;
  };

  /// No casters, and nothing known of the static layer.
  void clear(PackedRect whole);

  /// Gives each caster its rectangle as of the previous frame, and drops those that touch no texel.
  void measure(const InstanceTracker& instances, const ViewVolume& light, std::uint32_t face);

  /// Drops the casters that changed, dirtying where they were, and renumbers those that only changed slots.
  void drop_changed(const FrameInputs& frame, const InstanceTracker& instances, std::uint32_t caster_mask,
                    DirtyRects& dirty);

  enum class Listed : std::uint8_t { unbaked, baked, all };

  /// Gives the plan's last redraw the casters that overlap `rect`. Returns whether one that it left out does
  /// too.
  bool list_casters(PackedRect rect, Listed listed, Plan& plan) const;

  std::vector<Caster> casters;
  bool all_measured = true;
  /// Outside these, the static layer holds exactly the casters that are marked as baked.
  DirtyRects static_dirty;
};

}  // namespace shadow_cache
