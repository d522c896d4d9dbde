#pragma once

#include <cstdint>

namespace shadowbench {

/// The work of one frame of the shadow pass. It is the same on every device.
struct FrameCounters {
  /// Meshes drawn, directly, indirectly or as instances of a block.
  std::uint64_t draws = 0;
  /// Faces of the atlas with at least one redrawn texel.
  std::uint64_t faces = 0;
  /// Texels cleared or restored, in the atlas and the static layer.
  std::uint64_t texels = 0;
  /// Vulkan commands recorded, without timestamps and labels.
  std::uint64_t commands = 0;

  bool operator==(const FrameCounters&) const = default;
};

}  // namespace shadowbench
