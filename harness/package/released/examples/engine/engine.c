// The cache in a C engine that keeps its own structs: one lamp and one crate, which moves on frame 2.
#include <shadow_cache/shadow_cache.h>
#include <stdio.h>

typedef struct Lamp {
  uint32_t id;
  int32_t shadow_row;
  float position[3];
  float range;
} Lamp;

typedef struct Prop {
  uint32_t id;
  uint32_t mesh;
  float model[16];
} Prop;

#define MEMBER(array, member) ((shadow_cache_column){&(array)[0].member, sizeof((array)[0])})

// A stride of 0 stands in for whatever this engine does not have: spots, layers, cutouts, edited meshes.
static const uint32_t ZEROS[4] = {0};
static const uint32_t ALL_BITS = UINT32_MAX;
static const float UNIT_BOX[6] = {-0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F};

static shadow_cache_frame describe(const Lamp* lamps, uint32_t lamp_count, const Prop* props,
                                   uint32_t prop_count) {
  const shadow_cache_column zero = {ZEROS, 0};
  const shadow_cache_column all_bits = {&ALL_BITS, 0};
  return (shadow_cache_frame){
      .struct_size = sizeof(shadow_cache_frame),
      .complete = 1,
      .near_plane = 0.05F,
      .atlas = {.point_rows = 4, .point_size = 256},
      .lights = {.count = lamp_count,
                 .ids = MEMBER(lamps, id),
                 .kinds = zero,
                 .rows = MEMBER(lamps, shadow_row),
                 .positions = MEMBER(lamps, position),
                 .ranges = MEMBER(lamps, range),
                 .directions = zero,
                 .outer_angles = zero,
                 .caster_masks = all_bits},
      .instances = {.count = prop_count,
                    .models = MEMBER(props, model),
                    .meshes = MEMBER(props, mesh),
                    .materials = zero,
                    .ids = MEMBER(props, id),
                    .layers = all_bits},
      .meshes = {.count = 1, .bounds = {UNIT_BOX, 0}, .generations = zero, .uv_generations = zero},
      .materials = {1, zero, zero, zero, zero, zero, zero, zero, zero}};
}

int main(void) {
  const Lamp lamps[] = {{.id = 1, .shadow_row = 0, .position = {0, 0, 0}, .range = 10}};
  Prop props[] = {{.id = 7, .model = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1}}};

  shadow_cache_handle* cache = NULL;
  if (shadow_cache_create("precise", &cache) != SHADOW_CACHE_OK) return 1;
  for (int number = 0; number < 4; ++number) {
    if (number == 2) props[0].model[12] += 1;

    const shadow_cache_frame frame = describe(lamps, 1, props, 1);
    shadow_cache_plan plan = {.struct_size = sizeof(plan)};
    if (shadow_cache_update(cache, &frame, &plan) != SHADOW_CACHE_OK) {
      printf("frame %d: redraw everything, since %s\n", number, shadow_cache_error(cache));
    }
    for (uint32_t index = 0; index < plan.redraw_count; ++index) {
      // An engine would clear the rectangle, make it the scissor, and draw the listed casters.
      const shadow_cache_redraw* redraw = &plan.redraws[index];
      printf("frame %d: face %u, %u x %u texels, casters: %u (%s)\n", number, redraw->face,
             redraw->rect.width, redraw->rect.height, redraw->caster_count,
             shadow_cache_reason_name(redraw->cause.reason));
    }
  }
  shadow_cache_destroy(cache);
  return 0;
}
