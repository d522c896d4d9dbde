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

/// Zero it, then fill it in.
typedef struct shadow_cache_frame {
  /// sizeof(shadow_cache_frame).
  uint32_t struct_size;
  /// 1 if `instances` covers all that the pass draws. With 0, everything is redrawn, now and next frame.
  uint32_t complete;
  /// Nothing nearer to a light than this, along a face's axis, is drawn. Above 0.
  float near_plane;
  shadow_cache_atlas atlas;
  shadow_cache_lights lights;
  shadow_cache_instances instances;
  shadow_cache_blocks blocks;
  shadow_cache_meshes meshes;
  shadow_cache_materials materials;
  shadow_cache_textures textures;
} shadow_cache_frame;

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
  SHADOW_CACHE_MANY_CHANGES = 18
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

/// Texels of one face, counted from its top left corner. A point light's faces are oriented as Vulkan
/// orients cube-map faces. With f a spot's unit direction, right is f x (0, 1, 0), or f x (0, 0, 1) when
/// |f.y| > 0.99, and the top is toward right x f. If your faces are oriented otherwise, map the rectangle.
typedef struct shadow_cache_rect {
  uint32_t x;
  uint32_t y;
  uint32_t width;
  uint32_t height;
} shadow_cache_rect;

/// For people to read: it never changes what is drawn.
typedef struct shadow_cache_cause {
  uint32_t reason;
  uint32_t culprit;
  uint32_t field;
} shadow_cache_cause;

typedef struct shadow_cache_redraw {
  /// A position in this frame's lights. The light owns a row.
  uint32_t light;
  /// 0 to 5 for +x -x +y -y +z -z, and 0 for a spot.
  uint32_t face;
  shadow_cache_rect rect;
  uint32_t operation;
  shadow_cache_cause cause;
  /// A range of the plan's casters, when it lists them.
  uint32_t first_caster;
  uint32_t caster_count;
} shadow_cache_redraw;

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
} shadow_cache_plan;

// ---- The cache ----

/// Decides what to redraw in one pair of atlases.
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
