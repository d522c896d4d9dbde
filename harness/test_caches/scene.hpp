// A frame, copied out of the plug-in interface into plain structs.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <shadow_cache/plugin.h>

namespace test_caches {

using Floats = std::array<float, 3>;
/// Column-major.
using Model = std::array<float, 16>;

struct Light {
  /// Its place in the frame's lights.
  std::uint32_t index = 0;
  std::uint32_t id = 0;
  bool spot = false;
  std::uint32_t row = 0;
  /// Of a face, in texels.
  std::uint32_t size = 0;

  /// All that its map depends on, beside its kind and the casters.
  struct View {
    Floats position{};
    float range = 0;
    Floats direction{};
    float cone = 0;
    std::uint32_t mask = 0;

    bool operator==(const View&) const = default;
  } view;

  [[nodiscard]] std::uint32_t faces() const { return spot ? 1 : 6; }
};

struct Shape {
  std::uint32_t mesh = 0;
  std::uint32_t generation = 0;
  Floats least{};
  Floats most{};

  bool operator==(const Shape&) const = default;
};

/// What an alpha test reads. It is all zero for a solid caster.
struct Cutout {
  std::uint32_t tested = 0;
  std::uint32_t features = 0;
  std::int32_t texture = 0;
  std::uint32_t pixel_generation = 0;
  std::uint32_t uv_generation = 0;
  float alpha = 0;
  float cutoff = 0;
  float uv_rotation = 0;
  std::array<float, 2> uv_offset{};
  std::array<float, 2> uv_scale{};

  bool operator==(const Cutout&) const = default;
};

struct Caster {
  std::uint32_t slot = 0;
  std::uint32_t id = 0;
  std::uint32_t material = 0;
  std::uint32_t layers = 0;
  Model model{};
  Shape shape;
  Cutout cutout;

  struct Block {
    /// Its place in the frame's blocks, or -1 outside one.
    std::int32_t index = -1;
    std::uint32_t id = 0;
    std::uint32_t generation = 0;
  } block;

  [[nodiscard]] Floats position() const { return {model[12], model[13], model[14]}; }
};

struct Scene {
  bool complete = false;
  shadow_cache_atlas atlas{};
  /// Those that own a row.
  std::vector<Light> lights;
  /// Those without a row too. Plans number the views from here.
  std::uint32_t light_count = 0;
  std::vector<shadow_cache_view> views;
  /// In slot order.
  std::vector<Caster> casters;
};

/// The frame's indices must lie within its tables, as shadowbench's do.
Scene copy_scene(const shadow_cache_frame& frame);

}  // namespace test_caches
