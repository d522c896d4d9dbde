#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "image/texel_ages.hpp"
#include "render/atlas_comparer.hpp"

namespace shadowbench {

struct FaceLateness : Lateness {
  /// A position in WorldState::lights.
  std::uint32_t light = 0;
  std::uint32_t face = 0;
};

/// Follows the age of every texel in one cache's atlases, from their first frame on. Ages belong to places in
/// an atlas, so they hold however maps scroll or change owners. Only faces that were drawn or differ are read
/// back.
class AtlasAges {
 public:
  explicit AtlasAges(Graphics& graphics);
  ~AtlasAges();

  /// Call once a frame, after `cached` carried out `plan`. `differing` compares it with `expected`, and the
  /// answer has one entry for each of those.
  const std::vector<FaceLateness>& judge(const ShadowMaps& expected, const ShadowMaps& cached,
                                         const shadow_cache::Plan& plan,
                                         std::span<const FaceDifference> differing);

  /// In place of `judge`, on a frame on which neither the scene nor the cache's atlases changed.
  const std::vector<FaceLateness>& repeat();

 private:
  class Judge;
  std::unique_ptr<Judge> judge_;
};

}  // namespace shadowbench
