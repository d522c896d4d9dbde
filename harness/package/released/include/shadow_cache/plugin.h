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

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/// Returns SHADOW_CACHE_PLUGIN_VERSION. It is called before the others.
uint32_t shadow_cache_plugin_version(void);

/// Makes a policy for a new pair of atlases, whose contents are undefined. `*policy` starts null, and is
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

/// Optional: the heap memory held between frames, which `bench` and `soak` report.
size_t shadow_cache_plugin_bytes_kept(const void* policy);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
