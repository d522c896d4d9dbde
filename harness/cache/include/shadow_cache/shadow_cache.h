// The C interface of the shadow-map cache, for C99 and later. Once a frame, describe the scene in flat
// arrays and get back the rectangles of the shadow atlases to draw again. The library never draws.
//
// Threads: the library has no global state and starts no threads. Use one cache from one thread at a time;
// different caches may be used at once.
//
// Growth: a struct with a `struct_size` only ever gains fields at its end. The library reads those that your
// struct lacks as zero, which keeps the old behaviour. All other structs and all constants keep their layout
// and value. Enumerations gain values.
#ifndef SHADOW_CACHE_SHADOW_CACHE_H
#define SHADOW_CACHE_SHADOW_CACHE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint32_t shadow_cache_status;
enum {
  SHADOW_CACHE_OK = 0,
  SHADOW_CACHE_INVALID_ARGUMENT = 1,
  SHADOW_CACHE_UNKNOWN_POLICY = 2,
  /// A `struct_size` is unset, or the frame uses fields that this library is too old to know.
  SHADOW_CACHE_WRONG_SIZE = 3,
  SHADOW_CACHE_OUT_OF_MEMORY = 4,
  SHADOW_CACHE_INTERNAL_ERROR = 5
};

// ---- Inputs ----

/// One value per entry of a table, `stride` bytes apart, so that you keep your own structs. Values need no
/// alignment. A stride of 0 gives every entry the same value.
///
/// Leave `data` null in a column that you have no use for, if its comment gives a value after "Null:". A
/// plug-in is never shown a null column, but for those of an empty table.
typedef struct shadow_cache_column {
  const void* data;
  size_t stride;
} shadow_cache_column;

/// The address of one entry's value.
static inline const void* shadow_cache_at(shadow_cache_column column, uint32_t index) {
  return (const char*)column.data + index * column.stride;
}

enum { SHADOW_CACHE_POINT = 0, SHADOW_CACHE_SPOT = 1 };
enum { SHADOW_CACHE_OPAQUE = 0, SHADOW_CACHE_MASK = 1, SHADOW_CACHE_BLEND = 2 };
enum {
  SHADOW_CACHE_NO_ROW = -1,
  SHADOW_CACHE_NO_TEXTURE = -1,
  SHADOW_CACHE_ANONYMOUS_BLOCK = 0,
  SHADOW_CACHE_FEATURE_NO_ALBEDO_TEXTURE = 1
};

/// Point and spot lights have an atlas each, with one row per light.
typedef struct shadow_cache_atlas {
  /// Advance it whenever the atlases lose their contents, and after a plan that you did not carry out.
  uint32_t generation;
  uint32_t point_rows;
  uint32_t spot_rows;
  /// Texels along one side of a face.
  uint32_t point_size;
  uint32_t spot_size;
} shadow_cache_atlas;

typedef struct shadow_cache_lights {
  uint32_t count;
  /// uint32_t. Kept while the light exists. Null: its position in this table.
  shadow_cache_column ids;
  /// uint32_t: SHADOW_CACHE_POINT or SHADOW_CACHE_SPOT. Null: all are points.
  shadow_cache_column kinds;
  /// int32_t, or SHADOW_CACHE_NO_ROW. No two lights of a kind share one. Null: its position in this table.
  shadow_cache_column rows;
  /// float[3].
  shadow_cache_column positions;
  /// float: the far plane of each face, whose corners lie further away.
  shadow_cache_column ranges;
  /// float[3] of any length but zero. Matters for spots only. Null: there are no spots.
  shadow_cache_column directions;
  /// float: half the cone in degrees, below 90. Matters for spots only. Null: there are no spots.
  shadow_cache_column outer_angles;
  /// uint32_t. An instance casts if its layers share a bit with this. Null: all bits.
  shadow_cache_column caster_masks;
} shadow_cache_lights;

/// Everything that casts. An instance's position in these columns is its slot. One whose mesh or material
/// is not in its table counts as changed on every frame.
typedef struct shadow_cache_instances {
  uint32_t count;
  /// float[16], column-major, the translation in elements 12 to 14.
  shadow_cache_column models;
  /// uint32_t: a position in the meshes. Null: 0.
  shadow_cache_column meshes;
  /// uint32_t: a position in the materials. Null: 0, which is opaque if there are no materials.
  shadow_cache_column materials;
  /// uint32_t. Unstable or repeated ids cost redraws, never texels. Null: the slot.
  shadow_cache_column ids;
  /// uint32_t bits. Null: all bits.
  shadow_cache_column layers;
} shadow_cache_instances;

