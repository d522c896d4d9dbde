// The one description of a map. Lights and rows expand into views here, and whatever plans, draws or reads a
// map works on those, so that it need not know what kinds of light there are.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "shadow_cache/faces.hpp"
#include "shadow_cache/plan.hpp"

namespace shadow_cache {

inline constexpr std::uint32_t ATLAS_COUNT = 2;
/// The most views that one light has.
inline constexpr std::uint32_t MAX_GROUP_VIEWS = POINT_FACES;

/// An atlas is an array of square layers. Each of its rows is a run of layers that one light can own.
struct AtlasShape {
  std::string_view name;
  std::uint32_t rows = 0;
  std::uint32_t layers_per_row = 0;
  /// Texels along one side of a layer.
  std::uint32_t size = 0;

  [[nodiscard]] std::uint64_t layers() const { return std::uint64_t{rows} * layers_per_row; }
};

/// `atlas` is below ATLAS_COUNT.
constexpr AtlasShape atlas_shape(const AtlasLayout& layout, std::uint32_t atlas) {
  if (atlas == 0) return {"point", layout.point_rows, POINT_FACES, layout.point_size};
  return {"spot", layout.spot_rows, 1, layout.spot_size};
}

/// How a group's views lie around their origin, which decides the test of what they reach.
enum class GroupShape : std::uint8_t {
  /// Six views along the world's axes.
  cube,
  /// One view along a direction.
  frustum
};

/// Two groups with equal geometry see the same. A NaN equals nothing.
struct ViewGeometry {
  GroupShape shape = GroupShape::cube;
  Vec3 origin{};
  /// Along each view's forward axis.
  float near_plane = 0;
  float far_plane = 0;
  /// Of a frustum, in degrees. Both are zero for a cube.
  Vec3 direction{};
  float half_angle = 0;

  bool operator==(const ViewGeometry&) const = default;
};

/// The ids that the helpers give a light's views. A face is a cube's, or a cascade; only a cascade has more
/// than one sheet.
constexpr std::uint32_t view_id(std::uint32_t light_id, std::uint32_t face, std::uint32_t sheet = 0) {
  return light_id * 32 + face * 4 + sheet;
}
constexpr std::uint32_t face_of_view_id(std::uint32_t id) {
  return id % 32 / 4;
}

/// The views of one point or spot light. A view is known by its group and its number in it, which plans call
/// its face.
struct ViewGroup {
  /// The light's id.
  std::uint32_t id = 0;
  ViewGeometry geometry;
  std::uint32_t caster_mask = 0;
  std::uint32_t count = 0;
  std::uint32_t atlas = 0;
  /// NO_ROW unless the atlas holds the light's row. Its views then have no tiles.
  std::int32_t row = NO_ROW;
  std::uint32_t size = 0;

  [[nodiscard]] bool has_tiles() const { return row != NO_ROW; }
  [[nodiscard]] Tile tile(std::uint32_t view) const {
    return {atlas, static_cast<std::uint32_t>(row) * count + view, 0, 0, size};
  }
  [[nodiscard]] FaceAxes axes(std::uint32_t view) const {
    return geometry.shape == GroupShape::cube ? CUBE_AXES[view]
                                              : spot_axes(geometry.direction, geometry.half_angle);
  }
  /// One face in full, in any tile.
  [[nodiscard]] View view(std::uint32_t face, const Tile& in) const {
    return {.origin = {geometry.origin[0], geometry.origin[1], geometry.origin[2]},
            .axes = axes(face),
            .near_plane = geometry.near_plane,
            .far_plane = geometry.far_plane,
            .caster_mask = caster_mask,
            .tile = in,
            .window = in.whole(),
            .id = view_id(id, face),
            .light = id,
            .group = view_id(id, 0)};
  }
  /// The same in the light's row.
  [[nodiscard]] View view(std::uint32_t face) const { return view(face, tile(face)); }
  /// From the middle of each view to its edge, at a depth of 1.
  [[nodiscard]] double half_width() const;
  /// Such as "+x" or "spot".
  [[nodiscard]] std::string_view name(std::uint32_t view) const;
};

/// The views of the light at this position in `lights`.
inline ViewGroup view_group(const AtlasLayout& layout, float near_plane, const Lights& lights,
                            std::uint32_t light) {
  ViewGroup group = {.id = lights.ids[light],
                     .geometry = {.origin = lights.positions[light],
                                  .near_plane = near_plane,
                                  .far_plane = lights.ranges[light]},
                     .caster_mask = lights.caster_masks[light]};
  if (lights.kinds[light] != LightKind::point) {
    group.geometry.shape = GroupShape::frustum;
    group.geometry.direction = lights.directions[light];
    group.geometry.half_angle = lights.outer_angles[light];
    group.atlas = 1;
  }
  const AtlasShape shape = atlas_shape(layout, group.atlas);
  const std::int32_t row = lights.rows[light];
  group.count = shape.layers_per_row;
  group.row = row >= 0 && static_cast<std::uint32_t>(row) < shape.rows ? row : NO_ROW;
  group.size = shape.size;
  return group;
}

inline ViewGroup view_group(const FrameInputs& frame, std::uint32_t light) {
  return view_group(frame.atlas, frame.near_plane, frame.lights, light);
}

/// Calls `visit(light, group)` for each light that has tiles, in order.
template <class Visit>
void for_each_view_group(const FrameInputs& frame, Visit visit) {
  for (std::uint32_t light = 0; light < frame.lights.count; ++light) {
    if (const ViewGroup group = view_group(frame, light); group.has_tiles()) visit(light, group);
  }
}

/// The view that a Redraw or a LateView with this `light` and `face` is of.
inline View view_of(const FrameInputs& frame, std::uint32_t light, std::uint32_t face) {
  return light < frame.lights.count ? view_group(frame, light).view(face)
                                    : frame.views.entries[light - frame.lights.count];
}

/// The same view as its texels are once the plan is carried out.
View drawn_view(const FrameInputs& frame, const Plan& plan, std::uint32_t light, std::uint32_t face);

/// Appends a light's views: in `tiles`, one for each face, or in its row if none are given.
void add_light_views(const ViewGroup& group, std::span<const Tile> tiles, std::uint32_t generation,
                     std::vector<View>& views);

/// Adds a redraw of the window of each wanted view in the frame's Views, with no casters listed.
void add_whole_windows(const FrameInputs& frame, Cause cause, Plan& plan);

/// Adds a redraw of the whole of each view, with no casters listed.
void add_whole_views(std::uint32_t light, const ViewGroup& group, Cause cause, Plan& plan);

}  // namespace shadow_cache
