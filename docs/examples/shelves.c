// A plug-in with an allocator of its own, around the library's `precise`. It lays the wanted lights' tiles
// out in rows, afresh on every frame. That is right but wasteful: when one light goes, all the later ones
// move.
#include <shadow_cache/plugin.h>
#include <string.h>

uint32_t shadow_cache_plugin_version(void) {
  return SHADOW_CACHE_PLUGIN_VERSION;
}

uint32_t shadow_cache_plugin_abilities(void) {
  return SHADOW_CACHE_PLUGIN_VIEWS | SHADOW_CACHE_PLUGIN_TILES;
}

/// Where the next tile goes, and the bottom of the row so far.
typedef struct Shelf {
  uint32_t x;
  uint32_t y;
  uint32_t bottom;
} Shelf;

shadow_cache_status shadow_cache_plugin_place_tiles(void* policy, const shadow_cache_tile_frame* frame,
                                                    shadow_cache_tile* tiles) {
  (void)policy;
  Shelf shelf = {0};
  for (uint32_t index = 0; index < frame->request_count; ++index) {
    const shadow_cache_tile_request* request = &frame->requests[index];
    const uint32_t size = request->size;
    Shelf after = shelf;
    for (uint32_t face = 0; face < request->faces; ++face) {
      if (after.x + size > frame->size) after = (Shelf){0, after.bottom, after.bottom};
      tiles[face] = (shadow_cache_tile){frame->atlas, 0, after.x, after.y, size};
      after.x += size;
      if (after.y + size > after.bottom) after.bottom = after.y + size;
    }
    if (request->wanted && after.bottom <= frame->size) {
      shelf = after;
    } else {
      memset(tiles, 0, request->faces * sizeof(tiles[0]));
    }
    tiles += request->faces;
  }
  return SHADOW_CACHE_OK;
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
