// For the tests: a ray-cast model of the atlases, which shares none of the policies' geometry.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "shadow_cache/views.hpp"
#include "test_scene.hpp"
#include "views/vector_math.hpp"

namespace shadow_cache {

/// An instance as a solid box, with a number that stands for all that its shadow depends on.
struct Solid {
  std::array<DoubleVec3, 3> inverse{};
  DoubleVec3 translation{};
  Box box;
  std::size_t signature = 0;

  Solid(const TestScene& scene, const TestScene::Instance& instance)
      : box(scene.meshes[instance.mesh].bounds) {
    const auto at = [&](std::size_t row, std::size_t column) -> double {
      return instance.model[4 * (column % 3) + row % 3];
    };
    const auto cofactor = [&](std::size_t r, std::size_t c) {
      return at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
    };
    const double determinant =
        at(0, 0) * cofactor(0, 0) + at(0, 1) * cofactor(0, 1) + at(0, 2) * cofactor(0, 2);
    for (std::size_t row = 0; row < 3; ++row) {
      translation[row] = instance.model[12 + row];
      for (std::size_t column = 0; column < 3; ++column)
        inverse[row][column] = cofactor(column, row) / determinant;
    }
    const auto mix = [this](double value) { signature = signature * 31 + std::hash<double>()(value); };
    for (const float value : instance.model) mix(value);
    mix(instance.mesh);
    mix(scene.meshes[instance.mesh].generation);
    if (const ShadowMaterial& material = scene.materials[instance.material]; is_cutout(material.alpha_mode)) {
      mix(material.alpha_cutoff);
      mix(material.albedo_tex);
      mix(scene.textures[static_cast<std::size_t>(material.albedo_tex)]);
    }
  }

  [[nodiscard]] bool hit(const DoubleVec3& origin, const DoubleVec3& ray, double near, double far) const {
    for (std::size_t axis = 0; axis < 3 && near <= far; ++axis) {
      const DoubleVec3& row = inverse[axis];
      const double start = row[0] * (origin[0] - translation[0]) + row[1] * (origin[1] - translation[1]) +
                           row[2] * (origin[2] - translation[2]);
      const double step = row[0] * ray[0] + row[1] * ray[1] + row[2] * ray[2];
      const double a = (box.min[axis] - start) / step;
      const double b = (box.max[axis] - start) / step;
      near = std::max(near, std::min(a, b));
      far = std::min(far, std::max(a, b));
    }
    return near <= far;
  }
};

/// A view as a plan names it: Redraw::light and Redraw::face.
using ViewName = std::pair<std::uint32_t, std::uint32_t>;

/// What each slot adds to the texels of one wanted view on one frame.
struct ViewCoverage {
  View view;
  /// By slot, and counted across the tile.
  std::vector<std::vector<std::uint32_t>> texels;
  std::vector<std::size_t> signatures;

  ViewCoverage(const View& of, const TestScene& scene, const std::vector<Solid>& solids)
      : view(of), texels(solids.size()) {
    const DoubleAxes inverse = widened(view.axes).inverse();
    const auto across = [&](std::uint32_t texel) { return (texel + 0.5) * 2 / view.tile.size - 1; };
    const bool flat = view.projection == Projection::orthographic;
    for_each_texel(view.window, [&](std::uint32_t x, std::uint32_t y) {
      const DoubleVec3 origin = flat ? view.origin + inverse.at(across(x), across(y), 0) : view.origin;
      const DoubleVec3 ray = flat ? inverse.forward : inverse.at(across(x), across(y), 1);
      for (std::size_t slot = 0; slot < solids.size(); ++slot) {
        if ((view.caster_mask & scene.instances[slot].layers) != 0 &&
            solids[slot].hit(origin, ray, flat ? -1e9 : view.near_plane, view.far_plane)) {
          texels[slot].push_back(y * view.tile.size + x);
        }
      }
    });
    const std::size_t key =
        std::hash<double>()(view.origin[0] + view.origin[1] + view.origin[2] + view.generation);
    for (const Solid& solid : solids) signatures.push_back(solid.signature * (2 * key + 1));
  }

