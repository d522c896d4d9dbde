// Caches that are wrong about their static layer, or about the casters that they list.
#include <algorithm>
#include <set>
#include <utility>

#include "test_caches/layer_cache.hpp"

namespace test_caches {
namespace {

/// Restores a lost atlas from the static layer, which went with it.
struct StaticLayerLost : LayerCache {
  void plan(Scene scene) override {
    shadow_cache_atlas same_size = atlas;
    same_size.generation = scene.atlas.generation;
    if (atlas.generation != scene.atlas.generation && hash_of(same_size) == hash_of(scene.atlas)) {
      atlas = scene.atlas;
      drawn.clear();
    }
    LayerCache::plan(scene);
  }
};

/// Bakes a light again when its settled casters change, and not when the light does.
struct StaticLayerIgnoresLight : LayerCache {
  bool note_static(const Light& light, const std::vector<Caster>& settled) override {
    Light fixed = light;
    fixed.view = {};
    return LayerCache::note_static(fixed, settled);
  }
};

/// Knows its static layer by the number of casters in it.
struct StaticLayerCount : LayerCache {
  bool note_static(const Light& light, const std::vector<Caster>& settled) override {
    return LayerCache::note_static(light, std::vector<Caster>(settled.size()));
  }
};

/// Takes a caster out of the static layer the first time that it wakes, and leaves it there the second.
struct WakesTwice : LayerCache {
  bool note_static(const Light& light, const std::vector<Caster>& settled) override {
    std::set<std::uint32_t> now;
    for (const Caster& caster : settled) now.insert(caster.id);
    const std::set<std::uint32_t> before = std::exchange(members[key(light)], now);
    bool again = false;
    for (const std::uint32_t id : before) again |= !now.contains(id) && !woken.emplace(key(light), id).second;
    return LayerCache::note_static(light, settled) && !again;
  }
  std::map<std::uint64_t, std::set<std::uint32_t>> members;
  std::set<std::pair<std::uint64_t, std::uint32_t>> woken;
};

/// Lists a caster's id for its slot, which holds until one leaves.
struct ListsIds : LayerCache {
  void plan(Scene scene) override {
    for (Caster& caster : scene.casters) {
      if (caster.id < scene.casters.size()) caster.slot = caster.id;
    }
    LayerCache::plan(scene);
  }
};

/// Lists the casters that it was shown, on a frame that has more.
struct ListsPartOfAFrame : LayerCache {
  void plan(Scene scene) override {
    if (scene.complete) {
      LayerCache::plan(scene);
      return;
    }
    drawn.clear();
    lists_casters = true;
    for (const Light& light : scene.lights) list(light, casters_of(light, scene), SHADOW_CACHE_REDRAW);
  }
};

}  // namespace

Caches layer_mistakes() {
  return {named<StaticLayerLost>("static-layer-lost"),
          named<StaticLayerIgnoresLight>("static-layer-ignores-light"),
          named<StaticLayerCount>("static-layer-count"),
          named<WakesTwice>("wakes-twice"),
          named<ListsIds>("lists-ids"),
          named<ListsPartOfAFrame>("lists-part-of-a-frame")};
}

}  // namespace test_caches