/// Runs of slots whose model matrices a generation vouches for, so that they need no comparing. Blocks are
/// optional. They are listed in slot order, lie within the instances and do not overlap.
typedef struct shadow_cache_blocks {
  uint32_t count;
  shadow_cache_column ids;          ///< uint32_t. SHADOW_CACHE_ANONYMOUS_BLOCK may differ on every frame.
  shadow_cache_column generations;  ///< uint32_t. Changes whenever one of the block's matrices does.
  shadow_cache_column first_slots;  ///< uint32_t.
  shadow_cache_column sizes;        ///< uint32_t.
} shadow_cache_blocks;

typedef struct shadow_cache_meshes {
  uint32_t count;
  /// float[6]: least x, y, z, then greatest, in the mesh's own space.
  shadow_cache_column bounds;
  /// uint32_t. Changes with positions or indices, skins and morphs too. Null: they never change.
  shadow_cache_column generations;
  /// uint32_t. Changes with UVs or vertex alpha. Null: they never change.
  shadow_cache_column uv_generations;
} shadow_cache_meshes;

typedef struct shadow_cache_materials {
  uint32_t count;
  /// float[4]. Null: all 1.
  shadow_cache_column albedo;
  /// uint32_t bits. Null: 0.
  shadow_cache_column features;
  /// int32_t: a position in the textures, or SHADOW_CACHE_NO_TEXTURE. Null: the latter.
  shadow_cache_column albedo_tex;
  /// uint32_t. Only SHADOW_CACHE_MASK cuts holes in a shadow. Null: SHADOW_CACHE_OPAQUE.
  shadow_cache_column alpha_mode;
  shadow_cache_column alpha_cutoff;  ///< float. Null: 0.5.
  shadow_cache_column uv_rotation;   ///< float. Null: 0.
  shadow_cache_column uv_offset;     ///< float[2]. Null: 0, 0.
  shadow_cache_column uv_scale;      ///< float[2]. Null: 1, 1.
} shadow_cache_materials;

typedef struct shadow_cache_textures {
  uint32_t count;
  /// uint32_t. Changes with every upload, frame rendered into it, new size or wrap mode, and reuse.
  /// Null: none of that ever happens.
  shadow_cache_column generations;
} shadow_cache_textures;

/// Texels of one face, counted from its top left corner. A point light's faces are oriented as Vulkan
/// orients cube-map faces. With f a spot's unit direction, right is f x (0, 1, 0), or f x (0, 0, 1) when
/// |f.y| > 0.99, and the top is toward right x f. If your faces are oriented otherwise, map the rectangle,
/// or describe them as views.
typedef struct shadow_cache_rect {
  uint32_t x;
  uint32_t y;
  uint32_t width;
  uint32_t height;
} shadow_cache_rect;

/// Where a view's texels are kept: a square of one layer of one atlas, and the viewport that it is drawn
/// through. Atlases 0 and 1 are those of the point and spot lights' rows, with a layer for each face. Other
/// numbers are yours.
typedef struct shadow_cache_tile {
  uint32_t atlas;
  uint32_t layer;
  uint32_t x;
  uint32_t y;
  /// At most 32768.
  uint32_t size;
} shadow_cache_tile;

/// `right` and `down` are the ways in which a map's x and y grow.
typedef struct shadow_cache_axes {
  float right[3];
  float down[3];
  float forward[3];
} shadow_cache_axes;

enum { SHADOW_CACHE_PERSPECTIVE = 0, SHADOW_CACHE_ORTHOGRAPHIC = 1 };

/// One map, in your own conventions. With d a point's offset from `origin`, its depth is d . forward, and it
/// falls at (d . right, d . down), divided by the depth if the view is a perspective one. (-1, -1) is the
/// outer corner of the tile's texel (0, 0), and (1, 1) the opposite corner. The axes may be mirrored, scaled
/// unevenly or sheared.
///
/// The geometry, mask, generation and tile are the view's key. A new key redraws its window.
typedef struct shadow_cache_view {
  double origin[3];
  shadow_cache_axes axes;
  /// Depths. A perspective view's near plane is above 0. An orthographic view also takes every caster that is
  /// nearer than its near plane, however far away: draw it with depth clamping.
  float near_plane;
  float far_plane;
  uint32_t projection;
  /// An instance casts if its layers share a bit with this, so with 0 none does.
  uint32_t caster_mask;
  /// Stands for whatever else the texels depend on, such as a depth bias. Advance it to have them redrawn.
  uint32_t generation;
  shadow_cache_tile tile;
  /// The part of the tile that the view owns, counted from the tile's corner, and not empty. No two windows
  /// share a texel of an atlas. When it grows, only the difference is redrawn.
  shadow_cache_rect window;
  /// Kept while the view exists. Unstable or repeated ids cost redraws, never texels.
  uint32_t id;
  /// The id of its light, which causes name as their culprit.
  uint32_t light;
  /// The same in consecutive views that belong together, such as a cube's faces or a cascade's sheets.
  uint32_t group;
  /// Under a budget, the higher goes first among views with one deadline.
  float priority;
  /// 1 to have it drawn. With 0 it keeps its window, and is right on the frame that it is wanted again.
  uint32_t wanted;
} shadow_cache_view;

