// The cache in an engine with conventions of its own: +z is up, matrices are row-major, clip space has +y up,
// and all maps share one atlas. A camera walks under a sun, and a cart rolls past a spot light with a wide
// cone.
//
// In place of a GPU, draw() plots points. On every frame the cached atlas is compared with a fresh one.
#include <shadow_cache/helpers.h>
#include <stdio.h>
#include <string.h>

#define TILE 64
#define CASCADES 2
#define ATLAS_WIDTH 192
#define PROPS 100
#define FRAMES 60

typedef struct Clip {
  double rows[4][4];
} Clip;

/// Depths, the nearer the greater.
typedef float Atlas[TILE][ATLAS_WIDTH];

static const float UNIT_BOX[6] = {-0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F};

/// From (6, 6, 5) straight down, twice as wide as it is high, with reversed depth.
static const Clip SPOT = {{{0.5, 0, 0, -3}, {0, 1, 0, -6}, {0, 0, 0, 0.1}, {0, 0, -1, 5}}};

/// A view of the engine's own. Its axes are rows of the matrix, with y negated since a map's y grows
/// downward.
static shadow_cache_view spot_view(void) {
  shadow_cache_view view = {.origin = {6, 6, 5},
                            .near_plane = 0.1F,
                            .far_plane = 20,
                            .projection = SHADOW_CACHE_PERSPECTIVE,
                            .caster_mask = ~0U,
                            .tile = {.atlas = 2, .size = TILE},
                            .window = {0, 0, TILE, TILE},
                            .wanted = 1};
  for (int axis = 0; axis < 3; ++axis) {
    view.axes.right[axis] = (float)SPOT.rows[0][axis];
    view.axes.down[axis] = (float)-SPOT.rows[1][axis];
    view.axes.forward[axis] = (float)SPOT.rows[3][axis];
  }
  return view;
}

/// The other way round: the engine's matrix for a sheet that the fitter made.
static Clip sheet_matrix(const shadow_cache_view* view) {
  Clip clip = {{{0}, {0}, {0, 0, 0, 1}, {0, 0, 0, 1}}};
  for (int axis = 0; axis < 3; ++axis) {
    clip.rows[0][axis] = view->axes.right[axis];
    clip.rows[1][axis] = -view->axes.down[axis];
    clip.rows[2][axis] = -view->axes.forward[axis] / view->far_plane;
    for (int row = 0; row < 3; ++row) clip.rows[row][3] -= clip.rows[row][axis] * view->origin[axis];
  }
  return clip;
}

static void clear(Atlas atlas, const shadow_cache_view* view, shadow_cache_rect rect) {
  for (uint32_t y = rect.y; y < rect.y + rect.height; ++y)
    memset(&atlas[y][view->tile.x + rect.x], 0, rect.width * sizeof(float));
}

/// The viewport is always the whole tile. Only the scissor changes.
static void draw(Atlas atlas, const shadow_cache_view* view, shadow_cache_rect scissor,
                 const float model[16]) {
  const Clip clip = view->projection == SHADOW_CACHE_PERSPECTIVE ? SPOT : sheet_matrix(view);
  for (int point = 0; point < 27; ++point) {
    const int steps[3] = {point % 3 - 1, point / 3 % 3 - 1, point / 9 - 1};
    double at[4];
    for (int row = 0; row < 4; ++row) {
      at[row] = clip.rows[row][3];
      for (int axis = 0; axis < 3; ++axis)
        at[row] += clip.rows[row][axis] * (model[12 + axis] + 0.5 * steps[axis]);
    }
    const double x = (1 + at[0] / at[3]) * TILE / 2;
    const double y = (1 - at[1] / at[3]) * TILE / 2;
    if (x < scissor.x || x >= scissor.x + scissor.width || y < scissor.y || y >= scissor.y + scissor.height)
      continue;
    float* texel = &atlas[(int)y][view->tile.x + (uint32_t)x];
    const float depth = at[2] < at[3] ? (float)(at[2] / at[3]) : 1;
    if (depth > *texel) *texel = depth;
  }
}

