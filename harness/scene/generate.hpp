#pragma once

#include <cstdint>
#include <string>

namespace shadowbench {

/// The scene flags, and a scenario's `generate` table.
struct GenerateOptions {
  std::string preset = "yard";
  /// Every caster, the instances of blocks included.
  std::uint32_t meshes = 200;
  std::uint32_t point_lights = 4;
  std::uint32_t spot_lights = 0;
  std::uint32_t movers = 0;
  std::uint32_t moving_lights = 0;
  std::uint32_t cutouts = 0;
  std::uint32_t blocks = 0;
  std::uint32_t cookies = 0;
  std::uint32_t size = 256;
  std::uint32_t seed = 1;

  bool operator==(const GenerateOptions&) const = default;
};

}  // namespace shadowbench
