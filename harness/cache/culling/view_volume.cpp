#include "culling/view_volume.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "column_scan.hpp"
#include "culling/world_box.hpp"
#include "views/vector_math.hpp"

namespace shadow_cache {
namespace {

/// One bit for each component that is not zero.
std::uint32_t components(const Vec3& a) {
  return (a[0] != 0 ? 1U : 0U) | (a[1] != 0 ? 2U : 0U) | (a[2] != 0 ? 4U : 0U);
}

/// Which face of a cube the view is, if its three axes are the world's.
std::optional<std::uint32_t> cube_face(const View& view) {
  const std::uint32_t right = components(view.axes.right);
  const std::uint32_t down = components(view.axes.down);
  const std::uint32_t forward = components(view.axes.forward);
  const bool aligned = right * down * forward == 8 && (right | down | forward) == 7;
  if (!aligned || view.projection != Projection::perspective) return std::nullopt;
  const std::uint32_t axis = forward / 2;
  if (std::abs(view.axes.forward[axis]) != 1) return std::nullopt;
  return 2 * axis + (view.axes.forward[axis] < 0 ? 1 : 0);
}

bool of_one_group(const View& a, const View& b) {
  return a.group == b.group && a.projection == b.projection && a.near_plane == b.near_plane &&
         a.far_plane == b.far_plane && a.caster_mask == b.caster_mask && a.tile.size == b.tile.size;
}

}  // namespace

ViewRun::ViewRun(const Views& views, std::uint32_t start) : first(start) {
  const View head = views.entries[first];
  if (head.projection != Projection::perspective) {
    shape = VolumeShape::prism;
    for (; count < MAX_SHEETS && first + count < views.count; ++count) {
      const View view = views.entries[first + count];
      if (!of_one_group(head, view) || head.axes != view.axes) break;
      faces |= face_bit(count);
      offsets[count] = static_cast<std::uint8_t>(count);
    }
    return;
  }
  ViewRun cube = *this;
  cube.shape = VolumeShape::cube;
  cube.faces = 0;
  for (cube.count = 0; first + cube.count < views.count; ++cube.count) {
    const View view = views.entries[first + cube.count];
    const std::optional<std::uint32_t> face =
        of_one_group(head, view) && head.origin == view.origin ? cube_face(view) : std::nullopt;
    if (!face || (cube.faces & face_bit(*face)) != 0) break;
    cube.faces |= face_bit(*face);
    cube.offsets[*face] = static_cast<std::uint8_t>(cube.count);
  }
  // A cube's test is loose for a narrow spot that happens to look along an axis.
  if (cube.count > 1 || (cube.count == 1 && magnitude_sum(head.axes.right) <= 1)) *this = cube;
}

std::uint32_t ViewRun::face_of(std::uint32_t entry) const {
  std::uint32_t found = 0;
  for_each_bit(faces, [&](std::uint32_t face) { found = first + offsets[face] == entry ? face : found; });
  return found;
}

ViewVolume::ViewVolume(const ViewGroup& group)
    : shape(group.geometry.shape == GroupShape::cube ? VolumeShape::cube : VolumeShape::frustum),
      faces(static_cast<FaceSet>((1U << group.count) - 1)),
      position(group.geometry.origin),
      near_plane(group.geometry.near_plane),
      far_plane(group.geometry.far_plane),
      caster_mask(group.caster_mask),
      size(group.size),
      axes(CUBE_AXES) {
  axes[0] = group.axes(0);
  zoom = magnitude_sum(axes[0].right);
  allow_for_rounding(1 + 3 / zoom);
}

ViewVolume::ViewVolume(const Views& views, const ViewRun& run) : shape(run.shape), faces(run.faces) {
  const View head = views.entries[run.first];
  const double forward_length = length(widened(head.axes.forward));
  caster_mask = head.caster_mask;
  size = head.tile.size;
  if (shape == VolumeShape::prism) {
    place_sheets(views, run);
    return;
  }
  position = narrowed(head.origin);
  near_plane = static_cast<float>(head.near_plane / forward_length);
  far_plane = static_cast<float>(head.far_plane / forward_length);

  float slant = 1;
  if (shape == VolumeShape::cube) {
    for_each_bit(faces, [&](std::uint32_t face) {
      axes[face] = views.entries[run.first + run.offsets[face]].axes;
      const float across = magnitude_sum(axes[face].right);
      const float down = magnitude_sum(axes[face].down);
      zoom = std::max({zoom, across, down});
      cube_zoom = std::min({cube_zoom, across, down});
    });
    slant += 3 / cube_zoom;
  } else {
    const DoubleAxes given = widened(head.axes);
    const double scale = 1 / forward_length;
    const DoubleAxes unit = {given.right * scale, given.down * scale, given.forward * scale};
    axes[0] = {narrowed(unit.right), narrowed(unit.down), narrowed(unit.forward)};
    zoom = std::max(magnitude_sum(axes[0].right), magnitude_sum(axes[0].down));
    const DoubleAxes inverse = unit.inverse();
    slant = static_cast<float>(magnitude_sum(inverse.right) + magnitude_sum(inverse.down) +
                               magnitude_sum(inverse.forward));
  }
  allow_for_rounding(slant);
}

void ViewVolume::place_sheets(const Views& views, const ViewRun& run) {
  const View head = views.entries[run.first];
  const double depth_scale = 1 / length(widened(head.axes.forward));
  axes[0] = {head.axes.right, head.axes.down, narrowed(widened(head.axes.forward) * depth_scale)};
  zoom = std::max(magnitude_sum(axes[0].right), magnitude_sum(axes[0].down));
  const DoubleAxes along = widened(axes[0]);
  const double depth =
      (head.far_plane + (std::abs(head.near_plane) + std::abs(head.far_plane)) * 0.0001) * depth_scale;
  for (std::uint32_t face = 0; face < run.count; ++face) {
    const DoubleVec3 origin = views.entries[run.first + face].origin;
    // Each caster's own slack covers its distance from the world's origin, and this the view's.
    const double slack = ROUNDING_SLACK * magnitude_sum(origin);
    Sheet& sheet = sheets[face];
    sheet = {{static_cast<float>(dot(origin, along.right)), static_cast<float>(dot(origin, along.down))},
             static_cast<float>(dot(origin, along.forward) + depth + slack),
             static_cast<float>(TEXEL_SLACK + size / 2.0 * (zoom * slack + 2 * ROUNDING_SLACK)),
             whole_face()};
    finite = finite && std::isfinite(sheet.middle[0] + sheet.middle[1] + sheet.far_plane + sheet.spill);
  }
}

void ViewVolume::allow_for_rounding(float slant) {
  remoteness = magnitude_sum(position);
  // Rounding an offset from the light turns it by a small angle, however small the caster is. A narrow view
  // magnifies that angle, and a wide one sees offsets much longer than their depth.
  const float depth_error = ROUNDING_SLACK * slant;
  spill = TEXEL_SLACK + static_cast<float>(size) / 2 * (ROUNDING_SLACK * (zoom + 2) + depth_error);
  near_plane = near_plane * 0.999F * (1 - depth_error);
  far_plane = far_plane * 1.0001F * (1 + depth_error);

  float sum = spill + remoteness + std::abs(near_plane) + std::abs(far_plane);
  for_each_bit(faces, [&](std::uint32_t face) {
    sum +=
        magnitude_sum(axes[face].right) + magnitude_sum(axes[face].down) + magnitude_sum(axes[face].forward);
  });
  finite = std::isfinite(sum);
}

}  // namespace shadow_cache
