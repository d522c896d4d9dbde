#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include "precise/static_layer.hpp"
#include "test_scene.hpp"

namespace shadow_cache {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class PreciseRules : public testing::TestWithParam<const char*> {
 protected:
  PolicyTrial trial{GetParam()};
  TestScene& scene = trial.scene;
  ShadowMaterial& cutout = scene.materials[TestScene::CUTOUT];
};
INSTANTIATE_TEST_SUITE_P(, PreciseRules, testing::Values("precise", "layered"));

TEST_P(PreciseRules, AMoverDirtiesWhereItWasAndWhereItIs) {
  scene.instances[0].model = placed_at(0, 0, -5);
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+x", "0-z"));
  // The box's nearest side spans 0.5 / 4.5 of the half face: 3.6 texels each way from the middle.
  for (const Redraw& redraw : trial.plan.redraws) {
    EXPECT_EQ(redraw.rect, (Rect{28, 28, 8, 8}));
    EXPECT_EQ(redraw.cause, (Cause{Reason::instance_moved, 20}));
  }
  EXPECT_THAT(trial.plan.casters_of(trial.plan.redraws.at(0)), IsEmpty());
  EXPECT_THAT(trial.plan.casters_of(trial.plan.redraws.at(1)), ElementsAre(0));
}

TEST_P(PreciseRules, AMoverThatNoLightReachesDirtiesNothing) {
  scene.instances.push_back({.id = 30, .model = placed_at(50, 0, 0)});
  EXPECT_THAT(trial.next_faces(), IsEmpty());
  scene.instances.back().model = placed_at(11, 0, 0);
  EXPECT_THAT(trial.next_faces(), IsEmpty());
}

TEST_P(PreciseRules, AFacesCornerBeyondTheRangeSphereCounts) {
  scene.instances.push_back({.id = 30, .model = placed_at(9.5F, 8, 8, 0.5F)});
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+x"));
}

TEST_P(PreciseRules, ShiftedSlotsDirtyNothing) {
  scene.instances.erase(scene.instances.begin());
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+x"));
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::instance_removed, 20}));
  scene.instances.insert(scene.instances.begin(), {.id = 30, .model = placed_at(0, -5, 0)});
  EXPECT_THAT(trial.next_faces(), ElementsAre("0-y"));
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::instance_added, 30}));
  std::swap(scene.instances.front(), scene.instances.back());
  EXPECT_THAT(trial.next_faces(), IsEmpty());
}

TEST_P(PreciseRules, AssetsDirtyOnlyTheirUsers) {
  ++scene.meshes[0].generation;
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+x", "2spot"));
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::vertices_rewritten, 0}));
  ++scene.textures[1];
  EXPECT_THAT(trial.next_faces(), ElementsAre("1+z"));
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::texture_pixels, 1}));
  cutout.alpha_cutoff = 0.25F;
  EXPECT_THAT(trial.next_faces(), ElementsAre("1+z"));
  EXPECT_EQ(SHADOW_MATERIAL_COLUMNS.at(trial.first_cause().field), "alpha_cutoff");
  ++scene.meshes[1].uv_generation;
  EXPECT_THAT(trial.next_faces(), ElementsAre("1+z"));
}

TEST_P(PreciseRules, WhatThePassDoesNotReadDirtiesNothing) {
  scene.materials[TestScene::OPAQUE] = {
      .albedo = {1, 0, 0, 0.1F}, .alpha_mode = AlphaMode::blend, .uv_rotation = 5};
  cutout.albedo = {0, 1, 0, 1};
  cutout.features = 2;
  ++scene.meshes[0].uv_generation;
  ++scene.meshes[2].generation;
  scene.materials.emplace_back();
  scene.instances[0].material = 2;
  scene.instances[2].layers = 6;
  EXPECT_THAT(trial.next_faces(), IsEmpty());
}

