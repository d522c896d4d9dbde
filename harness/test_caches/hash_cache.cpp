#include "test_caches/hash_cache.hpp"

#include <numbers>
#include <utility>

namespace test_caches {

void HashCache::plan(Scene scene) {
  if (!keeps_maps(std::exchange(atlas, scene.atlas), scene.atlas) || !scene.complete) drawn.clear();
  for (const Light& light : scene.lights) {
    if (!scene.complete || note(light, hash_of(hash_light(light), hash_casters(casters_of(light, scene)))))
      redraw(light);
  }
}

Sphere HashCache::sphere(const Caster& caster) {
  const Box box = world_box(caster);
  return {box.centre, length(box.half)};
}

bool HashCache::reaches(const Light& light, const Sphere& bounds) const {
  // A face is square and its far plane flat, so its corners are what reach farthest.
  const double to_corner = std::numbers::sqrt2 * half_width(light);
  const double reach = 1.001 * light.view.range * std::hypot(1, to_corner);
  return length(bounds.centre - point(light.view.position)) <= reach + bounds.radius &&
         (!light.spot || meets_cone(light, std::atan(to_corner), bounds));
}

std::vector<Caster> HashCache::casters_of(const Light& light, const Scene& scene) {
  std::vector<Caster> casters;
  for (const Caster& caster : scene.casters) {
    if (casts_for(light, caster) && reaches(light, sphere(caster))) casters.push_back(caster);
  }
  return casters;
}

std::uint64_t HashCache::hash_casters(const std::vector<Caster>& casters) const {
  std::uint64_t hash = 0;
  for (const Caster& caster : casters) hash = hash_of(hash, hash_caster(caster));
  return hash;
}

bool HashCache::note(const Light& light, std::uint64_t hash) {
  return std::exchange(drawn[key(light)], hash) != hash;
}

}  // namespace test_caches
