// Caches that see a change, and misjudge where it shows.
#include <algorithm>
#include <numbers>
#include <set>
#include <utility>

#include "test_caches/diff_cache.hpp"
#include "test_caches/hash_cache.hpp"

namespace test_caches {
namespace {

Point axis_lengths(const Model& model) {
  return {length(model_axis(model, 0)), length(model_axis(model, 1)), length(model_axis(model, 2))};
}

Sphere scaled_sphere(const Caster& caster, double scale) {
  const Box local = local_box(caster.shape);
  return {transformed(caster.model, local.centre), length(local.half) * scale};
}

/// Takes the scale along x for the scale along every axis.
struct UniformScale : HashCache {
  Sphere sphere(const Caster& caster) override { return scaled_sphere(caster, axis_lengths(caster.model).x); }
};

struct MeanScale : HashCache {
  Sphere sphere(const Caster& caster) override {
    return scaled_sphere(caster, dot(axis_lengths(caster.model), {1, 1, 1}) / 3);
  }
};

/// Reads the scale off the diagonal, which a turn shrinks.
struct DiagonalScale : HashCache {
  Sphere sphere(const Caster& caster) override {
    const Model& model = caster.model;
    return scaled_sphere(caster, std::max({std::abs(model[0]), std::abs(model[5]), std::abs(model[10])}));
  }
};

/// Assumes that a mesh lies about its origin.
struct CentredMesh : HashCache {
  Sphere sphere(const Caster& caster) override {
    return {point(caster.position()), HashCache::sphere(caster).radius};
  }
};

/// Reads a mesh's bounds when it first sees the mesh.
struct FirstMeshBounds : HashCache {
  Sphere sphere(const Caster& caster) override {
    Caster seen = caster;
    seen.shape = shapes.emplace(caster.shape.mesh, caster.shape).first->second;
    return HashCache::sphere(seen);
  }
  std::map<std::uint32_t, Shape> shapes;
};

/// Works out a caster's sphere when it moves or its mesh is rewritten, and not when the mesh is swapped.
struct SwappedMeshBounds : HashCache {
  Sphere sphere(const Caster& caster) override {
    auto& [hash, kept] = spheres[caster.id];
    const std::uint64_t now = hash_of(caster.model, caster.shape.generation);
    if (std::exchange(hash, now) != now) kept = HashCache::sphere(caster);
    return kept;
  }
  std::map<std::uint32_t, std::pair<std::uint64_t, Sphere>> spheres;
};

/// Takes a light's reach for a sphere of its range.
struct RangeSphere : HashCache {
  bool reaches(const Light& light, const Sphere& bounds) const override {
    return HashCache::reaches(light, bounds) &&
           (light.spot ||
            length(bounds.centre - point(light.view.position)) <= light.view.range + bounds.radius);
  }
};

/// Gives a spot a point light's reach, which the corners of a wide one pass.
struct WideSpot : HashCache {
  bool reaches(const Light& light, const Sphere& bounds) const override {
    return HashCache::reaches(light, bounds) &&
           length(bounds.centre - point(light.view.position)) <=
               1.001 * std::numbers::sqrt3 * light.view.range + bounds.radius;
  }
};

/// Takes a spot's square map for a round one.
struct RoundCone : HashCache {
  bool reaches(const Light& light, const Sphere& bounds) const override {
    return HashCache::reaches(light, bounds) &&
           (!light.spot || meets_cone(light, std::atan(half_width(light)), bounds));
  }
};

/// Drops what has its centre behind a spot.
struct BehindSpot : HashCache {
  bool reaches(const Light& light, const Sphere& bounds) const override {
    return HashCache::reaches(light, bounds) &&
           (!light.spot || dot(bounds.centre - point(light.view.position), point(light.view.direction)) > 0);
  }
};

/// Takes casters of a few hundredths of a unit for too small to show.
struct SmallCasters : HashCache {
  bool reaches(const Light& light, const Sphere& bounds) const override {
    return bounds.radius > 0.02 && HashCache::reaches(light, bounds);
  }
};

/// Lists a light's casters again when one changes or the light moves, and not when it reaches farther.
struct ReachGrows : DiffCache {
  void patch(const Light& light, const Changes& changed) override {
    Light culling = light;
    culling.view.range = ranges[key(light)];
    DiffCache::patch(culling, changed);
  }
  void plan(Scene scene) override {
    for (const Light& light : scene.lights) {
      const auto before = rows.find(key(light));
      if (before == rows.end() || before->second.view.position != light.view.position)
        ranges[key(light)] = light.view.range;
    }
    DiffCache::plan(scene);
  }
  std::map<std::uint64_t, float> ranges;
};

struct NewBoxOnly : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    for (Change& change : changed) {
      if (change.now != nullptr && change.before != nullptr && change.before->model != change.now->model)
        change.before = nullptr;
    }
    return changed;
  }
};

