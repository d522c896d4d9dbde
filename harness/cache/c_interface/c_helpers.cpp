#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <span>
#include <vector>

#include "c_interface/refusal.hpp"
#include "shadow_cache/camera_culling.hpp"
#include "shadow_cache/cascades.hpp"
#include "shadow_cache/helpers.h"
#include "shadow_cache/tile_packer.hpp"
#include "shadow_cache/views.hpp"

struct shadow_cache_fitter {
  shadow_cache::CascadeFitter fitter;
  std::vector<shadow_cache::Tile> tiles;
  std::vector<shadow_cache::View> views;
  shadow_cache::ErrorText error{};
};

struct shadow_cache_packer {
  shadow_cache::TilePacker packer;
  std::vector<shadow_cache::TileRequest> requests;
  std::vector<shadow_cache::Tile> tiles;
  shadow_cache::ErrorText error{};
};

namespace shadow_cache {
namespace {

static_assert(SHADOW_CACHE_MAX_CASCADES == MAX_CASCADES && SHADOW_CACHE_MAX_SHEETS == MAX_SHEETS);

Vec3 vector_at(const float* values) {
  return {values[0], values[1], values[2]};
}

/// Between structs that have one layout in both interfaces.
template <class From, class To>
void copy_alike(std::span<const From> from, To* to) {
  std::ranges::transform(from, to, [](const From& value) { return std::bit_cast<To>(value); });
}

void write_light_views(const ViewGroup& group, const shadow_cache_tile* tiles, shadow_cache_view* views) {
  for (std::uint32_t face = 0; face < group.count; ++face)
    views[face] = std::bit_cast<shadow_cache_view>(group.view(face, std::bit_cast<Tile>(tiles[face])));
}

template <class Handle, class Make>
shadow_cache_status create_handle(Handle** handle, Make make) {
  if (handle == nullptr) return SHADOW_CACHE_INVALID_ARGUMENT;
  *handle = nullptr;
  ErrorText ignored;
  return status_of(ignored, [&] { *handle = make(); });
}

}  // namespace
}  // namespace shadow_cache

void shadow_cache_point_views(uint32_t light, const float position[3], float near_plane, float range,
                              const shadow_cache_tile tiles[6], shadow_cache_view views[6]) {
  using namespace shadow_cache;
  write_light_views({light, {GroupShape::cube, vector_at(position), near_plane, range}, ~0U, POINT_FACES},
                    tiles, views);
}

void shadow_cache_spot_view(uint32_t light, const float position[3], const float direction[3],
                            float outer_angle, float near_plane, float range, const shadow_cache_tile* tile,
                            shadow_cache_view* view) {
  using namespace shadow_cache;
  const ViewGeometry cone = {GroupShape::frustum,  vector_at(position), near_plane, range,
                             vector_at(direction), outer_angle};
  write_light_views({light, cone, ~0U, 1}, tile, view);
}

uint32_t shadow_cache_sees_sphere(const shadow_cache_camera* camera, const float center[3], float range) {
  using namespace shadow_cache;
  return sees_sphere(std::bit_cast<CameraView>(*camera), vector_at(center), range) ? 1 : 0;
}

uint32_t shadow_cache_sees_view(const shadow_cache_camera* camera, const shadow_cache_view* view) {
  using namespace shadow_cache;
  return sees_view(std::bit_cast<CameraView>(*camera), std::bit_cast<View>(*view)) ? 1 : 0;
}

shadow_cache_status shadow_cache_fitter_create(shadow_cache_fitter** fitter) {
  return shadow_cache::create_handle(fitter, [] { return new shadow_cache_fitter; });
}

void shadow_cache_fitter_destroy(shadow_cache_fitter* fitter) {
  delete fitter;
}

shadow_cache_status shadow_cache_fit_cascades(shadow_cache_fitter* fitter, const shadow_cache_camera* camera,
                                              const shadow_cache_sun* sun, const shadow_cache_tile* tiles,
                                              uint32_t tile_count, shadow_cache_fit* fit) {
  using namespace shadow_cache;
  if (fit != nullptr) fit->view_count = fit->cascade_count = 0;
  if (fitter == nullptr) return SHADOW_CACHE_INVALID_ARGUMENT;
  return status_of(fitter->error, [&] {
    if (camera == nullptr || sun == nullptr || tiles == nullptr || fit == nullptr)
      throw Refusal{.message = "the camera, the sun, the tiles or the fit is null"};
    // One too many is enough to be refused.
    fitter->tiles.resize(std::min(tile_count, MAX_CASCADES + 1));
    copy_alike(std::span(tiles, std::min(tile_count, MAX_CASCADES + 1)), fitter->tiles.data());
    fitter->views.clear();
    fitter->fitter.fit(std::bit_cast<CameraView>(*camera), std::bit_cast<Sun>(*sun), fitter->tiles,
                       fitter->views);
    copy_alike<View>(fitter->views, fit->views);
    copy_alike(fitter->fitter.cascades(), fit->cascades);
    fit->view_count = static_cast<uint32_t>(fitter->views.size());
    fit->cascade_count = tile_count;
  });
}

const char* shadow_cache_fitter_error(const shadow_cache_fitter* fitter) {
  return fitter != nullptr ? fitter->error.data() : "the fitter is null";
}

shadow_cache_status shadow_cache_packer_create(uint32_t patience, shadow_cache_packer** packer) {
  return shadow_cache::create_handle(
      packer, [patience] { return new shadow_cache_packer{shadow_cache::TilePacker(patience)}; });
}

void shadow_cache_packer_destroy(shadow_cache_packer* packer) {
  delete packer;
}

shadow_cache_status shadow_cache_place_tiles(shadow_cache_packer* packer,
                                             const shadow_cache_tile_frame* frame, shadow_cache_tile* tiles) {
  using namespace shadow_cache;
  if (packer == nullptr) return SHADOW_CACHE_INVALID_ARGUMENT;
  return status_of(packer->error, [&] {
    if (frame == nullptr || (frame->request_count > 0 && (frame->requests == nullptr || tiles == nullptr)))
      throw Refusal{.message = "the frame, its requests or the tiles are null"};
    packer->requests.resize(frame->request_count);
    copy_alike(std::span(frame->requests, frame->request_count), packer->requests.data());
    const TileFrame wishes = {frame->atlas, frame->size, packer->requests};
    // Room for more than the most would only be refused.
    packer->tiles.resize(std::min(wishes.faces(), wishes.requests.size() * MAX_LIGHT_TILES));
    packer->packer.place(wishes, packer->tiles);
    copy_alike<Tile>(packer->tiles, tiles);
  });
}

const char* shadow_cache_packer_error(const shadow_cache_packer* packer) {
  return packer != nullptr ? packer->error.data() : "the packer is null";
}

uint32_t shadow_cache_size_on_screen(const shadow_cache_camera* camera, const float center[3], float range,
                                     uint32_t least, uint32_t most) {
  using namespace shadow_cache;
  return size_on_screen(std::bit_cast<CameraView>(*camera), vector_at(center), range, least, most);
}