TEST_P(PreciseRules, ATextureThatIsTurnedOffDirtiesNothing) {
  scene.materials[TestScene::CUTOUT].features = FEATURE_NO_ALBEDO_TEXTURE;
  EXPECT_THAT(trial.next_faces(), ElementsAre("1+z"));
  ++scene.textures[1];
  cutout.uv_offset = {0.5F, 0};
  EXPECT_THAT(trial.next_faces(), IsEmpty());
}

TEST_P(PreciseRules, ACasterOutsideTheMaskNeverDirtiesTheLight) {
  scene.lights[TestScene::NEAR_LAMP].caster_mask = 2;
  EXPECT_THAT(trial.next_lights(), ElementsAre(TestScene::NEAR_LAMP));
  scene.instances[0].model = placed_at(0, 3, 0);
  EXPECT_THAT(trial.next_faces(), IsEmpty());
  scene.instances[0].layers = 2;
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+y"));
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::layers_changed, 20}));
}

TEST_P(PreciseRules, AnInstanceThatCouldBeAnywhereDirtiesEverythingUntilItIsKnown) {
  for (const float bad : {NAN, INFINITY, 1e38F}) {
    scene.instances[0].model[5] = bad;
    for (int frame = 0; frame < 2; ++frame) EXPECT_EQ(trial.next_faces().size(), 13);
    EXPECT_EQ(trial.plan.redraws.at(0).rect, (Rect{0, 0, 64, 64}));
    scene.instances[0].model[5] = 1;
    EXPECT_EQ(trial.next_faces().size(), 13);
    EXPECT_THAT(trial.next_faces(), IsEmpty());
  }
  scene.instances[0].mesh = 77;
  for (int frame = 0; frame < 2; ++frame) EXPECT_EQ(trial.next_faces().size(), 13);
}

TEST_P(PreciseRules, AMatrixThatIsAlmostAffineIsBoundedLikeAnyOther) {
  scene.instances[0].model[15] = 0.99999994F;
  scene.instances[0].model[3] = 1e-9F;
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+x"));
  EXPECT_EQ(trial.plan.redraws.at(0).rect, (Rect{28, 28, 8, 8}));
  EXPECT_THAT(trial.next_faces(), IsEmpty());
}

TEST_P(PreciseRules, BoundsHoldWhetherOrNotAShaderDividesByTheFourthComponent) {
  scene.instances[0].model = placed_at(5, 2, 0, 0.1F);
  trial.next();
  // Out of range as it stands, and in range once divided.
  scene.instances.push_back({.id = 30, .model = placed_at(0, 0, 11, 0.1F)});
  scene.instances.back().model[15] = 1.2F;
  EXPECT_THAT(trial.next_faces(), testing::Contains("0+z"));
  EXPECT_THAT(trial.next_faces(), IsEmpty());
}

TEST_P(PreciseRules, AZeroMatrixOrAnEmptyBoxCastsNothing) {
  scene.instances[0].model = {};
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+x"));
  EXPECT_THAT(trial.plan.casters, IsEmpty());
  EXPECT_THAT(trial.next_faces(), IsEmpty());
  for (const float huge : {std::numeric_limits<float>::max(), INFINITY}) {
    scene.meshes[1].bounds = {{huge, huge, huge}, {-huge, -huge, -huge}};
    EXPECT_THAT(trial.next_faces(), ElementsAre("1+z"));
    scene.instances[1].model[13] += 0.1F;
    EXPECT_THAT(trial.next_faces(), IsEmpty());
    scene.meshes[1] = {};
    EXPECT_THAT(trial.next_faces(), ElementsAre("1+z"));
  }
}

TEST_P(PreciseRules, AFaceTooLargeToPackIsRedrawnWhole) {
  for (const std::uint32_t size : {32768U, 40000U}) {
    scene.atlas.point_size = size;
    trial.next();
    scene.instances[0].model[13] += 0.1F;
    EXPECT_THAT(trial.next_faces(), ElementsAre("0+x"));
    EXPECT_EQ(trial.plan.redraws.back().rect.width == size, size > 32768);
    EXPECT_THAT(trial.plan.casters, ElementsAre(0));
  }
}

