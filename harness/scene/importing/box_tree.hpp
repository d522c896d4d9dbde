#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "gltf/pose.hpp"

namespace shadowbench {

/// The points origin + t · direction, for t from 0 up to `end`.
struct Ray {
  glm::dvec3 origin{0};
  glm::dvec3 direction{0, 0, -1};
  double end = std::numeric_limits<double>::max();

  [[nodiscard]] bool meets(const gltf::Bounds& box) const;
};

/// A hierarchy of boxes over numbered items.
class BoxTree {
 public:
  BoxTree(std::uint32_t items, const std::function<gltf::Bounds(std::uint32_t)>& bounds_of_item);

  /// Visits at least the items whose boxes the ray meets. A visit may shorten the ray.
  void along(const Ray& ray, const std::function<void(std::uint32_t)>& visit) const;

 private:
  /// Depth first, so that its children, if it has any, follow it.
  struct Branch {
    gltf::Bounds bounds;
    /// One past its last descendant.
    std::uint32_t end = 0;
    /// Its run of `items_`.
    std::uint32_t first_item = 0;
    std::uint32_t end_item = 0;
  };

  std::vector<Branch> branches_;
  std::vector<std::uint32_t> items_;
};

}  // namespace shadowbench
