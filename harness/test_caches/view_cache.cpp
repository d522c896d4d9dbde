#include "test_caches/view_cache.hpp"

#include <algorithm>
#include <utility>

namespace test_caches {
namespace {

Area window_area(const shadow_cache_view& view) {
  const double left = view.window.x;
  const double top = view.window.y;
  return {left, top, left + view.window.width, top + view.window.height};
}

}  // namespace

Area Area::shared_with(const Area& other) const {
  return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
          std::min(bottom, other.bottom)};
}

Area Area::joined_with(const Area& other) const {
  if (empty() || other.empty()) return empty() ? other : *this;
  return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
          std::max(bottom, other.bottom)};
}

void ViewCache::plan(Scene scene) {
  std::map<std::uint32_t, Drawn> before = std::exchange(drawn_views_, {});
  if (!keeps_views(scene) || !scene.complete) before.clear();
  for (std::uint32_t index = 0; index < scene.views.size(); ++index) {
    const std::uint32_t id = scene.views[index].id;
    plan_view(scene, index, drawn_views_[id] = std::move(before[id]));
  }
  if (!forgets_views_that_leave()) drawn_views_.merge(before);
  if (!scene.complete) drawn_views_.clear();
  HashCache::plan(std::move(scene));
}

void ViewCache::plan_view(const Scene& scene, std::uint32_t index, Drawn& record) {
  const shadow_cache_view& view = scene.views[index];
  const Area window = window_area(view);
  if (record.key != view_key(view)) record = {.key = view_key(view)};
  record.window = still_held(record.window, window);

  Shadows shadows;
  for (const Caster& caster : scene.casters) {
    if ((caster.layers & view.caster_mask) != 0) shadows[hash_caster(caster)] = shadow_area(view, caster);
  }
  if (view.wanted == 0) {
    pass_over(record, shadows);
    return;
  }

  Area changed;
  for (const auto& [these, those] :
       {std::pair(&shadows, &record.shadows), std::pair(&record.shadows, &shadows)}) {
    for (const auto& [hash, area] : *these) {
      if (!those->contains(hash)) changed = changed.joined_with(area.shared_with(record.window));
    }
  }
  std::vector<Area> areas = record.window.empty() ? std::vector{window} : strips(record.window, window);
  areas.push_back(changed);
  for (const Area& each : areas) {
    const Area area = each.shared_with(window);
    if (area.empty()) continue;
    const auto whole = [](double texels) { return static_cast<std::uint32_t>(texels); };
    redraws.push_back({.light = scene.light_count + index,
                       .rect = {whole(area.left), whole(area.top), whole(area.right - area.left),
                                whole(area.bottom - area.top)}});
  }
  record.window = record.window.joined_with(window);
  record.shadows = std::move(shadows);
}

std::uint64_t ViewCache::view_key(const shadow_cache_view& view) const {
  return hash_of(view.origin, view.axes, view.near_plane, view.far_plane, view.projection, view.generation,
                 view.tile);
}

Area ViewCache::shadow_area(const shadow_cache_view& view, const Caster& caster) const {
  const double size = view.tile.size;
  if (view.projection != SHADOW_CACHE_ORTHOGRAPHIC) return {0, 0, size, size};
  const Box box = world_box(caster);
  const Point offset = box.centre - Point{view.origin[0], view.origin[1], view.origin[2]};
  const auto edge = [&](const float* values, double side) {
    const Point axis{values[0], values[1], values[2]};
    const double reach = dot(box.half, magnitudes(axis)) + 1e-5 * length(offset) * length(axis);
    return std::round((dot(offset, axis) + side * reach + 1) / 2 * size + side);
  };
  return {edge(view.axes.right, -1), edge(view.axes.down, -1), edge(view.axes.right, 1),
          edge(view.axes.down, 1)};
}

std::vector<Area> ViewCache::strips(const Area& held, const Area& window) const {
  return {{window.left, window.top, held.left, window.bottom},
          {held.right, window.top, window.right, window.bottom},
          {held.left, window.top, held.right, held.top},
          {held.left, held.bottom, held.right, window.bottom}};
}

}  // namespace test_caches
