#include "shadow_cache/views.hpp"

#include <gmock/gmock.h>

#include "test_scene.hpp"

namespace shadow_cache {
namespace {

TEST(Views, ARowIsARunOfLayersInItsOwnAtlas) {
  const TestScene scene;
  const ViewGroup lamp = view_group(scene.inputs(), TestScene::FAR_LAMP);
  EXPECT_EQ(lamp.count, 6U);
  EXPECT_EQ(lamp.tile(5), (Tile{0, 11, 0, 0, 64}));
  EXPECT_EQ(lamp.name(5), "-z");
  EXPECT_EQ(lamp.axes(5).forward, (Vec3{0, 0, -1}));

  const ViewGroup torch = view_group(scene.inputs(), TestScene::TORCH);
  EXPECT_EQ(torch.count, 1U);
  EXPECT_EQ(torch.tile(0), (Tile{1, 0, 0, 0, 32}));
  EXPECT_EQ(torch.name(0), "spot");
  EXPECT_EQ(torch.axes(0).forward, (Vec3{0, -1, 0}));
  EXPECT_EQ(atlas_shape(scene.atlas, 0).layers(), 18U);
}

TEST(Views, ALightWhoseRowTheAtlasLacksHasViewsButNoTiles) {
  TestScene scene;
  for (const std::int32_t row : {NO_ROW, -2, 2}) {
    scene.lights[TestScene::TORCH].row = row;
    EXPECT_FALSE(view_group(scene.inputs(), TestScene::TORCH).has_tiles());
    EXPECT_EQ(view_group(scene.inputs(), TestScene::TORCH).count, 1U);
  }
}

}  // namespace
}  // namespace shadow_cache