/// Returns the texels that it drew.
static uint32_t carry_out(Atlas atlas, const shadow_cache_plan* plan, const shadow_cache_view* views,
                          float models[PROPS][16]) {
  uint32_t texels = 0;
  for (const shadow_cache_redraw* redraw = plan->redraws; redraw != plan->redraws + plan->redraw_count;
       ++redraw) {
    // This frame has no lights with rows, so `light` is a position in its views.
    const shadow_cache_view* view = &views[redraw->light];
    clear(atlas, view, redraw->rect);
    for (uint32_t index = 0; index < redraw->caster_count; ++index)
      draw(atlas, view, redraw->rect, models[plan->casters[redraw->first_caster + index]]);
    texels += redraw->rect.width * redraw->rect.height;
  }
  return texels;
}

static int stale_texels(Atlas cached, const shadow_cache_view* views, uint32_t count,
                        float models[PROPS][16]) {
  Atlas fresh = {{0}};
  for (uint32_t view = 0; view < count; ++view) {
    for (int prop = 0; prop < PROPS; ++prop) draw(fresh, &views[view], views[view].window, models[prop]);
  }
  int stale = 0;
  for (int y = 0; y < TILE; ++y) {
    for (int x = 0; x < ATLAS_WIDTH; ++x) stale += cached[y][x] != fresh[y][x];
  }
  return stale;
}

/// Returns 0 if every frame was right.
static int play(shadow_cache_handle* cache, shadow_cache_fitter* fitter) {
  float models[PROPS][16] = {{0}};
  for (int prop = 0; prop < PROPS; ++prop) {
    const int column = prop % 10;
    const int row = prop / 10;
    models[prop][0] = models[prop][5] = models[prop][10] = models[prop][15] = 1;
    models[prop][12] = 2.0F * (float)column;
    models[prop][13] = 2.0F * (float)row;
  }
  shadow_cache_camera camera = {.position = {0, 8, 2},
                                .axes = {.right = {0, -1, 0}, .down = {0, 0, -1}, .forward = {1, 0, 0}},
                                .half_width = 0.8F,
                                .half_height = 0.5F};
  const shadow_cache_sun sun = {.id = 1, .direction = {0.4F, 0.3F, -1}, .distance = 12, .caster_mask = ~0U};
  const shadow_cache_tile tiles[CASCADES] = {{2, 0, TILE, 0, TILE}, {2, 0, 2 * TILE, 0, TILE}};

  Atlas atlas;
  uint32_t texels = 0;
  int stale = 0;
  for (int number = 0; number < FRAMES; ++number) {
    camera.position[0] += 0.1;
    models[43][12] += 0.05F;

    shadow_cache_fit fit;
    if (shadow_cache_fit_cascades(fitter, &camera, &sun, tiles, CASCADES, &fit) != SHADOW_CACHE_OK) {
      printf("no cascades, since %s\n", shadow_cache_fitter_error(fitter));
      return 1;
    }
    shadow_cache_view views[1 + CASCADES * SHADOW_CACHE_MAX_SHEETS] = {spot_view()};
    memcpy(views + 1, fit.views, fit.view_count * sizeof(views[0]));

    const shadow_cache_frame frame = {.struct_size = sizeof(frame),
                                      .complete = 1,
                                      .instances = {.count = PROPS, .models = {models, sizeof(models[0])}},
                                      .meshes = {.count = 1, .bounds = {UNIT_BOX, 0}},
                                      .views = {1 + fit.view_count, {views, sizeof(views[0])}}};
    shadow_cache_plan plan = {.struct_size = sizeof(plan)};
    if (shadow_cache_update(cache, &frame, &plan) != SHADOW_CACHE_OK) {
      printf("no plan, since %s\n", shadow_cache_error(cache));
      return 1;
    }
    texels += carry_out(atlas, &plan, views, models);
    stale += stale_texels(atlas, views, frame.views.count, models);
  }
  printf("%d frames: %u%% of the texels redrawn, %d stale\n", FRAMES,
         100 * texels / (FRAMES * TILE * ATLAS_WIDTH), stale);
  return stale > 0;
}

int main(void) {
  shadow_cache_handle* cache = NULL;
  shadow_cache_fitter* fitter = NULL;
  const int failed = shadow_cache_create("precise", &cache) != SHADOW_CACHE_OK ||
                     shadow_cache_fitter_create(&fitter) != SHADOW_CACHE_OK || play(cache, fitter);
  shadow_cache_fitter_destroy(fitter);
  shadow_cache_destroy(cache);
  return failed;
}