/// Maps that you describe yourself, beside those of the lights that own rows.
typedef struct shadow_cache_views {
  uint32_t count;
  shadow_cache_column entries;  ///< shadow_cache_view.
} shadow_cache_views;

/// A limit on the work of one frame, for "precise" and "layered". A limit of 0 is no limit.
typedef struct shadow_cache_budget {
  /// Tiles drawn into.
  uint32_t faces;
  /// Casters listed, over all redraws.
  uint32_t draws;
  /// The most frames in a row on which a wanted map may be left out of date. It outranks both limits, and is
  /// above 0 if there is one.
  uint32_t max_age;
} shadow_cache_budget;

/// The perspective camera whose picture the shadows are for. All zeros say that there is none.
typedef struct shadow_cache_camera {
  double position[3];
  /// Unit vectors at right angles.
  shadow_cache_axes axes;
  /// From the middle of the picture to its edges, at a depth of 1.
  float half_width;
  float half_height;
  float near_plane;
  /// It may be infinite.
  float far_plane;
  /// The picture's height in pixels.
  uint32_t height;
} shadow_cache_camera;

/// Zero it, then fill it in.
typedef struct shadow_cache_frame {
  /// sizeof(shadow_cache_frame).
  uint32_t struct_size;
  /// 1 if `instances` covers all that the pass draws. With 0, everything is redrawn, now and next frame.
  uint32_t complete;
  /// Nothing nearer to a light than this, along a face's axis, is drawn. Above 0, if there are lights or
  /// rows.
  float near_plane;
  shadow_cache_atlas atlas;
  shadow_cache_lights lights;
  shadow_cache_instances instances;
  shadow_cache_blocks blocks;
  shadow_cache_meshes meshes;
  shadow_cache_materials materials;
  shadow_cache_textures textures;
  shadow_cache_views views;
  shadow_cache_budget budget;
  /// For plug-ins: no built-in policy reads it.
  shadow_cache_camera camera;
} shadow_cache_frame;

/// One light's wish for tiles in a packed atlas.
typedef struct shadow_cache_tile_request {
  /// The light's id.
  uint32_t light;
  /// From 1 to 8: a cube's six, a spot's one, or a sun's cascades.
  uint32_t faces;
  /// Powers of two: the size that it asks for, and the smallest that it takes in a crowded atlas.
  uint32_t size;
  uint32_t least_size;
  /// The higher is served first.
  float priority;
  /// With 0, nothing needs its map on this frame.
  uint32_t wanted;
} shadow_cache_tile_request;

/// What an allocator of tiles is shown once a frame.
typedef struct shadow_cache_tile_frame {
  /// The number of the atlas, for every tile. It has one layer.
  uint32_t atlas;
  /// Texels along one side of the atlas: a power of two.
  uint32_t size;
  uint32_t request_count;
  const shadow_cache_tile_request* requests;
} shadow_cache_tile_frame;

// ---- Plans ----

/// Why a rectangle is redrawn. Each comment says what the culprit is; without one there is none.
enum {
  SHADOW_CACHE_UNCACHED = 0,
  SHADOW_CACHE_FIRST_FRAME = 1,
  SHADOW_CACHE_ATLAS_RESIZED = 2,
  SHADOW_CACHE_ROW_CHANGED_OWNER = 3,    ///< The light's id.
  SHADOW_CACHE_LIGHT_MOVED = 4,          ///< The light's id.
  SHADOW_CACHE_CASTER_MASK_CHANGED = 5,  ///< The light's id.
  SHADOW_CACHE_INSTANCE_MOVED = 6,       ///< The instance's id.
  SHADOW_CACHE_INSTANCE_ADDED = 7,       ///< The instance's id.
  SHADOW_CACHE_INSTANCE_REMOVED = 8,     ///< The instance's id.
  SHADOW_CACHE_MESH_SWAPPED = 9,         ///< The instance's id.
  SHADOW_CACHE_MATERIAL_SWAPPED = 10,    ///< The instance's id.
  SHADOW_CACHE_LAYERS_CHANGED = 11,      ///< The instance's id.
  SHADOW_CACHE_VERTICES_REWRITTEN = 12,  ///< The mesh's position.
  SHADOW_CACHE_MATERIAL_FIELD = 13,      ///< The material's position. `field` counts its columns from 0.
  SHADOW_CACHE_TEXTURE_PIXELS = 14,      ///< The texture's position.
  SHADOW_CACHE_BLOCK_REWRITTEN = 15,     ///< The block's id.
  SHADOW_CACHE_STATIC_LAYER = 16,
  SHADOW_CACHE_UNKNOWN_STATE = 17,  ///< An instance's id if `field` is 1, and a light's if it is 2.
  SHADOW_CACHE_MANY_CHANGES = 18,
  SHADOW_CACHE_VIEW_ADDED = 19,       ///< The light's id.
  SHADOW_CACHE_TILE_CHANGED = 20,     ///< The light's id.
  SHADOW_CACHE_VIEW_GENERATION = 21,  ///< The light's id.
  SHADOW_CACHE_WINDOW_GREW = 22       ///< The light's id.
};

