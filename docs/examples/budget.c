// A budget on top of a cache that has none. The library's `scene` says which faces are out of date. This
// plug-in draws at most `budget.faces` of them on a frame, the oldest first, and lists the others as late.
//
// It lists no casters, so `budget.draws` does not hold it back.
#include <shadow_cache/helpers.h>
#include <shadow_cache/plugin.h>
#include <stdbool.h>
#include <stdlib.h>

#define VALUE(type, column, index) (*(const type*)shadow_cache_at(column, index))

/// One layer of an atlas.
typedef struct Face {
  /// As the plan names it on this frame, with the reason why it is waiting.
  shadow_cache_redraw redraw;
  shadow_cache_view drawn;
  uint64_t owned_on;
  uint32_t age;
  bool waiting;
  bool urgent;
} Face;

typedef struct Policy {
  shadow_cache_handle* cache;
  uint64_t frame_number;
  uint32_t generation;
  /// The point atlas's layers, then the spot atlas's. The other arrays have as much room.
  Face* faces;
  size_t face_count;
  Face** queue;
  shadow_cache_redraw* redraws;
  shadow_cache_late_view* late;
} Policy;

static bool make_room(Policy* policy, const shadow_cache_atlas* atlas) {
  const size_t count = (size_t)6 * atlas->point_rows + atlas->spot_rows;
  if (policy->faces != NULL && count == policy->face_count) return true;
  free(policy->faces);
  free((void*)policy->queue);
  free(policy->redraws);
  free(policy->late);
  policy->face_count = count;
  policy->faces = calloc(count + 1, sizeof(Face));
  policy->queue = (Face**)calloc(count + 1, sizeof(Face*));
  policy->redraws = calloc(count + 1, sizeof(shadow_cache_redraw));
  policy->late = calloc(count + 1, sizeof(shadow_cache_late_view));
  return policy->faces != NULL && policy->queue != NULL && policy->redraws != NULL && policy->late != NULL;
}

static bool is_spot(const shadow_cache_frame* frame, uint32_t light) {
  return VALUE(uint32_t, frame->lights.kinds, light) == SHADOW_CACHE_SPOT;
}

static Face* faces_of(const Policy* policy, const shadow_cache_frame* frame, uint32_t light) {
  const size_t row = (size_t)VALUE(int32_t, frame->lights.rows, light);
  return policy->faces + (is_spot(frame, light) ? (size_t)6 * frame->atlas.point_rows + row : 6 * row);
}

static bool same_map(const shadow_cache_view* a, const shadow_cache_view* b) {
  bool same = a->id == b->id && a->tile.layer == b->tile.layer && a->tile.size == b->tile.size &&
              a->near_plane == b->near_plane && a->far_plane == b->far_plane;
  for (int axis = 0; axis < 3; ++axis) {
    same = same && a->origin[axis] == b->origin[axis] && a->axes.right[axis] == b->axes.right[axis] &&
           a->axes.forward[axis] == b->axes.forward[axis];
  }
  return same;
}

/// A new tile holds nothing to show, so it cannot wait. To keep things simple, nor can a light that moved.
static void follow_light(Policy* policy, const shadow_cache_frame* frame, uint32_t light) {
  const shadow_cache_lights* lights = &frame->lights;
  const bool spot = is_spot(frame, light);
  const uint32_t count = spot ? 1 : 6;
  const uint32_t size = spot ? frame->atlas.spot_size : frame->atlas.point_size;
  const uint32_t row = (uint32_t)VALUE(int32_t, lights->rows, light);
  shadow_cache_tile tiles[6];
  for (uint32_t face = 0; face < count; ++face)
    tiles[face] = (shadow_cache_tile){spot, row * count + face, 0, 0, size};
  shadow_cache_view views[6];
  const uint32_t id = VALUE(uint32_t, lights->ids, light);
  const float* position = shadow_cache_at(lights->positions, light);
  const float range = VALUE(float, lights->ranges, light);
  if (spot) {
    shadow_cache_spot_view(id, position, shadow_cache_at(lights->directions, light),
                           VALUE(float, lights->outer_angles, light), frame->near_plane, range, tiles, views);
  } else {
    shadow_cache_point_views(id, position, frame->near_plane, range, tiles, views);
  }

  for (uint32_t index = 0; index < count; ++index) {
    Face* face = faces_of(policy, frame, light) + index;
    const bool kept = face->owned_on + 1 == policy->frame_number &&
                      policy->generation == frame->atlas.generation && same_map(&face->drawn, &views[index]);
    face->urgent = !kept || face->age >= frame->budget.max_age;
    face->waiting = face->waiting || !kept;
    face->owned_on = policy->frame_number;
    face->drawn = views[index];
    face->redraw = (shadow_cache_redraw){light, index, {0, 0, size, size}, .cause = face->redraw.cause};
  }
}

