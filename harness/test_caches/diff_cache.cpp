#include "test_caches/diff_cache.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace test_caches {

void DiffCache::plan(Scene scene) {
  if (!keeps_rows(scene)) rows.clear();
  const Changes changed = changes(scene);
  const std::map<std::uint64_t, Light> kept = std::exchange(rows, {});
  for (const Light& light : scene.lights) {
    const auto before = kept.find(key(light));
    if (before != kept.end() && same_light(before->second, light)) {
      patch(light, changed);
    } else {
      redraw(light);
    }
    rows[key(light)] = light;
  }
  previous = std::move(scene);
}

DiffCache::Changes DiffCache::changes(const Scene& scene) {
  std::unordered_map<std::uint32_t, const Caster*> unmatched;
  for (const Caster& caster : previous.casters) unmatched[caster.id] = &caster;
  Changes changed;
  for (const Caster& caster : scene.casters) {
    const Caster* before = std::exchange(unmatched[caster.id], nullptr);
    if (before == nullptr || !same_caster(*before, caster)) changed.push_back({before, &caster});
  }
  for (const Caster& caster : previous.casters) {
    if (unmatched[caster.id] != nullptr) changed.push_back({.before = &caster});
  }
  return changed;
}

DiffCache::Span DiffCache::projected(const Light& light, const Corners& corners) {
  Span around{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (const Point& corner : corners) {
    if (corner.z <= 0) continue;
    const double x = (corner.x / corner.z + 1) * light.size / 2;
    const double y = (corner.y / corner.z + 1) * light.size / 2;
    around = {std::min(around.left, x), std::min(around.top, y), std::max(around.right, x),
              std::max(around.bottom, y)};
  }
  return around;
}

std::optional<DiffCache::Span> DiffCache::span(const Light& light, const Corners& corners) const {
  const auto all = [&corners](auto outside) { return std::ranges::all_of(corners, outside); };
  if (all([&light](const Point& at) { return at.z > 1.001 * light.view.range; }) ||
      all([](const Point& at) { return at.x > at.z; }) || all([](const Point& at) { return -at.x > at.z; }) ||
      all([](const Point& at) { return at.y > at.z; }) || all([](const Point& at) { return -at.y > at.z; })) {
    return std::nullopt;
  }
  const auto size = static_cast<double>(light.size);
  return all([](const Point& at) { return at.z > 0; }) ? projected(light, corners) : Span{0, 0, size, size};
}

void DiffCache::patch(const Light& light, const Changes& changed) {
  const auto texel = [&light](double at) {
    return static_cast<std::uint32_t>(std::clamp<double>(at, 0, light.size));
  };
  for (std::uint32_t face = 0; face < light.faces() && !changed.empty(); ++face) {
    const FaceBasis axes = basis(light, face);
    Span dirty{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    for (const Change& change : changed) {
      for (const Caster* caster : {change.before, change.now}) {
        if (caster == nullptr || (caster->layers & light.view.mask) == 0) continue;
        const std::optional<Span> covered = span(light, seen_corners(light, axes, box(*caster)));
        if (!covered) continue;
        dirty = {std::min(dirty.left, covered->left), std::min(dirty.top, covered->top),
                 std::max(dirty.right, covered->right), std::max(dirty.bottom, covered->bottom)};
      }
    }
    const std::uint32_t left = texel(std::floor(dirty.left));
    const std::uint32_t top = texel(std::floor(dirty.top));
    const std::uint32_t right = texel(std::ceil(dirty.right));
    const std::uint32_t bottom = texel(std::ceil(dirty.bottom));
    if (left < right && top < bottom)
      redraws.push_back(
          {.light = light.index, .face = face, .rect = {left, top, right - left, bottom - top}});
  }
}

}  // namespace test_caches
