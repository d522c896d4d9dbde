#include <cstring>
#include <functional>
#include <memory>
#include <vector>

#include <gmock/gmock.h>

#include "c_structs.hpp"
#include "shadow_cache/policy.hpp"
#include "shadow_cache/shadow_cache.h"

namespace shadow_cache {
namespace {

/// A lamp and two crates in a packed struct, so that no value is aligned.
class CInterface : public testing::Test {
 protected:
  struct [[gnu::packed]] Crate {
    char odd = 0;
    std::uint32_t id = 0;
    float model[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1};
  };

  CInterface() {
    use("precise");
    const shadow_cache_column zero = {zeros.data(), 0};
    for_each_column(frame, frame, [&](const char*, std::uint32_t, auto& column, auto&) { column = zero; });
    const auto* bytes = reinterpret_cast<const char*>(crates.data());
    frame.lights.count = frame.meshes.count = frame.materials.count = 1;
    frame.lights.ranges = {&range, 0};
    frame.lights.caster_masks = frame.instances.layers = {&one, 0};
    frame.instances.count = 2;
    frame.instances.ids = {bytes + offsetof(Crate, id), sizeof(Crate)};
    frame.instances.models = {bytes + offsetof(Crate, model), sizeof(Crate)};
    frame.meshes.bounds = {&box, 0};
  }

  void use(const char* policy) {
    shadow_cache_handle* made = nullptr;
    ASSERT_EQ(shadow_cache_create(policy, &made), SHADOW_CACHE_OK);
    cache.reset(made);
  }

  shadow_cache_status update() { return shadow_cache_update(cache.get(), &frame, &plan); }

  std::unique_ptr<shadow_cache_handle, decltype(&shadow_cache_destroy)> cache{nullptr, shadow_cache_destroy};
  std::array<std::uint32_t, 16> zeros{};
  std::uint32_t one = 1;
  float range = 10;
  Box box{{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}};
  std::array<Crate, 2> crates = {Crate{.id = 7}, Crate{.id = 8}};
  shadow_cache_frame frame{.struct_size = sizeof(frame),
                           .complete = 1,
                           .near_plane = 0.05F,
                           .atlas = {.point_rows = 1, .point_size = 64}};
  shadow_cache_plan plan{.struct_size = sizeof(plan)};
};

TEST_F(CInterface, RedrawsEverythingThenNothingThenWhatMoved) {
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 6U);
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 0U);

  crates[1].model[12] = 4;
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  ASSERT_EQ(plan.redraw_count, 1U);
  const shadow_cache_redraw& redraw = plan.redraws[0];
  EXPECT_EQ(redraw.face, 0U);
  EXPECT_LT(redraw.rect.width, 64U);
  EXPECT_EQ(redraw.cause.reason, SHADOW_CACHE_INSTANCE_MOVED);
  EXPECT_EQ(redraw.cause.culprit, 8U);
  EXPECT_EQ(plan.lists_casters, 1U);
  EXPECT_THAT(std::vector(plan.casters + redraw.first_caster,
                          plan.casters + redraw.first_caster + redraw.caster_count),
              testing::UnorderedElementsAre(0U, 1U));
  EXPECT_GT(shadow_cache_bytes_kept(cache.get()), 0U);
}

TEST_F(CInterface, GivesThePlansOfTheCppInterface) {
  for (const std::string_view name : POLICY_NAMES) {
    use(std::string(name).c_str());
    const std::unique_ptr<Policy> policy = make_policy(name);
    for (int number = 0; number < 6; ++number) {
      if (number % 3 != 0) crates[0].model[13] += 0.25F;
      FrameInputs inputs;
      from_c(frame, inputs);
      ASSERT_EQ(update(), SHADOW_CACHE_OK);
      Plan given{std::vector<Redraw>(plan.redraw_count),
                 plan.lists_casters != 0,
                 {plan.casters, plan.casters + plan.caster_count}};
      std::transform(plan.redraws, plan.redraws + plan.redraw_count, given.redraws.begin(),
                     [](const shadow_cache_redraw& redraw) { return std::bit_cast<Redraw>(redraw); });
      EXPECT_EQ(given, policy->plan(inputs)) << name << " on frame " << number;
    }
  }
}