static int compare_faces(const void* first, const void* second) {
  const Face* a = *(const Face* const*)first;
  const Face* b = *(const Face* const*)second;
  if (a->urgent != b->urgent) return a->urgent ? -1 : 1;
  if (a->age != b->age) return a->age > b->age ? -1 : 1;
  return a < b ? -1 : a > b;
}

shadow_cache_status shadow_cache_plugin_update(void* policy, const shadow_cache_frame* frame,
                                               shadow_cache_plan* plan) {
  Policy* own = policy;
  shadow_cache_plan stale = {.struct_size = sizeof(stale)};
  const shadow_cache_status status = shadow_cache_update(own->cache, frame, &stale);
  if (status != SHADOW_CACHE_OK) return status;
  if (!make_room(own, &frame->atlas)) return SHADOW_CACHE_OUT_OF_MEMORY;

  ++own->frame_number;
  for (uint32_t light = 0; light < frame->lights.count; ++light) {
    if (VALUE(int32_t, frame->lights.rows, light) != SHADOW_CACHE_NO_ROW) follow_light(own, frame, light);
  }
  own->generation = frame->atlas.generation;
  for (uint32_t index = 0; index < stale.redraw_count; ++index) {
    Face* face = faces_of(own, frame, stale.redraws[index].light) + stale.redraws[index].face;
    face->waiting = true;
    face->redraw.cause = stale.redraws[index].cause;
  }

  size_t queued = 0;
  for (Face* face = own->faces; face != own->faces + own->face_count; ++face) {
    if (face->waiting && face->owned_on == own->frame_number) own->queue[queued++] = face;
  }
  qsort((void*)own->queue, queued, sizeof(Face*), compare_faces);
  for (size_t index = 0; index < queued; ++index) {
    Face* face = own->queue[index];
    face->waiting = !face->urgent && frame->budget.faces > 0 && plan->redraw_count >= frame->budget.faces;
    face->age = face->waiting ? face->age + 1 : 0;
    if (face->waiting) {
      own->late[plan->late_count++] =
          (shadow_cache_late_view){face->drawn, face->redraw.light, face->redraw.face, face->age};
    } else {
      own->redraws[plan->redraw_count++] = face->redraw;
    }
  }
  plan->redraws = own->redraws;
  plan->late = own->late;
  return SHADOW_CACHE_OK;
}

uint32_t shadow_cache_plugin_version(void) {
  return SHADOW_CACHE_PLUGIN_VERSION;
}

uint32_t shadow_cache_plugin_abilities(void) {
  return SHADOW_CACHE_PLUGIN_BUDGET;
}

shadow_cache_status shadow_cache_plugin_create(void** policy) {
  Policy* own = calloc(1, sizeof(Policy));
  *policy = own;
  return own != NULL ? shadow_cache_create("scene", &own->cache) : SHADOW_CACHE_OUT_OF_MEMORY;
}

void shadow_cache_plugin_destroy(void* policy) {
  Policy* own = policy;
  shadow_cache_destroy(own->cache);
  free(own->faces);
  free((void*)own->queue);
  free(own->redraws);
  free(own->late);
  free(own);
}
