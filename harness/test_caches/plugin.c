// One cache's plug-in. The rest of the interface is in the library that it is linked with.
#include <shadow_cache/plugin.h>

shadow_cache_status test_cache_create(const char* name, void** policy);
uint32_t test_cache_abilities(const char* name);

shadow_cache_status shadow_cache_plugin_create(void** policy) {
  return test_cache_create(CACHE_NAME, policy);
}

uint32_t shadow_cache_plugin_abilities(void) {
  return test_cache_abilities(CACHE_NAME);
}