  void draw(std::uint32_t slot, std::vector<std::size_t>& tile) const {
    for (const std::uint32_t texel : texels.at(slot)) tile[texel] += signatures[slot];
  }

  template <class Visit>
  static void for_each_texel(const Rect& rect, Visit visit) {
    for (std::uint32_t y = rect.y; y < rect.y + rect.height; ++y) {
      for (std::uint32_t x = rect.x; x < rect.x + rect.width; ++x) visit(x, y);
    }
  }
};

using Coverage = std::map<ViewName, ViewCoverage>;

inline Coverage cast_rays(const TestScene& scene) {
  std::vector<Solid> solids;
  solids.reserve(scene.instances.size());
  for (const TestScene::Instance& instance : scene.instances) solids.emplace_back(scene, instance);
  Coverage coverage;
  const FrameInputs frame = scene.inputs();
  for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& group) {
    for (std::uint32_t face = 0; face < group.count; ++face)
      coverage.try_emplace({light, face}, group.view(face), scene, solids);
  });
  for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) {
    if (scene.views[entry].wanted != 0)
      coverage.try_emplace({frame.lights.count + entry, 0}, scene.views[entry], scene, solids);
  }
  return coverage;
}

/// Each texel holds the sum of the signatures of the solids on its ray.
class ModelAtlas {
 public:
  /// No layer is larger.
  static constexpr std::uint32_t SIDE = 32;

  /// Returns false if the plan leaves a window, or draws a texel twice.
  bool carry_out(const Plan& plan, const Coverage& coverage) {
    bool valid = true;
    ++plans_;
    for (const bool in_static : {true, false}) {
      for (const Redraw& redraw : plan.redraws) {
        if ((redraw.operation == Operation::redraw_static) != in_static) continue;
        const ViewCoverage& covered = coverage.at({redraw.light, redraw.face});
        const Tile& tile = covered.view.tile;
        valid = valid && redraw.rect.within(covered.view.window).area() == redraw.rect.area();
        std::vector<std::size_t> fresh(tile.whole().area());
        for (const std::uint32_t slot : plan.casters_of(redraw)) covered.draw(slot, fresh);
        std::vector<Texel>& target = layer(tile, in_static);
        const std::vector<Texel>& baked = layer(tile, true);
        ViewCoverage::for_each_texel(redraw.rect, [&](std::uint32_t x, std::uint32_t y) {
          const std::uint32_t at = (tile.y + y) * SIDE + tile.x + x;
          valid = valid && target.at(at).drawn_by != plans_;
          target[at] = {
              fresh.at(y * tile.size + x) + (redraw.operation == Operation::restore ? baked[at].sum : 0),
              plans_};
        });
      }
    }
    return valid;
  }

  bool is_right(const ViewCoverage& covered) {
    const Tile& tile = covered.view.tile;
    std::vector<std::size_t> right(tile.whole().area());
    for (std::uint32_t slot = 0; slot < covered.texels.size(); ++slot) covered.draw(slot, right);
    const std::vector<Texel>& held = layer(tile, false);
    bool same = true;
    ViewCoverage::for_each_texel(covered.view.window, [&](std::uint32_t x, std::uint32_t y) {
      same = same && held.at((tile.y + y) * SIDE + tile.x + x).sum == right[y * tile.size + x];
    });
    return same;
  }

  void wipe() { layers_.clear(); }

 private:
  struct Texel {
    std::size_t sum = 12345;
    std::uint32_t drawn_by = 0;
  };

  std::vector<Texel>& layer(const Tile& tile, bool in_static) {
    return layers_.try_emplace({tile.atlas, tile.layer, in_static}, SIDE * SIDE).first->second;
  }

  std::uint32_t plans_ = 0;
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool>, std::vector<Texel>> layers_;
};

}  // namespace shadow_cache
