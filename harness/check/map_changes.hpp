// What really changed between two frames of the twin: the least that any policy could redraw.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "render/light_maps.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

/// A face whose raw bits changed.
struct FaceChange {
  std::uint32_t light_id = 0;
  std::uint32_t face = 0;
  std::uint64_t texels = 0;
  /// The smallest rectangle around those texels.
  shadow_cache::Rect bounds;
};

/// A map that is new, or has another size, changed whole. So did all maps if the atlas lost its contents,
/// and a face that went to another tile. Faces that are not wanted are left out, here and below.
std::vector<FaceChange> raw_changes(std::span<const LightMap> before, std::span<const LightMap> after,
                                    bool atlas_lost);

/// The faces that differ as users see them, by the light's name. A map that appears, vanishes or has another
/// size differs in every face.
std::vector<LightFaces> visible_changes(std::span<const LightMap> before, std::span<const LightMap> after);

/// A policy that also derives from this is told, before each plan, what the frame really changed. It is how
/// a planted fault misses by exactly one texel.
class ChangeWitness {
 public:
  virtual ~ChangeWitness() = default;
  virtual void witness(std::span<const FaceChange> changes) = 0;
};

}  // namespace shadowbench
