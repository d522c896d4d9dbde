// What a shared library defines to be a policy for `shadowbench --cache ./libmine.so`. It needs these two
// headers and no library.
//
// All calls come from one thread. Several policies may live in one process and take turns, so keep state in
// the policy and not in globals. Nothing may be thrown out of these functions.
#ifndef SHADOW_CACHE_PLUGIN_H
#define SHADOW_CACHE_PLUGIN_H

#include "shadow_cache.h"

/// Advances only with a change that old plug-ins could not survive. New fields at the end of the frame or the
/// plan are no such change: before using one, see that `struct_size` covers it.
#define SHADOW_CACHE_PLUGIN_VERSION 1

/// What a plug-in takes account of, beyond lights with rows.
enum {
  /// It plans the frame's views. Without this it is shown none, and they are drawn uncached for it.
  SHADOW_CACHE_PLUGIN_VIEWS = 1,
  /// It keeps to the frame's budget, and lists what it leaves late. Without this it is shown no budget.
  SHADOW_CACHE_PLUGIN_BUDGET = 2,
  /// It allocates the tiles of a packed atlas itself, in shadow_cache_plugin_place_tiles.
  SHADOW_CACHE_PLUGIN_TILES = 4
};

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// Returns SHADOW_CACHE_PLUGIN_VERSION. It is called before the others.
uint32_t shadow_cache_plugin_version(void);

/// Makes a policy for a new set of atlases, whose contents are undefined. `*policy` starts null, and is
/// only ever handed back to the functions below.
shadow_cache_status shadow_cache_plugin_create(void** policy);

/// Called once a frame. `plan` arrives empty, with its `struct_size` set, and will be carried out in full.
///
/// The frame's values are aligned for their types. They are edited in place after the call, so copy what you
/// want to compare. The plan's arrays must stay as they are until the policy is next called.
///
/// Any status but SHADOW_CACHE_OK fails the scenario.
shadow_cache_status shadow_cache_plugin_update(void* policy, const shadow_cache_frame* frame,
                                               shadow_cache_plan* plan);

void shadow_cache_plugin_destroy(void* policy);

/// Optional: any of the SHADOW_CACHE_PLUGIN_ bits above. It is called once, before a policy is made. A
/// plug-in that defines it is also shown the camera.
uint32_t shadow_cache_plugin_abilities(void);

/// Only with SHADOW_CACHE_PLUGIN_TILES, and before the update of each frame with a packed atlas. `tiles`
/// arrives zeroed, with an entry for each face of each request in turn. Give a light all its tiles or none.
/// They may have any size and place in the atlas, but must not overlap.
shadow_cache_status shadow_cache_plugin_place_tiles(void* policy, const shadow_cache_tile_frame* frame,
                                                    shadow_cache_tile* tiles);

/// Optional: the heap memory held between frames, which `bench` and `soak` report.
size_t shadow_cache_plugin_bytes_kept(const void* policy);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
