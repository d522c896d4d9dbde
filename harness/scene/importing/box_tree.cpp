#include "scene/importing/box_tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

namespace shadowbench {

bool Ray::meets(const gltf::Bounds& box) const {
  double enters = 0;
  double leaves = end;
  // A ray that lies in a side's plane gives NaN, which both comparisons pass over.
  const auto clip = [&](double to_low, double to_high, double step) {
    enters = std::max(enters, (std::signbit(step) ? to_high : to_low) / step);
    leaves = std::min(leaves, (std::signbit(step) ? to_low : to_high) / step);
  };
  clip(box.low.x - origin.x, box.high.x - origin.x, direction.x);
  clip(box.low.y - origin.y, box.high.y - origin.y, direction.y);
  clip(box.low.z - origin.z, box.high.z - origin.z, direction.z);
  return enters <= leaves * (1 + 1e-9);
}

BoxTree::BoxTree(std::uint32_t items, const std::function<gltf::Bounds(std::uint32_t)>& bounds_of_item)
    : items_(items) {
  constexpr std::uint32_t LEAF_ITEMS = 6;
  std::iota(items_.begin(), items_.end(), 0U);
  std::vector<std::array<float, 3>> centres(items);
  for (const std::uint32_t item : items_) {
    const glm::vec3 centre = bounds_of_item(item).centre();
    centres[item] = {centre.x, centre.y, centre.z};
  }

  for (std::vector<Branch> pending = {{.end_item = items}}; !pending.empty();) {
    const Branch branch = branches_.emplace_back(pending.back());
    pending.pop_back();
    const std::span run = std::span(items_).subspan(branch.first_item, branch.end_item - branch.first_item);
    if (run.size() <= LEAF_ITEMS) continue;
    std::array<float, 3> spreads{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto [low, high] =
          std::ranges::minmax(run, {}, [&](std::uint32_t item) { return centres[item][axis]; });
      spreads.at(axis) = centres[high][axis] - centres[low][axis];
    }
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(spreads) - spreads.begin());
    const std::uint32_t middle = std::midpoint(branch.first_item, branch.end_item);
    std::ranges::nth_element(run, run.begin() + (middle - branch.first_item), {},
                             [&](std::uint32_t item) { return centres[item][axis]; });
    pending.push_back({.first_item = middle, .end_item = branch.end_item});
    pending.push_back({.first_item = branch.first_item, .end_item = middle});
  }

  for (auto index = static_cast<std::uint32_t>(branches_.size()); index-- > 0;) {
    Branch& branch = branches_[index];
    branch.end = index + 1;
    if (branch.end_item - branch.first_item <= LEAF_ITEMS) {
      for (std::uint32_t at = branch.first_item; at < branch.end_item; ++at)
        branch.bounds.add(bounds_of_item(items_[at]));
      continue;
    }
    for (int child = 0; child < 2; ++child) {
      branch.bounds.add(branches_[branch.end].bounds);
      branch.end = branches_[branch.end].end;
    }
  }
}

void BoxTree::along(const Ray& ray, const std::function<void(std::uint32_t)>& visit) const {
  for (std::uint32_t index = 0; index < branches_.size();) {
    const Branch& branch = branches_[index];
    if (!ray.meets(branch.bounds)) {
      index = branch.end;
    } else if (++index == branch.end) {
      for (std::uint32_t at = branch.first_item; at < branch.end_item; ++at) visit(items_[at]);
    }
  }
}

}  // namespace shadowbench
