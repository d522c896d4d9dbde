// Helpers that make views, for C99 and later. An engine may use any of them, or describe its maps itself: the
// policies know only the views. The structs here keep their layout.
#ifndef SHADOW_CACHE_HELPERS_H
#define SHADOW_CACHE_HELPERS_H

#include "shadow_cache.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Lights ----

/// The views of a point or spot light, oriented as its row's faces would be. Each is wanted, owns its whole
/// tile and takes every layer. Their ids lie from 32 times the light's id on. No pointer is null.
void shadow_cache_point_views(uint32_t light, const float position[3], float near_plane, float range,
                              const shadow_cache_tile tiles[6], shadow_cache_view views[6]);
void shadow_cache_spot_view(uint32_t light, const float position[3], const float direction[3],
                            float outer_angle, float near_plane, float range, const shadow_cache_tile* tile,
                            shadow_cache_view* view);

// ---- The camera ----

/// 1 if the camera sees any point within `range` of a light, or any that falls within three texels of a
/// view's window: the second is what `wanted` should say. Both may say 1 in vain, and do for a number that is
/// not finite or a camera that is all zeros. No pointer is null.
uint32_t shadow_cache_sees_sphere(const shadow_cache_camera* camera, const float center[3], float range);
uint32_t shadow_cache_sees_view(const shadow_cache_camera* camera, const shadow_cache_view* view);

// ---- The sun ----

enum { SHADOW_CACHE_MAX_CASCADES = 8, SHADOW_CACHE_MAX_SHEETS = 4 };

enum {
  /// The light's plane is tiled with sheets, each as large as the map and with a matrix that never changes. A
  /// cascade is a view of each sheet that it overlaps. Its map wraps around, and a step of the camera redraws
  /// only the strips that came into it.
  SHADOW_CACHE_SHEETS = 0,
  /// One view for each cascade, whose matrix follows the camera. It covers the same texels, without wrapping.
  SHADOW_CACHE_ONE_MATRIX = 1
};

typedef struct shadow_cache_sun {
  /// The light's id. Its views' ids lie from 32 times this on.
  uint32_t id;
  /// The way that its light travels. Any length but zero.
  float direction[3];
  /// The cascades cover the camera's frustum out to this depth.
  float distance;
  /// In degrees. The maps keep their direction until `direction` is this far from it.
  float direction_step;
  /// Both are handed on to its views.
  uint32_t caster_mask;
  uint32_t generation;
  uint32_t layout;
} shadow_cache_sun;

/// How to read one cascade. With n the tile's size, texel (x, y) looks along `forward` from
/// origin + (right * (x + 0.5) + down * (y + 0.5)) * width / n, as far as `depth`. It is kept in the tile at
/// ((x + wrap_x) mod n, (y + wrap_y) mod n).
typedef struct shadow_cache_cascade {
  double origin[3];
  /// Unit vectors.
  shadow_cache_axes axes;
  float width;
  float depth;
  /// It covers the camera's frustum from the previous cascade's `camera_depth` to its own.
  float camera_depth;
  shadow_cache_tile tile;
  uint32_t wrap_x;
  uint32_t wrap_y;
} shadow_cache_cascade;

typedef struct shadow_cache_fit {
  uint32_t view_count;
  uint32_t cascade_count;
  /// Nearest first.
  shadow_cache_view views[SHADOW_CACHE_MAX_CASCADES * SHADOW_CACHE_MAX_SHEETS];
  shadow_cache_cascade cascades[SHADOW_CACHE_MAX_CASCADES];
} shadow_cache_fit;

/// Follows one sun from frame to frame. Its texels keep their size when the camera moves or turns.
typedef struct shadow_cache_fitter shadow_cache_fitter;

/// On failure `*fitter` is null.
shadow_cache_status shadow_cache_fitter_create(shadow_cache_fitter** fitter);
/// Null is allowed.
void shadow_cache_fitter_destroy(shadow_cache_fitter* fitter);

/// Call it once a frame. It fits one cascade into each of 1 to 8 tiles, whose sizes are at least 4. On
/// failure both counts are 0, and shadow_cache_fitter_error says why.
shadow_cache_status shadow_cache_fit_cascades(shadow_cache_fitter* fitter, const shadow_cache_camera* camera,
                                              const shadow_cache_sun* sun, const shadow_cache_tile* tiles,
                                              uint32_t tile_count, shadow_cache_fit* fit);
/// What was wrong in the latest call, or "". The text lives until the next.
const char* shadow_cache_fitter_error(const shadow_cache_fitter* fitter);

// ---- Packed atlases ----

/// Gives lights their tiles in one square atlas, and moves as few as it can, since a tile that moves is
/// redrawn.
/// - A light gets all its faces or none, and only while it is wanted.
/// - Its tiles stay where they are until its size or number of faces changes, or it is evicted.
/// - Its size changes once it has asked for the same other size for `patience` wanted frames in a row.
/// - Only lights that are not wanted are evicted, the least recently wanted first.
/// - When the wanted lights ask for more than the atlas, the largest sizes are halved, down to `least_size`.
typedef struct shadow_cache_packer shadow_cache_packer;

/// 8 is a usual patience. On failure `*packer` is null.
shadow_cache_status shadow_cache_packer_create(uint32_t patience, shadow_cache_packer** packer);
/// Null is allowed.
void shadow_cache_packer_destroy(shadow_cache_packer* packer);

/// Call it once a frame. It writes a tile for each face of each request in turn, with a size of 0 where the
/// light has none. A light that is not listed gives its tiles up. On failure it writes nothing, and
/// shadow_cache_packer_error says why.
shadow_cache_status shadow_cache_place_tiles(shadow_cache_packer* packer,
                                             const shadow_cache_tile_frame* frame, shadow_cache_tile* tiles);
/// What was wrong in the latest call, or "". The text lives until the next.
const char* shadow_cache_packer_error(const shadow_cache_packer* packer);

/// A face size that follows the size on screen of a light's sphere: a power of two from `least` to `most`,
/// which are powers of two themselves. It does not change when the camera turns. No pointer is null.
uint32_t shadow_cache_size_on_screen(const shadow_cache_camera* camera, const float center[3], float range,
                                     uint32_t least, uint32_t most);

#ifdef __cplusplus
}
#endif

#endif
