#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "render/playback.hpp"

namespace shadowbench {

struct FaceDifference {
  /// A position in WorldState::lights.
  std::uint32_t light = 0;
  std::uint32_t face = 0;
  std::uint32_t texels = 0;
};

/// Compares atlases bit for bit on the device, reading back one count per face.
class AtlasComparer {
 public:
  explicit AtlasComparer(Graphics& graphics);
  ~AtlasComparer();

  /// The wanted faces that differ, in light and face order. Both have drawn the same views.
  std::vector<FaceDifference> compare(const ShadowMaps& a, const ShadowMaps& b);

 private:
  class Pass;
  std::unique_ptr<Pass> pass_;
};

}  // namespace shadowbench
