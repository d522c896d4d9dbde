// What a policy is shown once a frame. Every column is borrowed for the call alone, and must hold
// `count` values.
#pragma once

#include <cstdint>

#include "shadow_cache/column.hpp"
#include "shadow_cache/view.hpp"

namespace shadow_cache {

enum class LightKind : std::uint32_t { point, spot };
enum class AlphaMode : std::uint32_t { opaque, mask, blend };

inline constexpr std::int32_t NO_ROW = -1;
inline constexpr std::int32_t NO_TEXTURE = -1;
inline constexpr std::uint32_t ANONYMOUS_BLOCK = 0;
inline constexpr std::uint32_t FEATURE_NO_ALBEDO_TEXTURE = 1;

struct AtlasLayout {
  /// Advances whenever the atlases lose their contents, as in a resize.
  std::uint32_t generation = 0;
  std::uint32_t point_rows = 0;
  std::uint32_t spot_rows = 0;
  /// Texels along one side of a face.
  std::uint32_t point_size = 0;
  std::uint32_t spot_size = 0;

  [[nodiscard]] std::uint32_t rows(LightKind kind) const {
    return kind == LightKind::point ? point_rows : spot_rows;
  }
  [[nodiscard]] std::uint32_t face_size(LightKind kind) const {
    return kind == LightKind::point ? point_size : spot_size;
  }
  /// Whether maps drawn under this layout are still there under a later one.
  [[nodiscard]] bool keeps_contents_in(const AtlasLayout& later) const {
    return generation == later.generation && point_size == later.point_size && spot_size == later.spot_size;
  }
  bool operator==(const AtlasLayout&) const = default;
};

/// Everything that casts. An instance's position in these columns is its slot.
struct Instances {
  std::uint32_t count = 0;
  Column<Matrix> models;
  Column<std::uint32_t> meshes;
  Column<std::uint32_t> materials;
  /// Stays with an instance when its slot shifts. Unstable or repeated ids cost redraws, never texels.
  Column<std::uint32_t> ids;
  /// The instance casts for the lights whose caster mask shares a bit with this.
  Column<std::uint32_t> layers;
};

/// Runs of slots whose model matrices are vouched for by a generation and so are not compared.
/// Blocks are listed in slot order and do not overlap.
struct Blocks {
  std::uint32_t count = 0;
  /// ANONYMOUS_BLOCK says that nothing vouches for the block: it may differ on every frame.
  Column<std::uint32_t> ids;
  /// Changes whenever one of the block's matrices does.
  Column<std::uint32_t> generations;
  Column<std::uint32_t> first_slots;
  Column<std::uint32_t> sizes;
};

struct Meshes {
  std::uint32_t count = 0;
  /// In the mesh's own space, around every vertex as it is drawn on this frame.
  Column<Box> bounds;
  /// Changes whenever positions or indices do, by a rewrite, a skin, a morph or reuse of the index.
  Column<std::uint32_t> generations;
  /// Changes whenever what only the alpha test reads does: UVs or vertex alpha.
  Column<std::uint32_t> uv_generations;
};

struct Materials {
  std::uint32_t count = 0;
  Column<Vec4> albedo;
  Column<std::uint32_t> features;
  /// A texture slot, or NO_TEXTURE.
  Column<std::int32_t> albedo_tex;
  Column<AlphaMode> alpha_mode;
  Column<float> alpha_cutoff;
  Column<float> uv_rotation;
  Column<Vec2> uv_offset;
  Column<Vec2> uv_scale;
};

struct Textures {
  std::uint32_t count = 0;
  /// Changes with every upload, frame rendered into it, new size or wrap mode, and reuse of the slot.
  Column<std::uint32_t> generations;
};

struct Lights {
  std::uint32_t count = 0;
  /// The index that a light keeps while it exists.
  Column<std::uint32_t> ids;
  Column<LightKind> kinds;
  /// The light's row in the atlas of its kind, or NO_ROW. No two lights share a row.
  Column<std::int32_t> rows;
  Column<Vec3> positions;
  /// The far plane of each face.
  Column<float> ranges;
  /// Read for spots only. Any length but zero.
  Column<Vec3> directions;
  /// Read for spots only: half the cone, in degrees, below 90.
  Column<float> outer_angles;
  Column<std::uint32_t> caster_masks;
};

/// Maps that the caller describes itself, beside those of the lights that own rows.
struct Views {
  std::uint32_t count = 0;
  Column<View> entries;
};

/// A limit on the work of one frame, for a policy that can put work off. A limit of 0 is no limit.
struct Budget {
  /// Tiles drawn into.
  std::uint32_t faces = 0;
  /// Casters listed, over all redraws.
  std::uint32_t draws = 0;
  /// The most frames in a row on which a wanted view may be left out of date. It outranks both limits.
  std::uint32_t max_age = 0;

  [[nodiscard]] bool defers() const { return max_age > 0 && (faces > 0 || draws > 0); }
  bool operator==(const Budget&) const = default;
};

struct FrameInputs {
  AtlasLayout atlas;
  Lights lights;
  Instances instances;
  Blocks blocks;
  Meshes meshes;
  Materials materials;
  Textures textures;
  /// Whether `instances` covers all that the pass draws. It doesn't when the list overflowed, or when
  /// nothing was packed because no light cast.
  bool complete = true;
  /// Nothing nearer to a light than this, along a face's axis, is drawn.
  float near_plane = 0.05F;
  Views views;
  CameraView camera;
  Budget budget;

  /// Whether the light at this position in `lights` has a row that the atlas holds.
  [[nodiscard]] bool owns_row(std::uint32_t light) const {
    const std::int32_t row = lights.rows[light];
    return row >= 0 && static_cast<std::uint32_t>(row) < atlas.rows(lights.kinds[light]);
  }
};

/// The one test that routes a material to the cutout pipeline, for the pass and the policies alike.
constexpr bool is_cutout(AlphaMode mode) {
  return mode == AlphaMode::mask;
}

/// The texture slot that a material samples, or NO_TEXTURE.
constexpr std::int32_t sampled_texture(std::int32_t albedo_tex, std::uint32_t features) {
  return albedo_tex < 0 || (features & FEATURE_NO_ALBEDO_TEXTURE) != 0 ? NO_TEXTURE : albedo_tex;
}

}  // namespace shadow_cache
