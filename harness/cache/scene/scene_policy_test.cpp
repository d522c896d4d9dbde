#include "shadow_cache/row_cache.hpp"

#include <cmath>
#include <functional>
#include <utility>

#include <gmock/gmock.h>

#include "test_scene.hpp"

namespace shadow_cache {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

/// The edit must redraw all three lights for this cause, and the next frame none.
void expect_all_rows_stale(const std::function<void(TestScene&)>& edit, Cause cause, TestScene first = {}) {
  SCOPED_TRACE(reason_name(cause.reason));
  PolicyTrial trial("scene", std::move(first));
  edit(trial.scene);
  EXPECT_EQ(trial.next_faces().size(), 13);
  EXPECT_EQ(trial.first_cause(), cause);
  EXPECT_THAT(trial.next_lights(), IsEmpty());
}

TEST(NonePolicy, RedrawsEveryOwnedRowOnEveryFrame) {
  PolicyTrial trial("none");
  trial.scene.lights[TestScene::FAR_LAMP].row = NO_ROW;
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+x", "0+y", "0+z", "0-x", "0-y", "0-z", "2spot"));
  EXPECT_EQ(trial.plan.redraws.front().rect, (Rect{0, 0, 64, 64}));
  EXPECT_EQ(trial.plan.redraws.back().rect, (Rect{0, 0, 32, 32}));
  EXPECT_EQ(make_policy("nothing"), nullptr);
}

TEST(RowKeys, HoldTheOwnerAndWhatAimsTheLight) {
  RowKeys keys;
  caster_row_keys(TestScene().inputs(), keys);
  EXPECT_THAT(keys.point.at(1), ElementsAre(11, 100, 0, 0, 10));
  EXPECT_THAT(keys.spot.at(0), ElementsAre(12, 0, 105, 0, 10, 0, -1, 0, 45));
  EXPECT_THAT(keys.point.at(2), Each(NO_OWNER));
  EXPECT_THAT(keys.spot.at(1), Each(NO_OWNER));
}

TEST(PixelState, IsCarriedOnlyByCutouts) {
  TestScene scene;
  scene.textures = {7, 8, 9};
  std::vector<std::uint32_t> state;
  albedo_pixel_state(scene.inputs().materials, scene.inputs().textures, state);
  EXPECT_THAT(state, ElementsAre(0, 8));
}

TEST(ScenePolicy, AnyGeometryDifferenceStalesAllRows) {
  expect_all_rows_stale([](TestScene& s) { s.instances[1].model[13] = 1; }, {Reason::instance_moved, 21});
  expect_all_rows_stale([](TestScene& s) { s.instances[1].mesh = 2; }, {Reason::mesh_swapped, 21});
  expect_all_rows_stale([](TestScene& s) { s.instances[1].material = 0; }, {Reason::material_swapped, 21});
  expect_all_rows_stale([](TestScene& s) { s.instances[1].layers = 3; }, {Reason::layers_changed, 21});
  expect_all_rows_stale([](TestScene& s) { s.instances.push_back({.id = 23}); },
                        {Reason::instance_added, 23});
  expect_all_rows_stale([](TestScene& s) { s.instances.pop_back(); }, {Reason::instance_removed, 22});
  expect_all_rows_stale([](TestScene& s) { ++s.meshes[1].generation; }, {Reason::vertices_rewritten, 1});
  expect_all_rows_stale([](TestScene& s) { ++s.meshes[1].uv_generation; }, {Reason::vertices_rewritten, 1});
  expect_all_rows_stale([](TestScene& s) { ++s.textures[1]; }, {Reason::texture_pixels, 1});
  expect_all_rows_stale([](TestScene& s) { ++s.atlas.generation; }, {Reason::atlas_resized});
  expect_all_rows_stale([](TestScene& s) { s.lights[1].caster_mask = 1; }, {Reason::caster_mask_changed, 11});
  expect_all_rows_stale([](TestScene& s) { ++s.blocks[0].generation; }, {Reason::block_rewritten, 5},
                        {.blocks = {{.id = 5, .first_slot = 1, .size = 2}}});
}

TEST(ScenePolicy, CopiesEveryShadowColumnOfAMaterialEditedInPlace) {
  const std::vector<std::function<void(ShadowMaterial&)>> edits = {[](ShadowMaterial& m) { m.albedo[0] = 0; },
                                                                   [](ShadowMaterial& m) { m.features = 2; },
                                                                   [](ShadowMaterial& m) { m.albedo_tex = 2; },
                                                                   [](ShadowMaterial& m) { m.alpha_mode = AlphaMode::blend; },
                                                                   [](ShadowMaterial& m) { m.alpha_cutoff = 0.1F; },
                                                                   [](ShadowMaterial& m) { m.uv_rotation = 1; },
                                                                   [](ShadowMaterial& m) { m.uv_offset[1] = 1; },
                                                                   [](ShadowMaterial& m) { m.uv_scale[1] = 2; }};
  ASSERT_EQ(edits.size(), SHADOW_MATERIAL_COLUMNS.size());
  for (std::uint32_t column = 0; column < edits.size(); ++column) {
    expect_all_rows_stale([&](TestScene& s) { edits[column](s.materials[0]); },
                          {Reason::material_field, 0, column});
  }
}

TEST(SceneGeometry, OfUnknownStateMatchesNothingOnEitherSide) {
  const SceneGeometry known = instance_geometry(TestScene().inputs());
  EXPECT_TRUE(known.matches(known));
  TestScene not_finite;
  not_finite.instances[0].model[0] = NAN;
  for (const TestScene& scene :
       {TestScene{.complete = false}, TestScene{.blocks = {{.size = 1}}}, not_finite}) {
    const SceneGeometry unknown = instance_geometry(scene.inputs());
    EXPECT_FALSE(unknown.matches(unknown));
    EXPECT_FALSE(unknown.matches(known));
    EXPECT_FALSE(known.matches(unknown));
  }
}

/// What holds for every policy that caches.
class CachingPolicy : public testing::TestWithParam<const char*> {
 protected:
  PolicyTrial trial{GetParam()};
  TestScene& scene = trial.scene;
};
INSTANTIATE_TEST_SUITE_P(, CachingPolicy, testing::Values("scene", "precise", "layered"));

TEST_P(CachingPolicy, DrawsEverythingOnceAndThenNothing) {
  EXPECT_EQ(trial.plan.redraws.size(), 13);
  EXPECT_EQ(trial.first_cause().reason, Reason::first_frame);
  for (int frame = 0; frame < 8; ++frame) EXPECT_THAT(trial.next_lights(), IsEmpty());
}

TEST_P(CachingPolicy, AChangedKeyStalesItsOwnRowAlone) {
  TestScene::Light& torch = scene.lights[TestScene::TORCH];
  for (float* value :
       {&torch.position.at(0), &torch.position.at(1), &torch.position.at(2), &torch.range,
        &torch.direction.at(0), &torch.direction.at(1), &torch.direction.at(2), &torch.outer_angle}) {
    *value = std::nextafter(*value, 1000.0F);
    EXPECT_THAT(trial.next_lights(), ElementsAre(TestScene::TORCH));
    EXPECT_EQ(trial.first_cause(), (Cause{Reason::light_moved, 12}));
  }
  scene.lights[TestScene::NEAR_LAMP].direction = {1, 0, 0};
  scene.lights[TestScene::NEAR_LAMP].outer_angle = 3;
  EXPECT_THAT(trial.next_lights(), IsEmpty());
}

TEST_P(CachingPolicy, ARowIsRedrawnForANewOwnerInTheSamePlace) {
  scene.lights[TestScene::FAR_LAMP].id = 99;
  EXPECT_THAT(trial.next_lights(), ElementsAre(TestScene::FAR_LAMP));
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::row_changed_owner, 99}));
}