TEST_F(CInterface, RefusesABrokenFrameAndThenStartsAfresh) {
  const std::uint32_t three = 3;
  const std::vector<std::pair<std::function<void()>, const char*>> faults = {
      {[&] { frame.instances.models.data = nullptr; }, "instances.models is null"},
      {[&] { frame.struct_size = 0; }, "struct_size"},
      {[&] { frame.near_plane = 0; }, "near_plane"},
      {[&] { frame.atlas.point_size = 0; }, "face size is 0"},
      {[&] { frame.lights.kinds = {&three, 0}; }, "light 0 is neither"},
      {[&] { frame.lights.count = 2; }, "lights 0 and 1 share row 0"},
      {[&] { frame.blocks = {1, {&one, 0}, {&one, 0}, {&one, 0}, {&three, 0}}; }, "block 0 ends past"},
      {[&] { frame.blocks = {2, {&one, 0}, {&one, 0}, {&one, 0}, {&one, 0}}; }, "block 1 starts before"}};
  const shadow_cache_frame good = frame;
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  for (const auto& [plant, message] : faults) {
    plant();
    EXPECT_NE(update(), SHADOW_CACHE_OK);
    EXPECT_THAT(shadow_cache_error(cache.get()), testing::HasSubstr(message));
    EXPECT_EQ(plan.redraw_count, 0U);

    frame = good;
    ASSERT_EQ(update(), SHADOW_CACHE_OK);
    EXPECT_STREQ(shadow_cache_error(cache.get()), "");
    EXPECT_EQ(plan.redraw_count, 6U) << message;
  }
}

TEST_F(CInterface, LetsLightsOfDifferentKindsOrWithoutARowHaveTheSameNumber) {
  const std::array<std::uint32_t, 4> kinds = {SHADOW_CACHE_POINT, SHADOW_CACHE_SPOT};
  const std::array<std::int32_t, 4> rows = {0, 0, SHADOW_CACHE_NO_ROW, SHADOW_CACHE_NO_ROW};
  frame.atlas = {.point_rows = 1, .spot_rows = 1, .point_size = 8, .spot_size = 8};
  frame.lights.count = 4;
  frame.lights.kinds = {kinds.data(), sizeof(kinds[0])};
  frame.lights.rows = {rows.data(), sizeof(rows[0])};
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 7U);
}

TEST_F(CInterface, TakesANewerFrameOnlyWhileItsNewFieldsAreZero) {
  struct {
    shadow_cache_frame frame;
    std::uint64_t added;
  } newer{frame, 0};
  struct {
    shadow_cache_plan plan;
    std::uint64_t added;
  } answer{plan, 42};
  newer.frame.struct_size = sizeof(newer);
  answer.plan.struct_size = sizeof(answer);
  EXPECT_EQ(shadow_cache_update(cache.get(), &newer.frame, &answer.plan), SHADOW_CACHE_OK);
  EXPECT_EQ(answer.added, 42U);
  newer.added = 1;
  EXPECT_EQ(shadow_cache_update(cache.get(), &newer.frame, &answer.plan), SHADOW_CACHE_WRONG_SIZE);
}