/// A new material comes first in a chain of `else if`, and dirties only where the caster is now.
struct MaterialHidesMove : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    for (Change& change : changed) {
      if (change.now != nullptr && change.before != nullptr &&
          change.before->material != change.now->material)
        change.before = nullptr;
    }
    return changed;
  }
};

/// Finds a caster's old box from its old matrix and the mesh as it is now.
struct OldBoxFromNewMesh : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    for (const auto& [before, now] : changed) {
      if (before != nullptr && now != nullptr && before->shape.mesh == now->shape.mesh)
        previous.casters[before->slot].shape = now->shape;
    }
    return changed;
  }
};

/// A caster that leaves dirties the place where it first was.
struct LeavesFromFirstPlace : DiffCache {
  Changes changes(const Scene& scene) override {
    for (const Caster& caster : scene.casters) first.emplace(caster.id, caster);
    Changes changed = DiffCache::changes(scene);
    for (Change& change : changed) {
      if (change.now == nullptr) change.before = &first.at(change.before->id);
    }
    return changed;
  }
  std::map<std::uint32_t, Caster> first;
};

/// Transforms the least and the greatest corner, and not the other six.
struct TwoCorners : DiffCache {
  Box box(const Caster& caster) const override {
    const Point least = transformed(caster.model, point(caster.shape.least));
    const Point most = transformed(caster.model, point(caster.shape.most));
    return {(least + most) * 0.5, magnitudes(most - least) * 0.5};
  }
};

/// Takes the matrix's rows for its columns when it turns the box.
struct TransposedExtent : DiffCache {
  Box box(const Caster& caster) const override {
    const Point half = local_box(caster.shape).half;
    const auto along = [&](std::size_t axis) {
      return dot(magnitudes(model_axis(caster.model, axis)), half);
    };
    return {world_box(caster).centre, {along(0), along(1), along(2)}};
  }
};

/// A mirrored caster's box comes out inside out, and meets nothing.
struct MirroredBox : HashCache {
  Sphere sphere(const Caster& caster) override {
    const Point x = model_axis(caster.model, 0);
    const Point y = model_axis(caster.model, 1);
    const Point normal{x.y * y.z - x.z * y.y, x.z * y.x - x.x * y.z, x.x * y.y - x.y * y.x};
    const Sphere right = HashCache::sphere(caster);
    return {right.centre, dot(normal, model_axis(caster.model, 2)) < 0 ? 0 : right.radius};
  }
};

/// Dirties a face only if a corner of the box lies in it.
struct CornerInFace : DiffCache {
  std::optional<Span> span(const Light& light, const Corners& corners) const override {
    const auto inside = [](const Point& at) { return std::max(std::abs(at.x), std::abs(at.y)) <= at.z; };
    return std::ranges::any_of(corners, inside) ? DiffCache::span(light, corners) : std::nullopt;
  }
};

/// Leaves out the corners behind the light, and does not clip the edges to them.
struct UnclippedBox : DiffCache {
  std::optional<Span> span(const Light& light, const Corners& corners) const override {
    if (!DiffCache::span(light, corners)) return std::nullopt;
    return projected(light, corners);
  }
};

/// Rounds a rectangle's far edges down.
struct TruncatedRectangle : DiffCache {
  std::optional<Span> span(const Light& light, const Corners& corners) const override {
    std::optional<Span> covered = DiffCache::span(light, corners);
    if (covered)
      covered = {covered->left, covered->top, std::floor(covered->right), std::floor(covered->bottom)};
    return covered;
  }
};

/// Turns a spot's image over only when it points straight up or down.
struct SteepSpot : DiffCache {
  FaceBasis basis(const Light& light, std::uint32_t face) const override {
    const bool upright = std::abs(light.view.direction[1]) > 0.9999F;
    return light.spot && !upright ? spot_basis(light, {0, 1, 0}) : face_basis(light, face);
  }
};

/// Has the +y face of a point light upside down.
struct FlippedTopFace : DiffCache {
  FaceBasis basis(const Light& light, std::uint32_t face) const override {
    FaceBasis axes = face_basis(light, face);
    if (face == 2) axes.down = axes.down * -1;
    return axes;
  }
};

