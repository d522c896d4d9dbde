// What both example plug-ins share. For each row of the atlases, they write down whatever they believe its
// map depends on, and redraw the row when that snapshot differs from the previous frame's.
#ifndef ROW_SNAPSHOTS_H
#define ROW_SNAPSHOTS_H

#include <math.h>
#include <shadow_cache/plugin.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define VALUE(type, column, index) (*(const type*)shadow_cache_at(column, index))

typedef struct Bytes {
  char* data;
  size_t size;
  size_t capacity;
} Bytes;

static void append(Bytes* bytes, const void* data, size_t size) {
  if (bytes->size + size > bytes->capacity) {
    bytes->capacity = 2 * (bytes->size + size);
    char* grown = realloc(bytes->data, bytes->capacity);
    if (grown == NULL) abort();
    bytes->data = grown;
  }
  memcpy(bytes->data + bytes->size, data, size);
  bytes->size += size;
}

/// Adds one entry of a column to a snapshot.
static void note(Bytes* snapshot, shadow_cache_column column, uint32_t index, size_t size) {
  append(snapshot, shadow_cache_at(column, index), size);
}

/// Each plug-in defines this. It adds what an instance's shadow depends on.
static void note_caster(Bytes* snapshot, const shadow_cache_frame* frame, uint32_t slot);

/// Whether the instance's bounds touch a cube around the light that holds all its faces.
static bool in_range(const shadow_cache_frame* frame, uint32_t light, uint32_t slot) {
  const shadow_cache_lights* lights = &frame->lights;
  if (!(VALUE(uint32_t, lights->caster_masks, light) & VALUE(uint32_t, frame->instances.layers, slot)))
    return false;
  float reach = 1.01F * VALUE(float, lights->ranges, light);
  if (VALUE(uint32_t, lights->kinds, light) == SHADOW_CACHE_SPOT) {
    reach *= 1 + 2 * tanf(VALUE(float, lights->outer_angles, light) * 3.1415927F / 180);
  }
  const float* position = shadow_cache_at(lights->positions, light);
  const float* model = shadow_cache_at(frame->instances.models, slot);
  const float* box = shadow_cache_at(frame->meshes.bounds, VALUE(uint32_t, frame->instances.meshes, slot));
  for (int axis = 0; axis < 3; ++axis) {
    float centre = model[12 + axis] - position[axis];
    float extent = 0;
    for (int own = 0; own < 3; ++own) {
      centre += model[4 * own + axis] * (box[3 + own] + box[own]) / 2;
      extent += fabsf(model[4 * own + axis]) * (box[3 + own] - box[own]) / 2;
    }
    if (fabsf(centre) > reach + extent) return false;
  }
  return true;
}

/// Leaves the snapshot empty if the frame does not show all that is drawn.
static void take_snapshot(Bytes* snapshot, const shadow_cache_frame* frame, uint32_t light) {
  if (!frame->complete) return;
  append(snapshot, &frame->atlas, sizeof(frame->atlas));
  append(snapshot, &frame->near_plane, sizeof(float));
  note(snapshot, frame->lights.positions, light, sizeof(float[3]));
  note(snapshot, frame->lights.ranges, light, sizeof(float));
  note(snapshot, frame->lights.directions, light, sizeof(float[3]));
  note(snapshot, frame->lights.outer_angles, light, sizeof(float));
  for (uint32_t slot = 0; slot < frame->instances.count; ++slot) {
    if (in_range(frame, light, slot)) note_caster(snapshot, frame, slot);
  }
}

typedef struct Policy {
  /// An array of snapshots for each kind of light, by row.
  Bytes rows[2];
  Bytes scratch;
  Bytes redraws;
} Policy;

/// Keeps the row's new snapshot, and says whether it is the same as the old one.
static bool still_right(Policy* policy, const shadow_cache_frame* frame, uint32_t light, uint32_t row) {
  Bytes* rows = &policy->rows[VALUE(uint32_t, frame->lights.kinds, light)];
  while (rows->size <= row * sizeof(Bytes)) append(rows, &(Bytes){0}, sizeof(Bytes));
  Bytes* kept = (Bytes*)rows->data + row;
  Bytes now = policy->scratch;
  now.size = 0;
  take_snapshot(&now, frame, light);
  const bool same = now.size > 0 && now.size == kept->size && memcmp(now.data, kept->data, now.size) == 0;
  policy->scratch = *kept;
  *kept = now;
  return same;
}

uint32_t shadow_cache_plugin_version(void) {
  return SHADOW_CACHE_PLUGIN_VERSION;
}

shadow_cache_status shadow_cache_plugin_create(void** policy) {
  *policy = calloc(1, sizeof(Policy));
  return *policy != NULL ? SHADOW_CACHE_OK : SHADOW_CACHE_OUT_OF_MEMORY;
}

shadow_cache_status shadow_cache_plugin_update(void* policy, const shadow_cache_frame* frame,
                                               shadow_cache_plan* plan) {
  Bytes* redraws = &((Policy*)policy)->redraws;
  redraws->size = 0;
  for (uint32_t light = 0; light < frame->lights.count; ++light) {
    const int32_t row = VALUE(int32_t, frame->lights.rows, light);
    if (row == SHADOW_CACHE_NO_ROW || still_right(policy, frame, light, (uint32_t)row)) continue;
    const bool spot = VALUE(uint32_t, frame->lights.kinds, light) == SHADOW_CACHE_SPOT;
    const uint32_t size = spot ? frame->atlas.spot_size : frame->atlas.point_size;
    for (uint32_t face = 0; face < (spot ? 1 : 6); ++face) {
      const shadow_cache_redraw redraw = {
          .light = light, .face = face, .rect = {0, 0, size, size}, .cause = {SHADOW_CACHE_UNKNOWN_STATE}};
      append(redraws, &redraw, sizeof(redraw));
    }
  }
  plan->redraws = (const shadow_cache_redraw*)redraws->data;
  plan->redraw_count = (uint32_t)(redraws->size / sizeof(shadow_cache_redraw));
  return SHADOW_CACHE_OK;
}

void shadow_cache_plugin_destroy(void* policy) {
  Policy* own = policy;
  for (const Bytes* rows = own->rows; rows != own->rows + 2; ++rows) {
    for (size_t row = 0; row < rows->size / sizeof(Bytes); ++row) free(((Bytes*)rows->data)[row].data);
    free(rows->data);
  }
  free(own->scratch.data);
  free(own->redraws.data);
  free(own);
}

#endif
