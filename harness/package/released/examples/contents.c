// A policy that is right: redraw a light when anything that the shadow pass reads changes within its range.
#include "row_snapshots.h"

static void note_caster(Bytes* snapshot, const shadow_cache_frame* frame, uint32_t slot) {
  note(snapshot, frame->instances.models, slot, sizeof(float[16]));

  const uint32_t mesh = VALUE(uint32_t, frame->instances.meshes, slot);
  append(snapshot, &mesh, sizeof(mesh));
  note(snapshot, frame->meshes.generations, mesh, sizeof(uint32_t));

  const shadow_cache_materials* materials = &frame->materials;
  const uint32_t material = VALUE(uint32_t, frame->instances.materials, slot);
  const bool cutout = VALUE(uint32_t, materials->alpha_mode, material) == SHADOW_CACHE_MASK;
  append(snapshot, &cutout, sizeof(cutout));
  if (!cutout) return;

  // All that the alpha test reads.
  note(snapshot, frame->meshes.uv_generations, mesh, sizeof(uint32_t));
  append(snapshot, &VALUE(float, materials->albedo, material) + 3, sizeof(float));
  note(snapshot, materials->features, material, sizeof(uint32_t));
  note(snapshot, materials->alpha_cutoff, material, sizeof(float));
  note(snapshot, materials->uv_rotation, material, sizeof(float));
  note(snapshot, materials->uv_offset, material, sizeof(float[2]));
  note(snapshot, materials->uv_scale, material, sizeof(float[2]));
  const int32_t texture = VALUE(int32_t, materials->albedo_tex, material);
  append(snapshot, &texture, sizeof(texture));
  if (texture != SHADOW_CACHE_NO_TEXTURE) {
    note(snapshot, frame->textures.generations, (uint32_t)texture, sizeof(uint32_t));
  }
}
