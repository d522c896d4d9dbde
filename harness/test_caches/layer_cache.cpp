#include "test_caches/layer_cache.hpp"

#include <utility>

namespace test_caches {

void LayerCache::plan(Scene scene) {
  if (!keeps_maps(std::exchange(atlas, scene.atlas), scene.atlas)) {
    drawn.clear();
    baked.clear();
  }
  if (!scene.complete) {
    HashCache::plan(std::move(scene));
    return;
  }

  lists_casters = true;
  for (const Caster& caster : scene.casters) {
    History& history = histories[caster.id];
    const std::uint64_t hash = hash_caster(caster);
    if (std::exchange(history.hash, hash) != hash && frame_number > 0)
      history.settles_on = frame_number + SETTLING_FRAMES;
  }
  for (const Light& light : scene.lights) {
    std::vector<Caster> settled;
    std::vector<Caster> moving;
    for (const Caster& caster : casters_of(light, scene))
      (histories[caster.id].settles_on <= frame_number ? settled : moving).push_back(caster);
    if (note_static(light, settled)) list(light, settled, SHADOW_CACHE_REDRAW_STATIC);
    if (note(light, hash_of(hash_light(light), hash_casters(settled), hash_casters(moving))))
      list(light, moving, SHADOW_CACHE_RESTORE);
  }
}

bool LayerCache::note_static(const Light& light, const std::vector<Caster>& settled) {
  const std::uint64_t hash = hash_of(hash_light(light), hash_casters(settled));
  return std::exchange(baked[key(light)], hash) != hash;
}

void LayerCache::list(const Light& light, const std::vector<Caster>& casters, std::uint32_t operation) {
  const std::size_t first = listed.size();
  for (const Caster& caster : casters) listed.push_back(caster.slot);
  redraw(light, operation, first);
}

}  // namespace test_caches
