#pragma once

#include <cstdint>
#include <vector>

#include "gpu/buffer.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// Which pipeline draws a material, and with which texture bound.
struct MaterialRoute {
  /// Also for one that culls or displaces, since the opaque pipeline reads no material.
  bool cutout = false;
  std::int32_t texture = shadow_cache::NO_TEXTURE;
};

class MaterialTable {
 public:
  explicit MaterialTable(const Device& device);

  void sync(const std::vector<MaterialSlot>& materials);

  /// One shader::Material per slot.
  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  [[nodiscard]] const std::vector<MaterialRoute>& routes() const { return routes_; }

 private:
  Buffer buffer_;
  std::vector<MaterialRoute> routes_;
};

}  // namespace shadowbench
