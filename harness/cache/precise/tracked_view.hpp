#pragma once

#include <cstdint>
#include <optional>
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

  /// Becomes this view. `new_key` says why its texels no longer serve, if they do not.
  void become(const View& now, const std::optional<Cause>& new_key);
  /// The whole window must be drawn again. What it holds can be shown meanwhile.
  void outdate(Cause cause);
  /// The same, but it holds nothing that can be shown.
  void lose(const Cause& cause) {
    dirty.forget();
    static_dirty.forget();
    lack_cause = cause;
    outdated.reset();
  }
  /// What it lacked has been drawn.
  void hold_window() {
    dirty.hold(window);
    outdated.reset();
    lack_cause = {Reason::window_grew, view.light};
  }

  /// Whether some of the window has not been drawn under the view's key.
  [[nodiscard]] bool lacks_texels() const { return dirty.held() != window; }
  [[nodiscard]] bool has_work() const { return lacks_texels() || !dirty.entries().empty(); }

  /// No casters, and nothing known of the static layer.
  void clear_casters();

  /// Gives each caster the rectangle `footprint_of(slot)`, and drops those that touch no texel.
  template <class FootprintOf>
  void measure(FootprintOf footprint_of) {
    if (all_measured) return;
    for (Caster& caster : casters) {
      if (!caster.measured) caster = {footprint_of(caster.slot), caster.slot, true};
    }
    std::erase_if(casters, [](const Caster& caster) { return caster.rect.empty(); });
    all_measured = true;
  }

  /// Drops the casters that changed, dirtying where they were, and renumbers those that only changed slots.
  void drop_changed(const FrameInputs& frame, const InstanceTracker& instances, std::uint32_t caster_mask);

  [[nodiscard]] Cause cause_of(const DirtyRects::Entry& entry, const FrameInputs& frame,
                               const InstanceTracker& instances) const {
    return entry.change >= FIRST_KEPT_CAUSE ? kept_causes[entry.change - FIRST_KEPT_CAUSE]
                                            : instances.cause(frame, instances.changes()[entry.change]);
  }
  /// For dirt that will outlast the frame's changes.
  void keep_causes(const FrameInputs& frame, const InstanceTracker& instances);

  enum class Listed : std::uint8_t { unbaked, baked, all };

  /// Gives the plan's last redraw the casters that overlap `rect`. Returns whether one that it left out does
  /// too.
  bool list_casters(PackedRect rect, Listed listed, Plan& plan) const;

  std::vector<Caster> casters;
  bool all_measured = true;
  /// Whether all that the atlas holds of it was drawn with no caster.
  bool blank = false;
  /// The frames in a row on which a budget has left it out of date.
  std::uint32_t age = 0;
  PackedRect window;
  /// In the atlas. An entry's number is a position in the frame's changes, or names one of `kept_causes`.
  DirtyRects dirty;
  /// Where it is held and clean, the static layer has exactly the casters that are marked as baked.
  DirtyRects static_dirty;
  /// Why it lacks texels.
  Cause lack_cause;
  View view;
  /// The view as it was drawn, while the window is outdated and can still be shown.
  std::optional<View> outdated;

  static constexpr std::uint32_t FIRST_KEPT_CAUSE = 0 - DirtyRects::MAX_RECTS;
  std::array<Cause, DirtyRects::MAX_RECTS> kept_causes;
};

}  // namespace shadow_cache
