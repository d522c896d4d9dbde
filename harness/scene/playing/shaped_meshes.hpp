#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "scene/script.hpp"

namespace shadowbench {

/// Policies are not shown a material's `cull` or `displace`. Both change which triangles a mesh draws, so
/// this does what the library asks of an engine: a mesh's bounds hold it however it is displaced, and its
/// generation advances whenever one of its casters is culled or displaced anew.
class ShapedMeshes {
 public:
  explicit ShapedMeshes(const Script& script);

  /// Last in each frame.
  void play(WorldState& state);

 private:
  struct Use {
    std::uint32_t instance = 0;
    Cull cull = Cull::none;
    glm::vec3 displace{0};

    bool operator==(const Use&) const = default;
  };

  bool is_needed_;
  /// By mesh slot, the casters whose material shapes it.
  std::map<std::uint32_t, std::vector<Use>> uses_;
};

}  // namespace shadowbench