TEST_F(CInterface, AnswersNullsAndUnknownNamesWithAStatus) {
  shadow_cache_handle* made = cache.get();
  EXPECT_EQ(shadow_cache_create("exact", &made), SHADOW_CACHE_UNKNOWN_POLICY);
  EXPECT_EQ(made, nullptr);
  EXPECT_EQ(shadow_cache_create(nullptr, &made), SHADOW_CACHE_INVALID_ARGUMENT);
  EXPECT_EQ(shadow_cache_create("precise", nullptr), SHADOW_CACHE_INVALID_ARGUMENT);
  EXPECT_EQ(shadow_cache_update(nullptr, &frame, &plan), SHADOW_CACHE_INVALID_ARGUMENT);
  EXPECT_EQ(shadow_cache_update(cache.get(), nullptr, &plan), SHADOW_CACHE_INVALID_ARGUMENT);
  EXPECT_EQ(shadow_cache_update(cache.get(), &frame, nullptr), SHADOW_CACHE_INVALID_ARGUMENT);
  plan.struct_size = 0;
  EXPECT_EQ(update(), SHADOW_CACHE_WRONG_SIZE);
  EXPECT_STREQ(shadow_cache_status_name(SHADOW_CACHE_WRONG_SIZE), "wrong struct size");
  EXPECT_STREQ(shadow_cache_status_name(99), "unknown status");
  EXPECT_THAT(shadow_cache_version(), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

TEST(CLayout, ConstantsMeanTheSameInBothInterfaces) {
  const std::vector<std::pair<std::uint32_t, Reason>> reasons = {
      {SHADOW_CACHE_UNCACHED, Reason::uncached},
      {SHADOW_CACHE_FIRST_FRAME, Reason::first_frame},
      {SHADOW_CACHE_ATLAS_RESIZED, Reason::atlas_resized},
      {SHADOW_CACHE_ROW_CHANGED_OWNER, Reason::row_changed_owner},
      {SHADOW_CACHE_LIGHT_MOVED, Reason::light_moved},
      {SHADOW_CACHE_CASTER_MASK_CHANGED, Reason::caster_mask_changed},
      {SHADOW_CACHE_INSTANCE_MOVED, Reason::instance_moved},
      {SHADOW_CACHE_INSTANCE_ADDED, Reason::instance_added},
      {SHADOW_CACHE_INSTANCE_REMOVED, Reason::instance_removed},
      {SHADOW_CACHE_MESH_SWAPPED, Reason::mesh_swapped},
      {SHADOW_CACHE_MATERIAL_SWAPPED, Reason::material_swapped},
      {SHADOW_CACHE_LAYERS_CHANGED, Reason::layers_changed},
      {SHADOW_CACHE_VERTICES_REWRITTEN, Reason::vertices_rewritten},
      {SHADOW_CACHE_MATERIAL_FIELD, Reason::material_field},
      {SHADOW_CACHE_TEXTURE_PIXELS, Reason::texture_pixels},
      {SHADOW_CACHE_BLOCK_REWRITTEN, Reason::block_rewritten},
      {SHADOW_CACHE_STATIC_LAYER, Reason::static_layer},
      {SHADOW_CACHE_UNKNOWN_STATE, Reason::unknown_state}};
  for (const auto& [value, reason] : reasons) EXPECT_EQ(shadow_cache_reason_name(value), reason_name(reason));
  static_assert(Operation{SHADOW_CACHE_REDRAW_STATIC} == Operation::redraw_static);
  static_assert(Operation{SHADOW_CACHE_RESTORE} == Operation::restore);
  static_assert(LightKind{SHADOW_CACHE_SPOT} == LightKind::spot);
  static_assert(AlphaMode{SHADOW_CACHE_MASK} == AlphaMode::mask);
}

// Compiled plug-ins and engines hold these numbers.
TEST(CLayout, StaysAsItWasReleased) {
  if (sizeof(void*) != 8) GTEST_SKIP() << "the numbers are those of 64-bit systems";
  EXPECT_THAT((std::array{offsetof(shadow_cache_frame, atlas), offsetof(shadow_cache_frame, lights),
                          offsetof(shadow_cache_frame, instances), offsetof(shadow_cache_frame, blocks),
                          offsetof(shadow_cache_frame, meshes), offsetof(shadow_cache_frame, materials),
                          offsetof(shadow_cache_frame, textures)}),
              testing::ElementsAre(12U, 32U, 168U, 256U, 328U, 384U, 520U));
  EXPECT_EQ(sizeof(shadow_cache_redraw), 48U);
  EXPECT_EQ(offsetof(shadow_cache_plan, casters), 24U);
}

}  // namespace
}  // namespace shadow_cache
