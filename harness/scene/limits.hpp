// What a scenario may hold. docs/scenarios.md and the JSON Schema state the same numbers.
#pragma once

#include <cstdint>

namespace shadowbench::scene_limits {

inline constexpr std::uint32_t FORMAT_VERSION = 1;
inline constexpr std::uint32_t FRAMES = 1'000'000;
inline constexpr std::uint32_t MAX_AGE = 10'000;
/// Objects and the instances of blocks, removed ones included.
inline constexpr std::uint32_t INSTANCES = 4'000'000;
/// Each of meshes, textures, materials and blocks.
inline constexpr std::uint32_t ASSETS = 250'000;
inline constexpr std::uint32_t DEFORMING = 100'000;
inline constexpr std::uint32_t STRIDE = 4096;
/// Of the structs of all generated casters together.
inline constexpr std::uint32_t STRUCT_BYTES = 1U << 30U;
/// Also rows of each kind.
inline constexpr std::uint32_t LIGHTS = 4096;
inline constexpr std::uint32_t SUNS = 16;
inline constexpr std::uint32_t CASCADES = 8;
inline constexpr std::uint32_t LEAST_CASCADE_SIZE = 8;
inline constexpr double LEAST_SUN_DISTANCE = 0.1;
inline constexpr double SUN_DISTANCE = 1e6;
inline constexpr double DIRECTION_STEP = 90;
inline constexpr double SUN_SPEED = 360;
inline constexpr double CAMERA_SPEED = 1000;
inline constexpr double DEPTH_BIAS = 0.5;
/// Of one object.
inline constexpr std::uint32_t LODS = 16;
inline constexpr std::uint32_t FACE_SIZE = 8192;
inline constexpr std::uint32_t LEAST_PACKED_SIZE = 32;
inline constexpr std::uint32_t PACKED_SIZE = 16384;
inline constexpr std::uint32_t VIEW_SIZE = 8192;
/// One side of a texture that is not read from a file.
inline constexpr std::uint32_t TEXTURE_SIZE = 4096;
/// Of every texture that the scenario ever holds.
inline constexpr std::uint64_t TEXELS = std::uint64_t{1} << 30U;
inline constexpr std::uint32_t COOKIE_RESOLUTION = 4096;
inline constexpr std::uint32_t COOKIE_LAYERS = 256;
inline constexpr std::uint32_t NAME_BYTES = 1024;
inline constexpr double LEAST_FPS = 0.001;
inline constexpr double FPS = 10'000;
inline constexpr double MAGNITUDE = 1e30;
inline constexpr double LEAST_RANGE = 1e-9;
inline constexpr double LEAST_CONE_ANGLE = 0.01;
inline constexpr double CONE_ANGLE = 85;

}  // namespace shadowbench::scene_limits
