#include "culling/caster_list.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "column_scan.hpp"
#include "vectorised.hpp"

namespace shadow_cache {
namespace {

/// Bounds are swept in runs whose answers stay on the stack.
constexpr std::uint32_t SWEEP_RUN = 256;
using RunFaces = std::array<std::uint32_t, SWEEP_RUN>;

/// A box as seen from a light.
struct NearbyBox {
  Vec3 center;
  Vec3 extent;

  template <class Table>
  NearbyBox(const Table& bounds, std::size_t entry, const Vec3& light)
      : center{bounds.center[0][entry] - light[0], bounds.center[1][entry] - light[1],
               bounds.center[2][entry] - light[2]},
        extent{bounds.extent[0][entry], bounds.extent[1][entry], bounds.extent[2][entry]} {}

  [[nodiscard]] float middle(const Vec3& direction) const {
    return direction[0] * center[0] + direction[1] * center[1] + direction[2] * center[2];
  }
  [[nodiscard]] float half_length(const Vec3& direction) const {
    return std::abs(direction[0]) * extent[0] + std::abs(direction[1]) * extent[1] +
           std::abs(direction[2]) * extent[2];
  }
  /// The greatest dot product of `direction` with a point of the box.
  [[nodiscard]] float farthest(const Vec3& direction) const {
    return direction[0] * center[0] + direction[1] * center[1] + direction[2] * center[2] +
           std::abs(direction[0]) * extent[0] + std::abs(direction[1]) * extent[1] +
           std::abs(direction[2]) * extent[2];
  }
};

Vec3 weighted_sum(const Vec3& a, float a_weight, const Vec3& b, float b_weight) {
  return {a[0] * a_weight + b[0] * b_weight, a[1] * a_weight + b[1] * b_weight,
          a[2] * a_weight + b[2] * b_weight};
}

/// Where an edge between texels is, from -1 to 1 across the face.
float texel_edge(const ViewVolume& light, std::uint32_t texel, float slack) {
  return (static_cast<float>(texel) + slack) * 2 / static_cast<float>(light.size) - 1;
}

/// A box along the axes of an orthographic view.
struct FlatBox {
  float left;
  float right;
  float top;
  float bottom;
  float nearest;

  FlatBox(const NearbyBox& box, const FaceAxes& axes)
      : left(box.middle(axes.right) - box.half_length(axes.right)),
        right(box.middle(axes.right) + box.half_length(axes.right)),
        top(box.middle(axes.down) - box.half_length(axes.down)),
        bottom(box.middle(axes.down) + box.half_length(axes.down)),
        nearest(box.middle(axes.forward) - box.half_length(axes.forward)) {}
};

/// All that an orthographic view can draw in a rectangle.
class RectPrism {
 public:
  RectPrism() = default;
  RectPrism(const ViewVolume& light, std::uint32_t face, const Rect& rect) : axes_(light.axes[0]) {
    const ViewVolume::Sheet& sheet = light.sheets[face];
    left_ = sheet.middle[0] + texel_edge(light, rect.x, -sheet.spill);
    right_ = sheet.middle[0] + texel_edge(light, rect.x + rect.width, sheet.spill);
    top_ = sheet.middle[1] + texel_edge(light, rect.y, -sheet.spill);
    bottom_ = sheet.middle[1] + texel_edge(light, rect.y + rect.height, sheet.spill);
    far_ = sheet.far_plane;
  }

  /// Negative if the box is wholly outside one side.
  [[nodiscard]] float overlap(const FlatBox& box) const {
    return lesser(
        lesser(lesser(box.right - left_, right_ - box.left), lesser(box.bottom - top_, bottom_ - box.top)),
        far_ - box.nearest);
  }
  [[nodiscard]] float overlap(const NearbyBox& box) const { return overlap(FlatBox(box, axes_)); }

 private:
  FaceAxes axes_;
  float left_ = 0;
  float right_ = 0;
  float top_ = 0;
  float bottom_ = 0;
  float far_ = 0;
};

/// The four planes through the light and the sides of a rectangle, facing in.
class RectPyramid {
 public:
  RectPyramid(const ViewVolume& light, std::uint32_t face, const Rect& rect) {
    const FaceAxes& axes = light.axes[face];
    const auto at = [&light](std::uint32_t texel, float slack) { return texel_edge(light, texel, slack); };
    normals_ = {weighted_sum(axes.right, 1, axes.forward, -at(rect.x, -light.spill)),
                weighted_sum(axes.right, -1, axes.forward, at(rect.x + rect.width, light.spill)),
                weighted_sum(axes.down, 1, axes.forward, -at(rect.y, -light.spill)),
                weighted_sum(axes.down, -1, axes.forward, at(rect.y + rect.height, light.spill))};
  }

  /// Negative if the box is wholly outside one plane.
  [[nodiscard]] float overlap(const NearbyBox& box) const {
    return lesser(lesser(box.farthest(normals_[0]), box.farthest(normals_[1])),
                  lesser(box.farthest(normals_[2]), box.farthest(normals_[3])));
  }

