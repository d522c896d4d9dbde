#include "shadow_cache/helpers.h"

#include <bit>
#include <memory>

#include <gmock/gmock.h>

#include "view_editor.hpp"

namespace shadow_cache {
namespace {

TEST(CHelpers, MakeTheViewsOfTheCppInterface) {
  const TestScene scene;
  const std::array<shadow_cache_tile, 6> tiles = {
      {{2, 0, 0, 0, 8}, {2, 1, 8, 16, 8}, {}, {}, {}, {3, 5, 0, 0, 8}}};
  std::array<shadow_cache_view, 6> views{};
  shadow_cache_point_views(11, scene.lights[1].position.data(), 0.05F, 10, tiles.data(), views.data());
  EXPECT_EQ(std::bit_cast<View>(views[5]), view_group(scene.inputs(), 1).view(5, {3, 5, 0, 0, 8}));
  const TestScene::Light& torch = scene.lights[2];
  shadow_cache_spot_view(12, torch.position.data(), torch.direction.data(), 45, 0.05F, 10, &tiles[1],
                         views.data());
  EXPECT_EQ(std::bit_cast<View>(views[0]), view_group(scene.inputs(), 2).view(0, {2, 1, 8, 16, 8}));
  EXPECT_EQ(views[0].tile.y, 16U);
  EXPECT_EQ(views[0].far_plane, 10);
  EXPECT_EQ(views[0].light, 12U);

  for (const double z : {-20.0, 20.0}) {
    const auto camera = std::bit_cast<shadow_cache_camera>(level_camera({0, 100, z}));
    EXPECT_EQ(shadow_cache_sees_view(&camera, views.data()), z < 0 ? 1U : 0U);
    EXPECT_EQ(shadow_cache_sees_sphere(&camera, torch.position.data(), 10), z < 0 ? 1U : 0U);
  }
}

TEST(CHelpers, FitCascadesOrSayWhyNot) {
  shadow_cache_fitter* made = nullptr;
  ASSERT_EQ(shadow_cache_fitter_create(&made), SHADOW_CACHE_OK);
  const std::unique_ptr<shadow_cache_fitter, decltype(&shadow_cache_fitter_destroy)> fitter(
      made, shadow_cache_fitter_destroy);
  const auto camera = std::bit_cast<shadow_cache_camera>(level_camera({3, 2, 1}));
  const shadow_cache_sun sun = {
      .id = 4, .direction = {1, -2, 0}, .distance = 30, .caster_mask = 5, .generation = 6};
  const std::vector<shadow_cache_tile> tiles(20, {2, 0, 0, 0, 64});
  shadow_cache_fit fit;
  ASSERT_EQ(shadow_cache_fit_cascades(made, &camera, &sun, tiles.data(), 1, &fit), SHADOW_CACHE_OK);

  CascadeFitter own;
  std::vector<View> views;
  own.fit(level_camera({3, 2, 1}),
          {.id = 4, .direction = {1, -2, 0}, .distance = 30, .caster_mask = 5, .generation = 6},
          std::array{Tile{2, 0, 0, 0, 64}}, views);
  ASSERT_EQ(fit.view_count, views.size());
  EXPECT_EQ(std::bit_cast<View>(fit.views[fit.view_count - 1]), views.back());
  EXPECT_EQ(fit.cascades[0].wrap_y, own.cascades()[0].wrap_y);
  EXPECT_EQ(fit.cascades[0].camera_depth, 30);

  EXPECT_EQ(shadow_cache_fit_cascades(made, &camera, &sun, tiles.data(), 20, &fit),
            SHADOW_CACHE_INVALID_ARGUMENT);
  EXPECT_THAT(shadow_cache_fitter_error(made), testing::HasSubstr("from 1 to 8 cascades"));
  EXPECT_EQ(fit.view_count, 0U);
  EXPECT_EQ(shadow_cache_fit_cascades(made, nullptr, &sun, tiles.data(), 1, &fit),
            SHADOW_CACHE_INVALID_ARGUMENT);
  EXPECT_EQ(shadow_cache_fit_cascades(nullptr, &camera, &sun, tiles.data(), 1, &fit),
            SHADOW_CACHE_INVALID_ARGUMENT);
}

TEST(CHelpers, PlaceTilesOrSayWhyNot) {
  shadow_cache_packer* made = nullptr;
  ASSERT_EQ(shadow_cache_packer_create(2, &made), SHADOW_CACHE_OK);
  const std::unique_ptr<shadow_cache_packer, decltype(&shadow_cache_packer_destroy)> packer(
      made, shadow_cache_packer_destroy);
  std::array<shadow_cache_tile_request, 2> requests = {
      {{.light = 7, .faces = 1, .size = 32, .least_size = 32, .wanted = 1},
       {.light = 8, .faces = 2, .size = 16, .least_size = 16}}};
  const shadow_cache_tile_frame frame = {3, 128, 2, requests.data()};
  std::array<shadow_cache_tile, 3> tiles{};
  const auto sizes = [&] {
    EXPECT_EQ(shadow_cache_place_tiles(made, &frame, tiles.data()), SHADOW_CACHE_OK);
    return std::array{tiles[0].size, tiles[1].size, tiles[2].size};
  };
  EXPECT_THAT(sizes(), testing::ElementsAre(32, 0, 0));
  EXPECT_EQ(tiles[0].atlas, 3U);
  requests[0].size = 64;
  requests[1].wanted = 1;
  EXPECT_THAT(sizes(), testing::ElementsAre(32, 16, 16));
  EXPECT_THAT(sizes(), testing::ElementsAre(64, 16, 16));

  requests[0].size = 48;
  EXPECT_EQ(shadow_cache_place_tiles(made, &frame, tiles.data()), SHADOW_CACHE_INVALID_ARGUMENT);
  EXPECT_THAT(shadow_cache_packer_error(made), testing::HasSubstr("power of two"));
  requests[0] = {.light = 7, .faces = ~0U, .size = 32, .least_size = 32};
  EXPECT_EQ(shadow_cache_place_tiles(made, &frame, tiles.data()), SHADOW_CACHE_INVALID_ARGUMENT);
  EXPECT_EQ(shadow_cache_place_tiles(made, &frame, nullptr), SHADOW_CACHE_INVALID_ARGUMENT);

  const auto camera = std::bit_cast<shadow_cache_camera>(level_camera({}));
  EXPECT_EQ(shadow_cache_size_on_screen(&camera, Vec3{0, 0, 5000}.data(), 1, 8, 256), 8U);
}

}  // namespace
}  // namespace shadow_cache
