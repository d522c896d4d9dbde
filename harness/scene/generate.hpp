#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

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
  std::uint32_t churn = 0;
  std::uint32_t deforming = 0;
  /// 0 shows the policy one packed array for each column.
  std::uint32_t stride = 0;
  std::uint32_t suns = 0;
  std::uint32_t cascades = 4;
  /// Degrees a frame.
  double sun_speed = 0;
  /// Units a frame.
  double camera_speed = 0;
  /// 0 or 1.
  std::uint32_t cull_lights = 0;

  /// Whether anything changes from frame to frame.
  [[nodiscard]] bool moves() const {
    return movers > 0 || moving_lights > 0 || churn > 0 || deforming > 0 || sun_speed > 0 || camera_speed > 0;
  }
  bool operator==(const GenerateOptions&) const = default;
};

inline constexpr std::array<std::string_view, 4> PRESET_NAMES = {"yard", "rooms", "forest", "plaza"};

/// What a preset takes for the flags that are left out: `forest` has cutouts and blocks, and `plaza` a mover.
GenerateOptions preset_defaults(std::string_view preset, std::uint32_t meshes = GenerateOptions{}.meshes);

}  // namespace shadowbench