/// Measures a spot's rectangles in a point face's texels.
struct OneFaceSize : DiffCache {
  std::optional<Span> span(const Light& light, const Corners& corners) const override {
    Light measured = light;
    measured.size = previous.atlas.point_size;
    return DiffCache::span(measured, corners);
  }
};

/// Takes a caster whose box holds the light for its housing, and leaves it out.
struct Housing : HashCache {
  bool casts_for(const Light& light, const Caster& caster) const override {
    const Box box = world_box(caster);
    const Point room = box.half - magnitudes(box.centre - point(light.view.position));
    return HashCache::casts_for(light, caster) && std::min({room.x, room.y, room.z}) < 0;
  }
};

/// Takes a matrix that cannot be inverted for a hidden caster.
struct FlatCasters : HashCache {
  bool casts_for(const Light& light, const Caster& caster) const override {
    const Point scale = axis_lengths(caster.model);
    return HashCache::casts_for(light, caster) && scale.x * scale.y * scale.z != 0;
  }
};

/// Has a near plane of its own.
struct OwnNearPlane : DiffCache {
  std::optional<Span> span(const Light& light, const Corners& corners) const override {
    const auto too_near = [](const Point& at) { return at.z < 0.1; };
    return std::ranges::all_of(corners, too_near) ? std::nullopt : DiffCache::span(light, corners);
  }
};

/// Leaves out a caster whose sphere lies behind the middle of a nearer one's, which may have holes.
struct Occluded : HashCache {
  std::vector<Caster> casters_of(const Light& light, const Scene& scene) override {
    std::vector<Caster> casters = HashCache::casters_of(light, scene);
    const Point eye = point(light.view.position);
    const auto hides = [&](const Caster& front, const Caster& back) {
      const Sphere near = sphere(front);
      const Sphere far = sphere(back);
      const double shrink = length(near.centre - eye) / length(far.centre - eye);
      return front.cutout.tested != 0 && shrink < 0.8 &&
             length((far.centre - eye) * shrink - (near.centre - eye)) + far.radius * shrink <
                 near.radius / 2;
    };
    const std::vector<Caster> all = casters;
    std::erase_if(casters, [&](const Caster& back) {
      return all.size() < 64 &&
             std::ranges::any_of(all, [&](const Caster& front) { return hides(front, back); });
    });
    return casters;
  }
};

/// Drops a rectangle that lies inside an earlier one of the same face, whatever the light.
struct MergesAcrossLights : DiffCache {
  void plan(Scene scene) override {
    DiffCache::plan(scene);
    for (const shadow_cache_redraw& next : std::exchange(redraws, {})) {
      const auto holds = [&next](const shadow_cache_redraw& earlier) {
        const shadow_cache_rect& a = earlier.rect;
        const shadow_cache_rect& b = next.rect;
        return earlier.face == next.face && a.x < b.x && a.y < b.y && a.x + a.width > b.x + b.width &&
               a.y + a.height > b.y + b.height;
      };
      if (std::ranges::none_of(redraws, holds)) redraws.push_back(next);
    }
  }
};

}  // namespace

Caches bounds_mistakes() {
  return {named<UniformScale>("uniform-scale"),
          named<MeanScale>("mean-scale"),
          named<DiagonalScale>("diagonal-scale"),
          named<CentredMesh>("centred-mesh"),
          named<FirstMeshBounds>("first-mesh-bounds"),
          named<SwappedMeshBounds>("swapped-mesh-bounds"),
          named<RangeSphere>("range-sphere"),
          named<WideSpot>("wide-spot"),
          named<RoundCone>("round-cone"),
          named<BehindSpot>("behind-spot"),
          named<SmallCasters>("small-casters"),
          named<ReachGrows>("reach-grows"),
          named<NewBoxOnly>("new-box-only"),
          named<MaterialHidesMove>("material-hides-move"),
          named<OldBoxFromNewMesh>("old-box-from-new-mesh"),
          named<LeavesFromFirstPlace>("leaves-from-first-place"),
          named<TwoCorners>("two-corners"),
          named<TransposedExtent>("transposed-extent"),
          named<MirroredBox>("mirrored-box"),
          named<CornerInFace>("corner-in-face"),
          named<UnclippedBox>("unclipped-box"),
          named<TruncatedRectangle>("truncated-rectangle"),
          named<SteepSpot>("steep-spot"),
          named<FlippedTopFace>("flipped-top-face"),
          named<OneFaceSize>("one-face-size"),
          named<Housing>("housing"),
          named<FlatCasters>("flat-casters"),
          named<OwnNearPlane>("own-near-plane"),
          named<Occluded>("occluded"),
          named<MergesAcrossLights>("merges-across-lights")};
}

}  // namespace test_caches
