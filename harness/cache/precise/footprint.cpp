#include "precise/footprint.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "culling/world_box.hpp"
#include "vectorised.hpp"

namespace shadow_cache {
namespace {

constexpr std::size_t CORNERS = 8;
/// Bit i of a corner's index says which end of axis i it is on.
using CornerValues = std::array<float, CORNERS>;

/// A box's corners along a face's three axes.
struct Corners {
  CornerValues across;
  CornerValues down;
  CornerValues depth;
};

Corners corners_of(const Matrix& m, const Box& box, const Vec3& origin, const FaceAxes& axes) {
  Corners corners;
  for (std::size_t corner = 0; corner < CORNERS; ++corner) {
    const auto local = [&](std::size_t axis) {
      return ((corner >> axis) & 1U) != 0 ? box.max[axis] : box.min[axis];
    };
    const auto offset = [&, x = local(0), y = local(1), z = local(2)](std::size_t row) {
      return (m[row] * x + m[4 + row] * y) + (m[8 + row] * z + (m[12 + row] - origin[row]));
    };
    const auto along = [x = offset(0), y = offset(1), z = offset(2)](const Vec3& axis) {
      return axis[0] * x + axis[1] * y + axis[2] * z;
    };
    corners.across[corner] = along(axes.right);
    corners.down[corner] = along(axes.down);
    corners.depth[corner] = along(axes.forward);
  }
  return corners;
}

/// The sum of every term's magnitude, which bounds the rounding error.
float term_sizes(const Matrix& m, const Box& box) {
  const auto reach = [&](std::size_t axis) {
    return std::abs(box.min[axis] + box.max[axis]) + std::abs(box.max[axis] - box.min[axis]);
  };
  const auto row_size = [&](std::size_t row) {
    return (std::abs(m[row]) * reach(0) + std::abs(m[4 + row]) * reach(1) + std::abs(m[8 + row]) * reach(2)) *
               0.5F +
           std::abs(m[12 + row]);
  };
  return row_size(0) + row_size(1) + row_size(2);
}

/// How far from the box's outline the device may put a vertex. It can be UNBOUNDED or DRAWS_NOTHING.
float placement_slack(const Matrix& model, const Box& box) {
  const float size = term_sizes(model, box);
  return is_affine(model) && size < UNBOUNDED ? size * ROUNDING_SLACK : irregular_slack(model, box, size);
}

PackedRect sheet_footprint(const void* model_bytes, const void* box_bytes, const ViewVolume& light,
                           std::uint32_t face) {
  const Matrix m = Column<Matrix>(model_bytes, 0)[0];
  const Box box = Column<Box>(box_bytes, 0)[0];
  const float slack = placement_slack(m, box);
  if (slack == DRAWS_NOTHING) return {};
  if (slack == UNBOUNDED || !light.finite) return packed_face(light);
  const auto ends_along = [&](const Vec3& axis) -> Vec2 {
    const auto column = [&](std::size_t index) {
      return axis[0] * m[4 * index] + axis[1] * m[4 * index + 1] + axis[2] * m[4 * index + 2];
    };
    const float margin = slack * (std::abs(axis[0]) + std::abs(axis[1]) + std::abs(axis[2]));
    Vec2 ends = {column(3) - margin, column(3) + margin};
    for (std::size_t index = 0; index < 3; ++index) {
      const float a = column(index) * box.min[index];
      const float b = column(index) * box.max[index];
      ends = {ends[0] + lesser(a, b), ends[1] + greater(a, b)};
    }
    return ends;
  };
  const ViewVolume::Sheet& sheet = light.sheets[face];
  if (ends_along(light.axes[0].forward)[0] > sheet.far_plane) return {};
  const Vec2 across = ends_along(light.axes[0].right);
  const Vec2 down = ends_along(light.axes[0].down);
  if (!std::isfinite(across[0] + across[1] + down[0] + down[1])) return packed_face(light);

  const auto side = static_cast<float>(light.size);
  const auto texel = [side](float offset, float spill) {
    return static_cast<std::uint32_t>(lesser(greater(offset * (side / 2) + (side / 2 + spill), 0), side));
  };
  const std::uint32_t left = texel(across[0] - sheet.middle[0], -sheet.spill);
  const std::uint32_t top = texel(down[0] - sheet.middle[1], -sheet.spill);
  const std::uint32_t right = texel(across[1] - sheet.middle[0], 1 + sheet.spill);
  const std::uint32_t bottom = texel(down[1] - sheet.middle[1], 1 + sheet.spill);
  return left < right && top < bottom ? PackedRect(left, top, right, bottom) : PackedRect();
}

/// The texels around some points, each of which the device may put up to `slack` from where we do.
class TexelBounds {
 public:
  TexelBounds(const ViewVolume& light, float slack)
      : side_(static_cast<float>(light.size)), margin_(2 * slack * (light.zoom + 1)) {}

