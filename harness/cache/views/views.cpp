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

void add_whole_views(std::uint32_t light, const ViewGroup& group, Cause cause, Plan& plan) {
  for (std::uint32_t view = 0; view < group.count; ++view) {
    plan.redraws.push_back({.light = light, .face = view, .rect = group.tile(view).whole(), .cause = cause});
  }
}

}  // namespace shadow_cache