TEST_P(PreciseRules, ABlockIsComparedWhenItsGenerationChangesAndAlwaysDirtyWhenAnonymous) {
  scene.blocks = {{.id = 5, .first_slot = 0, .size = 2}};
  EXPECT_THAT(trial.next_faces(), IsEmpty());
  scene.instances[0].model[12] = 6;
  ++scene.blocks[0].generation;
  EXPECT_THAT(trial.next_faces(), ElementsAre("0+x"));
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::block_rewritten, 5}));
  scene.blocks[0].id = ANONYMOUS_BLOCK;
  for (int frame = 0; frame < 2; ++frame) EXPECT_THAT(trial.next_faces(), ElementsAre("0+x", "1+z"));
}

std::vector<std::uint32_t> casters_drawn_by(const Plan& plan, Operation operation) {
  std::vector<std::uint32_t> slots;
  for (const Redraw& redraw : plan.redraws) {
    if (redraw.operation != operation) continue;
    for (const std::uint32_t slot : plan.casters_of(redraw)) slots.push_back(slot);
  }
  return slots;
}

TEST(LayeredPolicy, CastersPassBetweenTheLayersByThemselves) {
  constexpr std::uint32_t WALL = 0;
  constexpr std::uint32_t WALKER = 1;
  PolicyTrial trial("layered", {.instances = {{.id = 1, .model = placed_at(7, 0, 0, 3)},
                                              {.id = 2, .model = placed_at(3, 0, 0)}}});
  const auto move = [&trial](std::uint32_t slot) -> const Plan& {
    trial.scene.instances[slot].model[13] += 0.01F;
    return trial.next();
  };
  EXPECT_THAT(casters_drawn_by(move(WALKER), Operation::redraw_static), ElementsAre(WALL));
  EXPECT_THAT(casters_drawn_by(move(WALKER), Operation::restore), ElementsAre(WALKER));
  EXPECT_EQ(trial.plan.redraws.size(), 1);

  for (std::uint32_t frame = 0; frame < StaticLayerPlanner::SETTLE_FRAMES; ++frame)
    EXPECT_THAT(trial.next().redraws, IsEmpty());
  EXPECT_THAT(casters_drawn_by(move(WALL), Operation::redraw_static), ElementsAre(WALKER));
  EXPECT_THAT(casters_drawn_by(move(WALL), Operation::restore), ElementsAre(WALL));
  EXPECT_EQ(trial.plan.redraws.size(), 1);
}

TEST(LayeredPolicy, BacksOffFromACasterThatKeepsStartingAndStopping) {
  PolicyTrial trial("layered", {.instances = {{.model = placed_at(7, 0, 0, 3)},
                                              {.id = 1, .model = placed_at(3, 0, 0)},
                                              {.id = 2, .model = placed_at(4, 0, 0)}}});
  const auto layer_redraws = [&trial](int frames, int pause) {
    std::ptrdiff_t redraws = 0;
    for (int frame = 1; frame <= frames; ++frame) {
      trial.scene.instances[1].model[13] = 0.01F * static_cast<float>(frame % 2);
      if (frame % pause == 0) trial.scene.instances[2].model[13] += 0.01F;
      redraws += std::ranges::count(trial.next().redraws, Operation::redraw_static, &Redraw::operation);
    }
    return redraws;
  };
  EXPECT_GT(layer_redraws(20, 10), 0);
  EXPECT_EQ(layer_redraws(200, 10), 0);
  // Once it really stops, it is baked after all.
  EXPECT_EQ(layer_redraws(40, 1000), 1);
}

}  // namespace
}  // namespace shadow_cache