  /// `depth` is over twice the slack.
  void include(float across, float down, float depth) {
    const float scale = side_ / 2 / depth;
    const auto texel = [&](float position, float spill) {
      const float exact = position * scale + (side_ / 2 + spill);
      return static_cast<std::int32_t>(lesser(greater(exact, 0), side_));
    };
    left_ = std::min(left_, texel(across - margin_, -TEXEL_SLACK));
    top_ = std::min(top_, texel(down - margin_, -TEXEL_SLACK));
    right_ = std::max(right_, texel(across + margin_, 1 + TEXEL_SLACK));
    bottom_ = std::max(bottom_, texel(down + margin_, 1 + TEXEL_SLACK));
  }

  [[nodiscard]] PackedRect rect() const {
    if (left_ >= right_ || top_ >= bottom_) return {};
    const auto texel = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
    return {texel(left_), texel(top_), texel(right_), texel(bottom_)};
  }

 private:
  float side_;
  float margin_;
  std::int32_t left_ = PackedRect::MAX_SIZE;
  std::int32_t top_ = PackedRect::MAX_SIZE;
  std::int32_t right_ = 0;
  std::int32_t bottom_ = 0;
};

/// The part of the box beyond the near plane is convex, so its corners bound it: those of the box, and the
/// points where an edge crosses the plane.
[[gnu::noinline]] PackedRect any_footprint(const void* model_bytes, const void* box_bytes,
                                           const ViewVolume& light, std::uint32_t face) {
  const Matrix model = Column<Matrix>(model_bytes, 0)[0];
  const Box box = Column<Box>(box_bytes, 0)[0];
  const float placement = placement_slack(model, box);
  if (placement == DRAWS_NOTHING) return {};
  if (placement == UNBOUNDED || !light.finite) return packed_face(light);
  const float slack = placement + light.remoteness * ROUNDING_SLACK;

  const auto [across, down, depth] = corners_of(model, box, light.position, light.axes[face]);
  const float near = light.near_plane - slack;
  const float nearest = std::ranges::min(depth);
  if (nearest > light.far_plane + slack || std::ranges::max(depth) < near) return {};
  // Errors in position grow as they near the light, until they could land anywhere.
  if (std::max(nearest, near) <= 2 * slack) return packed_face(light);

  TexelBounds bounds(light, slack);
  for (std::size_t inside = 0; inside < CORNERS; ++inside) {
    if (depth[inside] < near) continue;
    bounds.include(across[inside], down[inside], depth[inside]);
    for (const std::size_t outside : {inside ^ 1U, inside ^ 2U, inside ^ 4U}) {
      if (depth[outside] >= near) continue;
      const float along = (depth[inside] - near) / (depth[inside] - depth[outside]);
      bounds.include(across[inside] + along * (across[outside] - across[inside]),
                     down[inside] + along * (down[outside] - down[inside]), near);
    }
  }
  return bounds.rect();
}

#ifdef SHADOW_CACHE_AVX2_COPY
SHADOW_CACHE_AVX2_COPY inline __m256 spread(float value) {
  return _mm256_set1_ps(value);
}

SHADOW_CACHE_AVX2_COPY inline __m128 magnitudes(__m128 values) {
  return _mm_andnot_ps(_mm_set1_ps(-0.0F), values);
}

SHADOW_CACHE_AVX2_COPY inline __m256 weighted(const Vec3& weights, __m256 x, __m256 y, __m256 z) {
  return spread(weights[0]) * x + spread(weights[1]) * y + spread(weights[2]) * z;
}

/// The least of each of four vectors.
SHADOW_CACHE_AVX2_COPY inline __m128 least_of_each(__m256 a, __m256 b, __m256 c, __m256 d) {
  const __m256 ab = _mm256_min_ps(_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
  const __m256 cd = _mm256_min_ps(_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
  const __m256 halves =
      _mm256_min_ps(_mm256_shuffle_ps(ab, cd, 0b01'00'01'00), _mm256_shuffle_ps(ab, cd, 0b11'10'11'10));
  return _mm_min_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1));
}

/// `any_footprint`, step for step with a corner in each lane, for an affine matrix and a box that is clear of
/// the near plane.
SHADOW_CACHE_AVX2_COPY PackedRect usual_footprint(const void* model, const void* box, const ViewVolume& light,
                                                  std::uint32_t face) {
  const Column<float> m(model, sizeof(float));
  const Column<float> ends(box, sizeof(float));
  const Column<Vec4> columns(model, sizeof(Vec4));
  const auto c0 = std::bit_cast<__m128>(columns[0]);
  const auto c1 = std::bit_cast<__m128>(columns[1]);
  const auto c2 = std::bit_cast<__m128>(columns[2]);
  const auto c3 = std::bit_cast<__m128>(columns[3]);
  const auto least = std::bit_cast<__m128>(Column<Vec4>(box, 0)[0]);
  const __m128 greatest =
      _mm_permute_ps(std::bit_cast<__m128>(Column<Vec4>(ends.address(2), 0)[0]), 0b11'11'10'01);
  const __m128 reach = magnitudes(least + greatest) + magnitudes(greatest - least);
  const __m128 rows =
      (magnitudes(c0) * _mm_permute_ps(reach, 0x00) + magnitudes(c1) * _mm_permute_ps(reach, 0x55) +
       magnitudes(c2) * _mm_permute_ps(reach, 0xaa)) *
          _mm_set1_ps(0.5F) +
      magnitudes(c3);
  const float size = rows[0] + rows[1] + rows[2];
  const __m128 last_row = _mm_or_ps(_mm_or_ps(c0, c1), _mm_or_ps(c2, c3 - _mm_set1_ps(1)));
  const float slack = size * ROUNDING_SLACK + light.remoteness * ROUNDING_SLACK;

  const __m256 x = _mm256_blend_ps(spread(ends[0]), spread(ends[3]), 0b1010'1010);
  const __m256 y = _mm256_blend_ps(spread(ends[1]), spread(ends[4]), 0b1100'1100);
  const __m256 z = _mm256_blend_ps(spread(ends[2]), spread(ends[5]), 0b1111'0000);
  const __m256 dx =
      (spread(m[0]) * x + spread(m[4]) * y) + (spread(m[8]) * z + spread(m[12] - light.position[0]));
  const __m256 dy =
      (spread(m[1]) * x + spread(m[5]) * y) + (spread(m[9]) * z + spread(m[13] - light.position[1]));
  const __m256 dz =
      (spread(m[2]) * x + spread(m[6]) * y) + (spread(m[10]) * z + spread(m[14] - light.position[2]));
  const FaceAxes& axes = light.axes[face];
  const __m256 depth = weighted(axes.forward, dx, dy, dz);
  const int clear_of_near =
      _mm256_movemask_ps(_mm256_cmp_ps(depth, spread(greater(light.near_plane, 2 * slack)), _CMP_GT_OQ));
  if (clear_of_near != 0xff || last_row[3] != 0 || !(size < UNBOUNDED) || !light.finite) [[unlikely]] {
    return any_footprint(model, box, light, face);
  }
  if (_mm256_movemask_ps(_mm256_cmp_ps(depth, spread(light.far_plane + slack), _CMP_LE_OQ)) == 0) return {};

  const auto side = static_cast<float>(light.size);
  const __m256 scale = spread(side / 2) / depth;
  const __m256 margin = spread(2 * slack * (light.zoom + 1));
  const __m256 across = weighted(axes.right, dx, dy, dz);
  const __m256 down = weighted(axes.down, dx, dy, dz);
  // The right and the bottom are negated while the least is found.
  const __m128 sides = least_of_each((across - margin) * scale, (down - margin) * scale,
                                     -((across + margin) * scale), -((down + margin) * scale)) *
                       _mm_setr_ps(1, 1, -1, -1);
  const __m128 exact = sides + (_mm_set1_ps(side / 2) +
                                _mm_setr_ps(-TEXEL_SLACK, -TEXEL_SLACK, 1 + TEXEL_SLACK, 1 + TEXEL_SLACK));
  const __m128i texels = _mm_cvttps_epi32(_mm_min_ps(_mm_max_ps(exact, _mm_setzero_ps()), _mm_set1_ps(side)));
  const __m128i insets =
      _mm_abs_epi32(_mm_sub_epi32(texels, _mm_setr_epi32(0, 0, PackedRect::MAX_SIZE, PackedRect::MAX_SIZE)));
  const bool any = _mm_cvtsi128_si64(_mm_cmpgt_epi32(_mm_shuffle_epi32(texels, 0b11'10'11'10), texels)) == -1;
  return any ? std::bit_cast<PackedRect>(_mm_cvtsi128_si64(_mm_packus_epi32(insets, insets))) : PackedRect();
}
#endif

SHADOW_CACHE_PLAIN_COPY PackedRect usual_footprint(const void* model, const void* box,
                                                   const ViewVolume& light, std::uint32_t face) {
  return any_footprint(model, box, light, face);
}

}  // namespace

PackedRect footprint(const void* model, const void* box, const ViewVolume& light, std::uint32_t face) {
  return light.shape == VolumeShape::prism ? sheet_footprint(model, box, light, face)
                                           : usual_footprint(model, box, light, face);
}

}  // namespace shadow_cache