 private:
  std::array<Vec3, 4> normals_;
};

/// Exact for a box: it reaches a face if, at its farthest along that face's axis and no farther than the
/// range, the face is wide enough to take in the box's nearest point across the other two axes.
SHADOW_CACHE_VECTORISED std::uint32_t sweep_cube(const BoundsTable& bounds, std::size_t first,
                                                 std::size_t count, const ViewVolume& light,
                                                 std::uint32_t* __restrict faces) {
  const std::uint32_t present = light.faces;
  std::uint32_t any = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const NearbyBox box(bounds, first + i, light.position);
    float nearest = light.near_plane;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      nearest = greater(nearest, (std::abs(box.center[axis]) - box.extent[axis]) * light.cube_zoom);
    }
    std::uint32_t reached = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      reached |= box.extent[axis] + box.center[axis] >= nearest ? 1U << (2 * axis) : 0U;
      reached |= box.extent[axis] - box.center[axis] >= nearest ? 2U << (2 * axis) : 0U;
    }
    reached &= nearest <= light.far_plane ? present : 0U;
    reached &= (bounds.layers[first + i] & light.caster_mask) != 0 ? ~0U : 0U;
    faces[i] = reached;
    any |= reached;
  }
  return any;
}

SHADOW_CACHE_VECTORISED std::uint32_t sweep_frustum(const BoundsTable& bounds, std::size_t first,
                                                    std::size_t count, const ViewVolume& light,
                                                    std::uint32_t* __restrict faces) {
  const RectPyramid cone(light, 0, light.whole_face());
  const Vec3 backward = weighted_sum(light.axes[0].forward, -1, {}, 0);
  std::uint32_t any = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const NearbyBox box(bounds, first + i, light.position);
    const float depth_overlap = lesser(box.farthest(light.axes[0].forward) - light.near_plane,
                                       box.farthest(backward) + light.far_plane);
    std::uint32_t reached = lesser(cone.overlap(box), depth_overlap) < 0 ? 0U : 1U;
    reached &= (bounds.layers[first + i] & light.caster_mask) != 0 ? ~0U : 0U;
    faces[i] = reached;
    any |= reached;
  }
  return any;
}

template <std::uint32_t SHEETS>
[[gnu::always_inline]] inline std::uint32_t sweep_sheets(const BoundsTable& bounds, std::size_t first,
                                                         std::size_t count, const ViewVolume& light,
                                                         std::uint32_t* __restrict faces) {
  std::array<RectPrism, SHEETS> prisms;
  for (std::uint32_t face = 0; face < SHEETS; ++face) prisms[face] = {light, face, light.sheets[face].region};
  const std::uint32_t present = light.faces;
  std::uint32_t any = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const FlatBox box(NearbyBox(bounds, first + i, {}), light.axes[0]);
    std::uint32_t reached = 0;
    for (std::uint32_t face = 0; face < SHEETS; ++face)
      reached |= prisms[face].overlap(box) < 0 ? 0U : 1U << face;
    // With one sheet, GCC would turn this into a branch, and not vectorise the loop.
    if constexpr (SHEETS > 1) reached &= present;
    reached &= (bounds.layers[first + i] & light.caster_mask) != 0 ? ~0U : 0U;
    faces[i] = reached;
    any |= reached;
  }
  return any;
}

SHADOW_CACHE_VECTORISED std::uint32_t sweep_prism(const BoundsTable& bounds, std::size_t first,
                                                  std::size_t count, const ViewVolume& light,
                                                  std::uint32_t* __restrict faces) {
  return light.faces == 1 ? sweep_sheets<1>(bounds, first, count, light, faces)
                          : sweep_sheets<MAX_SHEETS>(bounds, first, count, light, faces);
}

/// Writes the faces that each entry of a run reaches, and returns those that any does.
std::uint32_t sweep(const BoundsTable& bounds, std::size_t first, const ViewVolume& light, RunFaces& faces) {
  const std::size_t count = std::min<std::size_t>(SWEEP_RUN, bounds.layers.size() - first);
  if (light.finite) {
    const auto kernel = light.shape == VolumeShape::cube      ? sweep_cube
                        : light.shape == VolumeShape::frustum ? sweep_frustum
                                                              : sweep_prism;
    return kernel(bounds, first, count, light, faces.data());
  }
  for (std::size_t i = 0; i < count; ++i) {
    faces[i] = (bounds.layers[first + i] & light.caster_mask) != 0 ? light.faces : 0;
  }
  return light.faces;
}

/// Writes the slots whose entry in `faces` has this face, and returns how many there are.
std::uint32_t slots_on_face(std::span<const std::uint32_t> slots, const FaceSet* faces, std::uint32_t face,
                            std::uint32_t* listed) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t LOW_BITS = 0x0101'0101'0101'0101;
  // Multiplying by this gathers the low bit of each byte in the top byte.
  constexpr std::uint64_t GATHER = 0x0102'0408'1020'4080;
  const Column<std::uint64_t> eights(faces, 1);
  std::uint32_t count = 0;
  std::size_t entry = 0;
  while (entry + 8 <= slots.size()) {
    const std::size_t first = entry;
    std::uint64_t found = 0;
    for (; entry + 8 <= std::min(first + 64, slots.size()); entry += 8) {
      found |= (((eights[entry] >> face) & LOW_BITS) * GATHER >> 56U) << (entry - first);
    }
    for (; found != 0; found &= found - 1)
      listed[count++] = slots[first + static_cast<std::size_t>(std::countr_zero(found))];
  }
  for (; entry < slots.size(); ++entry) {
    listed[count] = slots[entry];
    count += (faces[entry] >> face) & 1U;
  }
  return count;
}

