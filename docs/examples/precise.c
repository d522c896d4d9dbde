// The library's `precise` policy as a plug-in: the shape of an adapter around a cache that you already have.
#include <shadow_cache/plugin.h>

uint32_t shadow_cache_plugin_version(void) {
  return SHADOW_CACHE_PLUGIN_VERSION;
}

uint32_t shadow_cache_plugin_abilities(void) {
  return SHADOW_CACHE_PLUGIN_VIEWS | SHADOW_CACHE_PLUGIN_BUDGET;
}

shadow_cache_status shadow_cache_plugin_create(void** policy) {
  shadow_cache_handle* cache = NULL;
  const shadow_cache_status status = shadow_cache_create("precise", &cache);
  *policy = cache;
  return status;
}

shadow_cache_status shadow_cache_plugin_update(void* policy, const shadow_cache_frame* frame,
                                               shadow_cache_plan* plan) {
  return shadow_cache_update(policy, frame, plan);
}

void shadow_cache_plugin_destroy(void* policy) {
  shadow_cache_destroy(policy);
}

size_t shadow_cache_plugin_bytes_kept(const void* policy) {
  return shadow_cache_bytes_kept(policy);
}
