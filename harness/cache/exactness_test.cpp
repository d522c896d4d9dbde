// Random edits against a ray-cast model of the atlas, which shares none of the policies' geometry.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "random_editor.hpp"
#include "shadow_cache/culler.hpp"

namespace shadow_cache {
namespace {

using Point = std::array<double, 3>;

/// An instance as a solid box, with a number that stands for all that its shadow depends on.
struct Solid {
  std::array<Point, 3> inverse{};
  Point translation{};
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

  [[nodiscard]] bool hit(const Vec3& origin, const Point& ray, double near, double far) const {
    for (std::size_t axis = 0; axis < 3 && near <= far; ++axis) {
      const Point& row = inverse[axis];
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

/// Each texel holds the sum of the signatures of the solids on its ray.
class ModelAtlas {
 public:
  using Face = std::vector<std::size_t>;

  /// What each slot adds to each face of each light on this frame.
  struct Coverage {
    std::vector<std::size_t> signatures;
    std::map<std::array<std::uint32_t, 3>, std::vector<std::uint32_t>> texels;
  };

  static Coverage cast(const TestScene& scene) {
    Coverage coverage;
    const FrameInputs frame = scene.inputs();
    for (std::uint32_t slot = 0; slot < scene.instances.size(); ++slot) {
      const Solid solid(scene, scene.instances[slot]);
      coverage.signatures.push_back(solid.signature);
      for (std::uint32_t light = 0; light < scene.lights.size(); ++light) {
        const TestScene::Light& lamp = scene.lights[light];
        if (!frame.owns_row(light) || (lamp.caster_mask & scene.instances[slot].layers) == 0) continue;
        for (std::uint32_t face = 0; face < face_count(lamp.kind); ++face) {
          coverage.texels[{light, face, slot}] = covered(solid, lamp, face_axes(frame.lights, light, face));
        }
      }
    }
    return coverage;
  }

  void carry_out(const Plan& plan, const TestScene& scene, const Coverage& coverage) {
    for (const bool static_pass : {true, false}) {
      for (const Redraw& redraw : plan.redraws) {
        if ((redraw.operation == Operation::redraw_static) != static_pass) continue;
        const TestScene::Light& light = scene.lights[redraw.light];
        Face fresh = redraw.operation == Operation::restore ? face(light, redraw.face, true) : Face(TEXELS);
        for (const std::uint32_t slot : plan.casters_of(redraw)) {
          for (const std::uint32_t texel : coverage.texels.at({redraw.light, redraw.face, slot}))
            fresh[texel] += coverage.signatures[slot];
        }
        Face& target = face(light, redraw.face, static_pass);
        for (std::uint32_t y = redraw.rect.y; y < redraw.rect.y + redraw.rect.height; ++y) {
          for (std::uint32_t x = redraw.rect.x; x < redraw.rect.x + redraw.rect.width; ++x)
            target.at(y * SIZE + x) = fresh[y * SIZE + x];
        }
      }
    }
  }

  bool is_right(const TestScene& scene, const Coverage& coverage) {
    std::map<std::array<std::uint32_t, 2>, Face> right;
    for (std::uint32_t light = 0; light < scene.lights.size(); ++light) {
      if (!scene.inputs().owns_row(light)) continue;
      for (std::uint32_t index = 0; index < face_count(scene.lights[light].kind); ++index)
        right[{light, index}].resize(TEXELS);
    }
    for (const auto& [key, texels] : coverage.texels) {
      Face& sums = right[{key[0], key[1]}];
      for (const std::uint32_t texel : texels) sums[texel] += coverage.signatures[key[2]];
    }
    return std::ranges::all_of(right, [&](const auto& entry) {
      return face(scene.lights[entry.first[0]], entry.first[1], false) == entry.second;
    });
  }

  static constexpr std::uint32_t SIZE = 7;

 private:
  static constexpr std::uint32_t TEXELS = SIZE * SIZE;

  static std::vector<std::uint32_t> covered(const Solid& solid, const TestScene::Light& light,
                                            const FaceAxes& axes) {
    const double zoom_squared = std::pow(std::hypot(axes.right[0], axes.right[1], axes.right[2]), 2);
    const auto across = [zoom_squared](std::uint32_t texel) {
      return ((texel + 0.5) * 2 / SIZE - 1) / zoom_squared;
    };
    std::vector<std::uint32_t> texels;
    for (std::uint32_t texel = 0; texel < TEXELS; ++texel) {
      Point ray;
      for (std::size_t i = 0; i < 3; ++i)
        ray[i] = axes.forward[i] + across(texel % SIZE) * axes.right[i] + across(texel / SIZE) * axes.down[i];
      if (solid.hit(light.position, ray, 0.05, light.range)) texels.push_back(texel);
    }
    return texels;
  }

  Face& face(const TestScene::Light& light, std::uint32_t index, bool in_static_layer) {
    constexpr std::size_t NEVER_DRAWN = 12345;
    return faces_.try_emplace({light.kind, light.row, index, in_static_layer}, TEXELS, NEVER_DRAWN)
        .first->second;
  }

  std::map<std::tuple<LightKind, std::int32_t, std::uint32_t, bool>, Face> faces_;
};

/// Plays 60 frames under every policy, and gives the name of the first whose atlas goes wrong.
std::string first_wrong_policy(std::uint32_t seed, const std::function<void(Plan&)>& spoil,
                               std::set<Tactic>* tactics = nullptr) {
  RandomEditor editor(seed, ModelAtlas::SIZE);
  Culler culler;
  std::map<std::string_view, std::pair<std::unique_ptr<Policy>, ModelAtlas>> players;
  for (const std::string_view name : POLICY_NAMES) players[name].first = make_policy(name);
  for (int frame = 0; frame < 60; ++frame) {
    editor.next_frame();
    const FrameInputs inputs = editor.scene.inputs();
    const ModelAtlas::Coverage coverage = ModelAtlas::cast(editor.scene);
    for (auto& [name, player] : players) {
      Plan plan = culler.with_casters(inputs, player.first->plan(inputs));
      spoil(plan);
      if (tactics != nullptr)
        std::ranges::copy(player.first->tactics(), std::inserter(*tactics, tactics->end()));
      player.second.carry_out(plan, editor.scene, coverage);
      if (!player.second.is_right(editor.scene, coverage)) return std::string(name);
    }
  }
  return "";
}

TEST(Exactness, NoPolicyLeavesAStaleTexelUnderRandomEdits) {
  std::set<Tactic> tactics;
  for (std::uint32_t seed = 0; seed < 12; ++seed)
    EXPECT_EQ(first_wrong_policy(seed, [](Plan&) {}, &tactics), "") << "seed " << seed;
  EXPECT_EQ(tactics.size(), TACTIC_NAMES.size());
}

TEST(Exactness, TheModelSeesANarrowedRectangleAndAStaleStaticLayer) {
  const auto narrow = [](Plan& plan) {
    for (Redraw& redraw : plan.redraws) redraw.rect.width -= redraw.rect.width < ModelAtlas::SIZE ? 1 : 0;
  };
  EXPECT_NE(first_wrong_policy(1, narrow), "");
  const auto skip_static = [](Plan& plan) {
    std::erase_if(plan.redraws,
                  [](const Redraw& redraw) { return redraw.operation == Operation::redraw_static; });
  };
  EXPECT_EQ(first_wrong_policy(1, skip_static), "layered");
}

}  // namespace
}  // namespace shadow_cache