/// What to do with a rectangle. Of the built-in policies, only "layered" uses more than the first.
enum {
  /// Clear it in the atlas, then draw the casters.
  SHADOW_CACHE_REDRAW = 0,
  /// The same in the static layer, a second atlas of the same layout. Do these before all others.
  SHADOW_CACHE_REDRAW_STATIC = 1,
  /// Copy it from the static layer to the atlas, then draw the casters on top.
  SHADOW_CACHE_RESTORE = 2
};

/// For people to read: it never changes what is drawn.
typedef struct shadow_cache_cause {
  uint32_t reason;
  uint32_t culprit;
  uint32_t field;
} shadow_cache_cause;

typedef struct shadow_cache_redraw {
  /// A position in this frame's lights, and that light owns a row. From `lights.count` on, it is the view at
  /// `light - lights.count` in the frame's views, and that view is wanted.
  uint32_t light;
  /// 0 to 5 for +x -x +y -y +z -z, and 0 for a spot or a view.
  uint32_t face;
  /// For a view, counted from its tile's corner and inside its window.
  shadow_cache_rect rect;
  uint32_t operation;
  shadow_cache_cause cause;
  /// A range of the plan's casters, when it lists them.
  uint32_t first_caster;
  uint32_t caster_count;
} shadow_cache_redraw;

/// A wanted map that a plan leaves out of date, to keep to the budget.
typedef struct shadow_cache_late_view {
  /// The view as its texels were drawn. Look shadows up with this geometry, and not with the frame's.
  shadow_cache_view drawn;
  /// As in a redraw.
  uint32_t light;
  uint32_t face;
  /// The frames in a row on which it has been left out of date, this one included.
  uint32_t age;
} shadow_cache_late_view;

typedef struct shadow_cache_plan {
  /// sizeof(shadow_cache_plan), set by the caller. Nothing beyond it is written.
  uint32_t struct_size;
  /// 1 if each redraw comes with the slots to draw. With 0, draw every instance in the light's mask, culled
  /// as you like; every operation is then SHADOW_CACHE_REDRAW.
  uint32_t lists_casters;
  uint32_t redraw_count;
  uint32_t caster_count;
  const shadow_cache_redraw* redraws;
  const uint32_t* casters;
  /// Every wanted map that is not listed here has an age of 0, and the frame's own geometry.
  uint32_t late_count;
  const shadow_cache_late_view* late;
} shadow_cache_plan;

// ---- The cache ----

/// Decides what to redraw in one set of atlases.
typedef struct shadow_cache_handle shadow_cache_handle;

/// `policy` is "none", "scene", "precise" or "layered". On failure `*cache` is null.
shadow_cache_status shadow_cache_create(const char* policy, shadow_cache_handle** cache);

/// Null is allowed.
void shadow_cache_destroy(shadow_cache_handle* cache);

/// Compares the frame with the previous call's, and fills in `plan`, which you must carry out.
///
/// The frame's arrays must not change during the call. No pointer into them is kept. The plan's arrays belong
/// to the cache, and live until it is next updated or destroyed.
///
/// On failure, redraw everything yourself: the plan is empty, shadow_cache_error says why, and the cache has
/// forgotten what it knew, so that its next plan is a first frame's.
shadow_cache_status shadow_cache_update(shadow_cache_handle* cache, const shadow_cache_frame* frame,
                                        shadow_cache_plan* plan);

/// What was wrong in the latest update, such as "instances.models is null", or "" if nothing was. The text
/// lives as long as a plan would.
const char* shadow_cache_error(const shadow_cache_handle* cache);

/// Heap memory held between frames.
size_t shadow_cache_bytes_kept(const shadow_cache_handle* cache);

/// Texts that live for ever, for any argument: such as "out of memory", "instance moved" and "0.1.0".
const char* shadow_cache_status_name(shadow_cache_status status);
const char* shadow_cache_reason_name(uint32_t reason);
const char* shadow_cache_version(void);

#ifdef __cplusplus
}
#endif

#endif
