#include "shadow_cache/views.hpp"

#include <cmath>
#include <numbers>

namespace shadow_cache {

double ViewGroup::half_width() const {
  return geometry.shape == GroupShape::cube ? 1 : std::tan(geometry.half_angle * (std::numbers::pi / 180));
}

std::string_view ViewGroup::name(std::uint32_t view) const {
  return face_name(geometry.shape == GroupShape::cube ? LightKind::point : LightKind::spot, view);
}

View drawn_view(const FrameInputs& frame, const Plan& plan, std::uint32_t light, std::uint32_t face) {
  for (const LateView& late : plan.late) {
    if (late.light == light && late.face == face) return late.drawn;
  }
  return view_of(frame, light, face);
}

void add_light_views(const ViewGroup& group, std::span<const Tile> tiles, std::uint32_t generation,
                     std::vector<View>& views) {
  if (group.count == 0) return;
  const std::size_t first = views.size();
  views.resize(first + group.count, group.view(0, {}));
  for (std::uint32_t face = 0; face < group.count; ++face) {
    View& view = views[first + face];
    if (face > 0) view.axes = group.axes(face);
    view.generation = generation;
    view.tile = tiles.empty() ? group.tile(face) : tiles[face];
    view.window.width = view.window.height = view.tile.size;
    view.id = view_id(group.id, face);
  }
}

void add_whole_windows(const FrameInputs& frame, Cause cause, Plan& plan) {
  for (std::uint32_t index = 0; index < frame.views.count; ++index) {
    const View view = frame.views.entries[index];
    if (view.wanted != 0)
      plan.redraws.push_back({.light = frame.lights.count + index, .rect = view.window, .cause = cause});
  }
}

void add_whole_views(std::uint32_t light, const ViewGroup& group, Cause cause, Plan& plan) {
  for (std::uint32_t view = 0; view < group.count; ++view) {
    plan.redraws.push_back({.light = light, .face = view, .rect = group.tile(view).whole(), .cause = cause});
  }
}

}  // namespace shadow_cache