TEST_P(CachingPolicy, ARowThatStoodEmptyIsRedrawn) {
  scene.lights[TestScene::NEAR_LAMP].row = NO_ROW;
  EXPECT_THAT(trial.next_lights(), IsEmpty());
  scene.lights[TestScene::NEAR_LAMP].row = 0;
  EXPECT_THAT(trial.next_lights(), ElementsAre(TestScene::NEAR_LAMP));
}

TEST_P(CachingPolicy, ARowPastTheAtlasIsNotOwned) {
  scene.lights[TestScene::NEAR_LAMP].row = 3;
  ++scene.atlas.generation;
  EXPECT_THAT(trial.next_lights(), ElementsAre(TestScene::FAR_LAMP, TestScene::TORCH));
}

TEST_P(CachingPolicy, PixelsThatNoCutoutNamesRedrawNothing) {
  ++scene.textures[0];
  ++scene.textures[2];
  EXPECT_THAT(trial.next_lights(), IsEmpty());
}

TEST_P(CachingPolicy, AnIncompleteFrameAndTheOneAfterItAreRedrawn) {
  scene.complete = false;
  EXPECT_EQ(trial.next_faces().size(), 13);
  EXPECT_FALSE(trial.plan.lists_casters);
  EXPECT_EQ(trial.next_faces().size(), 13);
  scene.complete = true;
  EXPECT_EQ(trial.next_faces().size(), 13);
  EXPECT_EQ(trial.first_cause().reason, Reason::unknown_state);
  EXPECT_THAT(trial.next_faces(), IsEmpty());
}

TEST_P(CachingPolicy, AnInstanceWhoseMeshOrMaterialIsNotListedChangesOnEveryFrame) {
  for (std::uint32_t* index : {&scene.instances[0].mesh, &scene.instances[0].material}) {
    const std::uint32_t listed = std::exchange(*index, 3);
    for (int frame = 0; frame < 3; ++frame) EXPECT_THAT(trial.next_faces(), testing::Contains("0+x"));
    *index = listed;
    EXPECT_THAT(trial.next_faces(), testing::Contains("0+x"));
    EXPECT_THAT(trial.next_faces(), IsEmpty());
  }
  scene.meshes.resize(1);
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(trial.next_faces().size(), 13);
}

TEST_P(CachingPolicy, NamesTheInstanceBehindAnUnknownState) {
  const std::vector<std::function<void()>> edits = {
      [&] { scene.instances[1].model[0] = NAN; }, [&] { scene.instances[1].mesh = 9; },
      [&] { scene.instances[1].material = 9; }, [&] { scene.textures.resize(1); },
      [&] { scene.blocks = {{.first_slot = 1, .size = 1}}; }};
  for (const auto& edit : edits) {
    scene = {};
    edit();
    trial.next();
    trial.next();
    EXPECT_EQ(trial.first_cause(), unknown_state_of(Unknown::instance, 21)) << &edit - edits.data();
  }
}

TEST_P(CachingPolicy, ALightThatIsNotFiniteIsNeverKept) {
  scene.lights[TestScene::FAR_LAMP].position[1] = NAN;
  for (int frame = 0; frame < 2; ++frame) EXPECT_THAT(trial.next_lights(), ElementsAre(TestScene::FAR_LAMP));
}

TEST_P(CachingPolicy, TakesAFrameWithNothingInIt) {
  EXPECT_THAT(trial.policy->plan({}).redraws, IsEmpty());
  EXPECT_EQ(trial.next_faces().size(), 13);
}

}  // namespace
}  // namespace shadow_cache
