#include "test_caches/cache.hpp"

#include "test_caches/diff_cache.hpp"
#include "test_caches/hash_cache.hpp"
#include "test_caches/layer_cache.hpp"
#include "test_caches/view_cache.hpp"

namespace test_caches {

void Cache::update(const shadow_cache_frame& frame, shadow_cache_plan& answer) {
  redraws.clear();
  listed.clear();
  lists_casters = false;
  plan(read(frame));
  ++frame_number;
  answer.lists_casters = lists_casters ? 1 : 0;
  answer.redraw_count = static_cast<std::uint32_t>(redraws.size());
  answer.caster_count = static_cast<std::uint32_t>(listed.size());
  answer.redraws = redraws.data();
  answer.casters = listed.data();
}

bool Cache::keeps_maps(const shadow_cache_atlas& before, const shadow_cache_atlas& now) const {
  return before.generation == now.generation;
}

void Cache::redraw(const Light& light, std::uint32_t operation, std::size_t first_caster) {
  for (std::uint32_t face = 0; face < light.faces(); ++face) {
    redraws.push_back({.light = light.index,
                       .face = face,
                       .rect = {0, 0, light.size, light.size},
                       .operation = operation,
                       .first_caster = static_cast<std::uint32_t>(first_caster),
                       .caster_count = static_cast<std::uint32_t>(listed.size() - first_caster)});
  }
}

Caches right_caches() {
  return {named<HashCache>("right-hash"), named<DiffCache>("right-diff"), named<LayerCache>("right-layer"),
          named<ViewCache>("right-views")};
}

Caches wrong_caches() {
  Caches all;
  for (const Caches& kind : {comparison_mistakes(), bounds_mistakes(), row_mistakes(), timing_mistakes(),
                             limit_mistakes(), layer_mistakes(), view_mistakes()}) {
    all.insert(all.end(), kind.begin(), kind.end());
  }
  return all;
}

}  // namespace test_caches

extern "C" {

shadow_cache_status test_cache_create(const char* name, void** policy) {
  for (const test_caches::Caches& caches :
       {test_caches::right_caches(), test_caches::wrong_caches(), test_caches::late_caches()}) {
    for (const test_caches::NamedCache& cache : caches) {
      if (cache.name == name) *policy = cache.make().release();
    }
  }
  return *policy != nullptr ? SHADOW_CACHE_OK : SHADOW_CACHE_UNKNOWN_POLICY;
}

std::uint32_t test_cache_abilities(const char* name) {
  for (const test_caches::NamedCache& cache : test_caches::view_mistakes()) {
    if (cache.name == name) return SHADOW_CACHE_PLUGIN_VIEWS;
  }
  return name == test_caches::ViewCache::DESIGN ? SHADOW_CACHE_PLUGIN_VIEWS : 0;
}

std::uint32_t shadow_cache_plugin_version() {
  return SHADOW_CACHE_PLUGIN_VERSION;
}

shadow_cache_status shadow_cache_plugin_update(void* policy, const shadow_cache_frame* frame,
                                               shadow_cache_plan* plan) {
  static_cast<test_caches::Cache*>(policy)->update(*frame, *plan);
  return SHADOW_CACHE_OK;
}

void shadow_cache_plugin_destroy(void* policy) {
  delete static_cast<test_caches::Cache*>(policy);
}
}
