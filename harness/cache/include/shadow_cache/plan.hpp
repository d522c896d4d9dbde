// What a policy answers: the rectangles to draw again, and why.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "shadow_cache/view.hpp"

namespace shadow_cache {

/// Each comment names what Cause::culprit holds. New reasons go last: the values are part of the C interface.
enum class Reason : std::uint32_t {
  uncached,             ///< Nothing.
  first_frame,          ///< Nothing.
  atlas_resized,        ///< Nothing.
  row_changed_owner,    ///< The light's id.
  light_moved,          ///< The light's id. Its position, range, direction or cone changed.
  caster_mask_changed,  ///< The light's id.
  instance_moved,       ///< The instance's id.
  instance_added,       ///< The instance's id.
  instance_removed,     ///< The instance's id.
  mesh_swapped,         ///< The instance's id.
  material_swapped,     ///< The instance's id.
  layers_changed,       ///< The instance's id.
  vertices_rewritten,   ///< The mesh's index.
  material_field,       ///< The material's index. Cause::field indexes SHADOW_MATERIAL_COLUMNS.
  texture_pixels,       ///< The texture's slot.
  block_rewritten,      ///< The block's id.
  static_layer,         ///< Nothing. The static layer is catching up with casters that stopped or started.
  unknown_state,        ///< What Cause::field says: one of Unknown.
  many_changes,         ///< Nothing. So much is moving that the policy has stopped comparing.
  view_added,           ///< The light's id. The previous frame had no such view.
  tile_changed,         ///< The light's id. The view's tile has another place or size.
  view_generation,      ///< The light's id. The view's generation changed.
  window_grew,          ///< The light's id. The rectangle came into the view's window.
};

/// Whose id the culprit of Reason::unknown_state is.
enum class Unknown : std::uint32_t { nobody, instance, light };

/// The reason in words, such as "instance moved".
std::string_view reason_name(Reason reason);

struct Cause {
  Reason reason = Reason::unknown_state;
  std::uint32_t culprit = 0;
  std::uint32_t field = 0;

  bool operator==(const Cause&) const = default;
};

constexpr Cause unknown_state_of(Unknown whose, std::uint32_t id) {
  return {Reason::unknown_state, id, static_cast<std::uint32_t>(whose)};
}

enum class Operation : std::uint32_t {
  /// Clear the rectangle in the atlas, then draw the casters.
  redraw,
  /// The same in the static layer, a second atlas of the same layout. These run before all others.
  redraw_static,
  /// Copy the rectangle from the static layer to the atlas, then draw the casters on top.
  restore,
};

struct Redraw {
  /// A position in this frame's Lights, and that light owns a row. From `lights.count` on, it is the view at
  /// `light - lights.count` in the frame's Views, and that view is wanted.
  std::uint32_t light = 0;
  /// 0 to 5 for +x -x +y -y +z -z, and 0 for a spot or one of the Views.
  std::uint32_t face = 0;
  /// Counted from the tile's corner, and inside the view's window.
  Rect rect;
  Operation operation = Operation::redraw;
  Cause cause;
  /// A range of Plan::casters, when the plan lists them.
  std::uint32_t first_caster = 0;
  std::uint32_t caster_count = 0;

  bool operator==(const Redraw&) const = default;
};

/// A wanted view that a plan leaves out of date, to keep to the budget.
struct LateView {
  /// The view as its texels were drawn. Look shadows up with this geometry, and not with the frame's.
  View drawn;
  /// As in a Redraw.
  std::uint32_t light = 0;
  std::uint32_t face = 0;
  /// The frames in a row on which it has been left out of date, this one included.
  std::uint32_t age = 0;

  bool operator==(const LateView&) const = default;
};

/// The built-in policies list redraws light by light and face by face, and never let two rectangles of
/// one atlas overlap.
struct Plan {
  std::vector<Redraw> redraws;
  /// Whether each redraw comes with the slots to draw. If not, the pass draws every instance in the
  /// light's mask, culled as it likes, and every operation is `redraw`.
  bool lists_casters = false;
  std::vector<std::uint32_t> casters;
  /// Every wanted view that is not listed here has an age of 0, and the frame's own geometry.
  std::vector<LateView> late;

  [[nodiscard]] std::span<const std::uint32_t> casters_of(const Redraw& redraw) const {
    return std::span(casters).subspan(redraw.first_caster, redraw.caster_count);
  }
  /// Keeps the storage.
  void clear() {
    redraws.clear();
    casters.clear();
    late.clear();
    lists_casters = false;
  }
  bool operator==(const Plan&) const = default;
};

}  // namespace shadow_cache