/// Keeps those of at most a run of listed slots whose bounds reach the solid, and returns their number.
template <class Solid>
[[gnu::always_inline]] inline std::uint32_t keep_inside(const Solid& solid, const Vec3 light,
                                                        const BoundsTable& bounds, std::uint32_t* listed,
                                                        std::uint32_t count) {
  struct {
    std::array<std::array<float, SWEEP_RUN>, 3> center;
    std::array<std::array<float, SWEEP_RUN>, 3> extent;
  } run;
  const std::uint32_t padded = BoundsTable::padded(count);
  // Gathered apart from the test, so that in a large scene the cache misses overlap.
  for (std::uint32_t i = 0; i < padded; ++i) {
    const std::uint32_t slot = listed[std::min(i, count - 1)];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      run.center[axis][i] = bounds.center[axis][slot];
      run.extent[axis][i] = bounds.extent[axis][slot];
    }
  }
  std::array<float, SWEEP_RUN> overlaps;
  for (std::uint32_t i = 0; i < padded; ++i) overlaps[i] = solid.overlap(NearbyBox(run, i, light));
  std::uint32_t kept = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    listed[kept] = listed[i];
    kept += overlaps[i] < 0 ? 0 : 1;
  }
  return kept;
}

SHADOW_CACHE_VECTORISED std::uint32_t keep_in_rect(const ViewVolume& light, std::uint32_t face,
                                                   const Rect& rect, const BoundsTable& bounds,
                                                   std::uint32_t* listed, std::uint32_t count) {
  return light.shape == VolumeShape::prism
             ? keep_inside(RectPrism(light, face, rect), light.position, bounds, listed, count)
             : keep_inside(RectPyramid(light, face, rect), light.position, bounds, listed, count);
}

}  // namespace

void CasterList::select(const BoundsTable& bounds, const ViewVolume& light) {
  entries.clear();
  faces.clear();
  reached = 0;
  RunFaces swept;
  std::array<std::uint32_t, SWEEP_RUN> run_slots;
  std::array<FaceSet, SWEEP_RUN> run_faces;
  for (std::uint32_t first = 0; first < bounds.count; first += SWEEP_RUN) {
    const std::uint32_t any = sweep(bounds, first, light, swept);
    if (any == 0) continue;
    reached |= any;
    // Which casters pass is unpredictable, so each is written and only then kept or not.
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < std::min(SWEEP_RUN, bounds.count - first); ++i) {
      run_slots[kept] = first + i;
      run_faces[kept] = static_cast<FaceSet>(swept[i]);
      kept += swept[i] != 0 ? 1 : 0;
    }
    entries.insert(entries.end(), run_slots.begin(), run_slots.begin() + kept);
    faces.insert(faces.end(), run_faces.begin(), run_faces.begin() + kept);
  }
}

std::size_t CasterList::face_count() const {
  std::size_t count = 0;
  // Multiplying and masking leaves each of a set's bits in a nibble of its own, and then adds those up.
  for (const FaceSet set : faces) count += ((set * 0x0804'0201U >> 3U) & 0x1111'1111U) * 0x1111'1111U >> 28U;
  return count;
}

FaceSet reached_faces(const BoundsTable& bounds, const ViewVolume& light) {
  RunFaces reached;
  std::uint32_t any = 0;
  for (std::uint32_t first = 0; first < bounds.count; first += SWEEP_RUN)
    any |= sweep(bounds, first, light, reached);
  return static_cast<FaceSet>(any);
}

std::size_t CasterList::bytes_kept() const {
  return heap_bytes(entries, faces);
}

void CasterList::add_redraw(Redraw redraw, std::uint32_t face, const BoundsTable& bounds,
                            const ViewVolume& light, Plan& plan) const {
  redraw.first_caster = static_cast<std::uint32_t>(plan.casters.size());
  std::array<std::uint32_t, SWEEP_RUN> listed;
  for (std::size_t first = 0; first < entries.size(); first += SWEEP_RUN) {
    const std::span run(&entries[first], std::min<std::size_t>(SWEEP_RUN, entries.size() - first));
    std::uint32_t count = slots_on_face(run, &faces[first], face, listed.data());
    if (redraw.rect != light.region(face) && light.finite)
      count = keep_in_rect(light, face, redraw.rect, bounds, listed.data(), count);
    plan.casters.insert(plan.casters.end(), listed.begin(), listed.begin() + count);
  }
  redraw.caster_count = static_cast<std::uint32_t>(plan.casters.size()) - redraw.first_caster;
  plan.redraws.push_back(redraw);
}

}  // namespace shadow_cache
