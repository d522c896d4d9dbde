#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "culling/caster_list.hpp"
#include "precise/tracked_view.hpp"
#include "shadow_cache/policy.hpp"

namespace shadow_cache {

/// Views that share a reach test, as `precise` and `layered` follow them: those of a row, or a run of the
/// frame's Views. A face whose casters are not known holds no texels.
class TrackedGroup {
 public:
  /// Takes another volume, and knows the casters of none of its faces.
  void reshape(const ViewVolume& shape);
  /// Takes over a view, with all that is known of it if `keep_casters`, from a face of another group.
  void adopt(std::uint32_t face, TrackedGroup& from, std::uint32_t their_face, bool keep_casters);
  /// TrackedView::become, for one of its faces.
  void set_view(std::uint32_t face, const View& view, const std::optional<Cause>& new_key);

  /// The same for all faces of a row whose light has kept its tiles. What they hold is lost unless
  /// `can_be_shown`.
  void move_row(const ViewGroup& now, Cause cause, bool can_be_shown);

  /// Forgets the casters and outdates every window, or loses it if it cannot be shown.
  void start_over(Cause cause, bool can_be_shown);
  /// For a frame whose changes were not looked for. Finds the casters afresh, and loses every window but
  /// those that were blank and stay so. They are good for this frame alone unless `to_follow`.
  void doubt(Cause cause, const BoundsTable& bounds, bool to_follow);

  /// Brings the known casters up to date, and dirties where the changed ones were and are. `arrived` is
  /// selected from the tracker's arrivals. Returns the faces that it touched and that have dirt.
  FaceSet follow(const FrameInputs& frame, const InstanceTracker& instances, const CasterList& arrived,
                 Tactic chosen);

  /// Plans the texels that a face lacks.
  void list_lacking(std::uint32_t face, const FrameInputs& frame, const BoundsTable& bounds, Plan& plan);
  /// Says that those will be drawn, and with `dirt_too` its dirty rectangles.
  void note_drawn(std::uint32_t face, bool dirt_too) {
    TrackedView& view = views[face];
    if (view.lacks_texels()) view.hold_window();
    if (dirt_too) view.dirty.clear();
    view.blank = view.dirty.entries().empty() && has_no_casters(face);
    if (!view.dirty.entries().empty()) return;
    view.age = 0;
    waiting &= ~face_bit(face);
  }
  /// Both of those at once, for all wanted faces with work, if none holds a texel and no change has been
  /// followed. Returns those that it drew. It costs no more than culling for a pass without a cache would.
  FaceSet draw_afresh(const BoundsTable& bounds, Plan& plan);

  /// A redraw that names the face as this frame's plan must.
  [[nodiscard]] Redraw redraw_of(std::uint32_t face, const Rect& rect, Cause cause) const {
    return {light_of(face), in_row ? face : 0, rect, Operation::redraw, cause};
  }
  [[nodiscard]] std::uint32_t light_of(std::uint32_t face) const { return light + run.offsets[face]; }

  /// The faces whose casters are known.
  [[nodiscard]] FaceSet known() const { return dealt_ | undealt_; }
  /// Known casters, counting one as often as it has faces.
  [[nodiscard]] std::size_t caster_count();
  [[nodiscard]] std::size_t bytes_kept() const;

  /// This frame's Redraw::light, of the row or of the run's first view.
  std::uint32_t light = 0;
  bool in_row = true;
  FaceSet wanted = 0;
  /// The faces that have work.
  FaceSet waiting = 0;
  /// The faces that are wanted on this frame, and were not on the one before.
  FaceSet returned = 0;
  /// The faces that another group has adopted.
  FaceSet given_away = 0;
  /// How its dirt was last gathered.
  Tactic tactic = Tactic::keep;
  ViewRun run;
  ViewVolume volume;
  std::array<TrackedView, MAX_GROUP_VIEWS> views;

 private:
  [[nodiscard]] bool has_no_casters(std::uint32_t face) const {
    return (dealt_ & face_bit(face)) != 0 ? views[face].casters.empty()
                                          : (undealt_ & ~selected_.reached & face_bit(face)) != 0;
  }
  void find_casters(const BoundsTable& bounds, bool to_follow);
  void deal_selected();
  void add_arrivals(const FrameInputs& frame, const InstanceTracker& instances, const CasterList& arrived,
                    bool measured);

  /// The casters of the `undealt_` faces. The views get them only once a change reaches the light, so that a
  /// moving light costs no more than it would without a cache.
  CasterList selected_;
  std::optional<std::size_t> selected_in_faces_;
  FaceSet undealt_ = 0;
  FaceSet dealt_ = 0;
};

}  // namespace shadow_cache
