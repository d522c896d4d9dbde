// Caches that are wrong about views: cascades that scroll, and faces that are not wanted.
#include <algorithm>

#include "test_caches/view_cache.hpp"

namespace test_caches {
namespace {

Point view_origin(const shadow_cache_view& view) {
  return {view.origin[0], view.origin[1], view.origin[2]};
}

Point view_axis(const float* values) {
  return {values[0], values[1], values[2]};
}

/// Leaves the generation out of a view's key.
struct ViewWithoutGeneration : ViewCache {
  [[nodiscard]] std::uint64_t view_key(const shadow_cache_view& view) const override {
    shadow_cache_view keyed = view;
    keyed.generation = 0;
    return ViewCache::view_key(keyed);
  }
};

/// Knows a view's tile by its size alone.
struct ViewWithoutPlace : ViewCache {
  [[nodiscard]] std::uint64_t view_key(const shadow_cache_view& view) const override {
    shadow_cache_view keyed = view;
    keyed.tile = {.size = view.tile.size};
    return ViewCache::view_key(keyed);
  }
};

/// Takes an orthographic view to be the same wherever it stands along its own axis.
struct ViewWithoutDepth : ViewCache {
  [[nodiscard]] std::uint64_t view_key(const shadow_cache_view& view) const override {
    if (view.projection != SHADOW_CACHE_ORTHOGRAPHIC) return ViewCache::view_key(view);
    shadow_cache_view keyed = view;
    keyed.origin[0] = std::round(dot(view_origin(view), view_axis(view.axes.right)) * view.tile.size) + 0.0;
    keyed.origin[1] = std::round(dot(view_origin(view), view_axis(view.axes.down)) * view.tile.size) + 0.0;
    keyed.origin[2] = 0;
    return ViewCache::view_key(keyed);
  }
};

/// Keeps its views when the atlas is lost, as if only rows were in it.
struct ViewsOutliveAtlas : ViewCache {
  [[nodiscard]] bool keeps_views(const Scene& /*scene*/) const override { return true; }
};

/// Trusts a view that comes back, though others have drawn over it.
struct ViewComesBack : ViewCache {
  [[nodiscard]] bool forgets_views_that_leave() const override { return false; }
};

/// Believes that it still holds what left a window.
struct WindowNeverShrinks : ViewCache {
  [[nodiscard]] Area still_held(const Area& held, const Area& /*window*/) const override { return held; }
};

/// Draws what came in at the sides, and not at the top or the bottom.
struct SideStripsOnly : ViewCache {
  [[nodiscard]] std::vector<Area> strips(const Area& held, const Area& window) const override {
    std::vector<Area> all = ViewCache::strips(held, window);
    all.resize(2);
    return all;
  }
};

/// Makes each strip as long as the old window, so that none has the corner.
struct StripsWithoutCorner : ViewCache {
  [[nodiscard]] std::vector<Area> strips(const Area& held, const Area& window) const override {
    std::vector<Area> all = ViewCache::strips(held, window);
    for (Area& side : std::span(all).first(2)) side = {side.left, held.top, side.right, held.bottom};
    return all;
  }
};

/// Keeps up with the casters of a view that is not wanted, without drawing them.
struct NotesWhileUnwanted : ViewCache {
  void pass_over(Drawn& unwanted, const Shadows& now) const override { unwanted.shadows = now; }
};

/// Culls by all six planes of a cascade, the near one too.
struct CullsAtNearPlane : ViewCache {
  [[nodiscard]] Area shadow_area(const shadow_cache_view& view, const Caster& caster) const override {
    const Box box = world_box(caster);
    const double farthest =
        dot(box.centre - view_origin(view), view_axis(view.axes.forward)) + length(box.half);
    return farthest < view.near_plane ? Area() : ViewCache::shadow_area(view, caster);
  }
};

/// Has the tile's rows the other way up.
struct ViewUpsideDown : ViewCache {
  [[nodiscard]] Area shadow_area(const shadow_cache_view& view, const Caster& caster) const override {
    const Area area = ViewCache::shadow_area(view, caster);
    return {area.left, view.tile.size - area.bottom, area.right, view.tile.size - area.top};
  }
};

}  // namespace

Caches view_mistakes() {
  return {named<ViewWithoutGeneration>("view-without-generation"),
          named<ViewWithoutPlace>("view-without-place"),
          named<ViewWithoutDepth>("view-without-depth"),
          named<ViewsOutliveAtlas>("views-outlive-atlas"),
          named<ViewComesBack>("view-comes-back"),
          named<WindowNeverShrinks>("window-never-shrinks"),
          named<SideStripsOnly>("side-strips-only"),
          named<StripsWithoutCorner>("strips-without-corner"),
          named<NotesWhileUnwanted>("notes-while-unwanted"),
          named<CullsAtNearPlane>("culls-at-near-plane"),
          named<ViewUpsideDown>("view-upside-down")};
}

}  // namespace test_caches
