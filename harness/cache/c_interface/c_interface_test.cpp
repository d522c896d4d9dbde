#include <cstring>
#include <functional>
#include <memory>
#include <vector>

#include <gmock/gmock.h>

#include "c_interface/struct_sizes.hpp"
#include "shadow_cache/c_conversion.hpp"
#include "shadow_cache/policy.hpp"
#include "test_scene.hpp"

namespace shadow_cache {
namespace {

/// A lamp and two crates in a packed struct, so that no value is aligned. What can be null is.
class CInterface : public testing::Test {
 protected:
  struct [[gnu::packed]] Crate {
    char odd = 0;
    std::uint32_t id = 0;
    float model[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1};
  };

  CInterface() {
    use("precise");
    const auto* bytes = reinterpret_cast<const char*>(crates.data());
    frame.lights.count = frame.meshes.count = 1;
    frame.lights.positions = {zeros.data(), 0};
    frame.lights.ranges = {&range, 0};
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

template <class Entry, class Member>
shadow_cache_column member_column(const std::vector<Entry>& entries, Member Entry::* member) {
  return {&(entries.front().*member), sizeof(Entry)};
}

/// Written out by hand, so that it shares nothing with the library's own conversion.
shadow_cache_frame c_frame(const TestScene& scene) {
  using Light = TestScene::Light;
  using Instance = TestScene::Instance;
  using Mesh = TestScene::Mesh;
  const auto count = [](const auto& entries) { return static_cast<std::uint32_t>(entries.size()); };
  const auto table = [&count](const auto& entries, auto... members) {
    return std::tuple(count(entries), member_column(entries, members)...);
  };
  const auto as = [](auto& filled, const auto& values) {
    std::apply([&](auto... value) { filled = {value...}; }, values);
  };
  shadow_cache_frame frame = {sizeof(frame), 1, 0.05F, {scene.atlas.generation, 3, 2, 64, 32}};
  as(frame.lights, table(scene.lights, &Light::id, &Light::kind, &Light::row, &Light::position, &Light::range,
                         &Light::direction, &Light::outer_angle, &Light::caster_mask));
  as(frame.instances, table(scene.instances, &Instance::model, &Instance::mesh, &Instance::material,
                            &Instance::id, &Instance::layers));
  as(frame.blocks, table(scene.blocks, &BlockState::id, &BlockState::generation, &BlockState::first_slot,
                         &BlockState::size));
  as(frame.meshes, table(scene.meshes, &Mesh::bounds, &Mesh::generation, &Mesh::uv_generation));
  as(frame.materials,
     table(scene.materials, &ShadowMaterial::albedo, &ShadowMaterial::features, &ShadowMaterial::albedo_tex,
           &ShadowMaterial::alpha_mode, &ShadowMaterial::alpha_cutoff, &ShadowMaterial::uv_rotation,
           &ShadowMaterial::uv_offset, &ShadowMaterial::uv_scale));
  frame.textures = {count(scene.textures), {scene.textures.data(), sizeof(std::uint32_t)}};
  return frame;
}

TEST_F(CInterface, GivesThePlansOfTheCppInterfaceAfterAnEditToEachColumn) {
  for (const char* name : {"scene", "precise", "layered"}) {
    use(name);
    PolicyTrial trial(name, {.blocks = {{.id = 5, .first_slot = 2, .size = 1}}});
    TestScene& scene = trial.scene;
    TestScene::Light& torch = scene.lights[TestScene::TORCH];
    ShadowMaterial& cutout = scene.materials[TestScene::CUTOUT];
    std::vector<std::function<void()>> edits = {
        [&] { ++scene.atlas.generation; },
        [&] { ++torch.id; },
        [&] { ++torch.row; },
        [&] { ++torch.position[1]; },
        [&] { ++torch.range; },
        [&] { torch.direction[0] = 0.1F; },
        [&] { ++torch.outer_angle; },
        [&] { torch.caster_mask = 1; },
        [&] { ++scene.instances[0].model[13]; },
        [&] { scene.instances[0].mesh = 2; },
        [&] { scene.instances[0].material = 1; },
        [&] { scene.instances[0].layers = 0; },
        [&] { ++scene.instances[2].model[12], ++scene.blocks[0].generation; },
        [&] { ++scene.meshes[1].generation; },
        [&] { ++scene.meshes[1].uv_generation; },
        [&] { ++scene.textures[1]; },
        [&] { cutout.albedo[3] = 0.7F; },
        [&] { cutout.albedo_tex = 2; },
        [&] { ++cutout.alpha_cutoff; },
        [&] { ++cutout.uv_rotation; },
        [&] { ++cutout.uv_offset[1]; },
        [&] { ++cutout.uv_scale[1]; },
        [&] { cutout.features = 1; },
        [&] { cutout.alpha_mode = AlphaMode::blend; }};
    frame = c_frame(scene);
    ASSERT_EQ(update(), SHADOW_CACHE_OK);
    for (const auto& edit : edits) {
      SCOPED_TRACE(testing::Message() << name << " after edit " << &edit - edits.data());
      edit();
      frame = c_frame(scene);
      ASSERT_EQ(update(), SHADOW_CACHE_OK);
      Plan given = {.lists_casters = plan.lists_casters != 0,
                    .casters = {plan.casters, plan.casters + plan.caster_count}};
      for (const auto& [light, face, rect, operation, cause, first, count] :
           std::span(plan.redraws, plan.redraw_count)) {
        given.redraws.push_back({light,
                                 face,
                                 {rect.x, rect.y, rect.width, rect.height},
                                 Operation{operation},
                                 {Reason{cause.reason}, cause.culprit, cause.field},
                                 first,
                                 count});
      }
      EXPECT_THAT(given.redraws, testing::Not(testing::IsEmpty()));
      EXPECT_EQ(given, trial.next());
    }
  }
}

TEST_F(CInterface, NumbersLightsRowsAndInstancesWhoseColumnsAreNull) {
  frame.atlas.point_rows = frame.lights.count = 2;
  frame.instances.ids = {};
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 12U);
  crates[1].model[12] = 4;
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  ASSERT_EQ(plan.redraw_count, 2U);
  EXPECT_EQ(plan.redraws[1].light, 1U);
  EXPECT_EQ(plan.redraws[1].cause.culprit, 1U);
}

TEST_F(CInterface, SeesTheOneMaterialColumnThatIsNotNull) {
  const std::uint32_t mask = SHADOW_CACHE_MASK;
  frame.materials.count = 1;
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  frame.materials.alpha_mode = {&mask, 0};
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 1U);
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 0U);
}

/// A struct of the interface, as a later version might have it.
template <class Struct>
struct Grown : Struct {
  std::uint64_t added;
};

TEST_F(CInterface, ALaterVersionReadsAndWritesOnlyWhatTheCallersStructsHave) {
  const Grown<shadow_cache_frame> followed_by_junk = {frame, ~0ULL};
  const auto read = zero_filled<Grown<shadow_cache_frame>>(&followed_by_junk, FIRST_FRAME_SIZE);
  EXPECT_EQ(read.instances.count, 2U);
  EXPECT_EQ(read.added, 0U);
  EXPECT_FALSE(uses_newer_fields<Grown<shadow_cache_frame>>(&followed_by_junk, FIRST_FRAME_SIZE));

  Grown<shadow_cache_plan> answer = {{.struct_size = FIRST_PLAN_SIZE}, 42};
  write_shared_fields(Grown<shadow_cache_plan>{{.redraw_count = 3}, 7}, &answer);
  EXPECT_EQ(answer.struct_size, FIRST_PLAN_SIZE);
  EXPECT_EQ(answer.redraw_count, 3U);
  EXPECT_EQ(answer.added, 42U);
}

TEST_F(CInterface, RefusesABrokenFrameAndThenStartsAfresh) {
  const std::uint32_t three = 3;
  const std::vector<std::pair<std::function<void()>, const char*>> faults = {
      {[&] { frame.instances.models.data = nullptr; }, "instances.models is null"},
      {[&] { frame.struct_size = 0; }, "struct_size"},
      {[&] { frame.near_plane = 0; }, "near_plane"},
      {[&] { frame.atlas.point_size = 0; }, "face size is 0"},
      {[&] { frame.lights.kinds = {&three, 0}; }, "light 0 is neither"},
      {[&] { frame.lights.count = 2, frame.lights.rows = {zeros.data(), 0}; }, "lights 0 and 1 share row 0"},
      {[&] { frame.lights.kinds = {&one, 0}; }, "lights.directions is null"},
      {[&] { frame.blocks.count = 1; }, "blocks.ids is null"},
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

/// Looks along +x from the lamp.
shadow_cache_view c_view(std::uint32_t id, shadow_cache_tile tile, shadow_cache_rect window) {
  return {.axes = {{0, 0, 1}, {0, 1, 0}, {1, 0, 0}},
          .near_plane = 0.1F,
          .far_plane = 10,
          .caster_mask = ~0U,
          .tile = tile,
          .window = window,
          .id = id,
          .group = id,
          .wanted = 1};
}

TEST_F(CInterface, PlansViewsAndListsWhatABudgetLeavesLate) {
  const shadow_cache_view view = c_view(5, {2, 0, 0, 0, 32}, {0, 0, 32, 32});
  frame.views = {1, {&view, 0}};
  frame.budget = {.faces = 1, .max_age = 4};
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  ASSERT_EQ(plan.redraw_count, 7U);
  EXPECT_EQ(plan.redraws[6].light, 1U);
  crates[1].model[12] = 4;
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 1U);
  ASSERT_EQ(plan.late_count, 1U);
  EXPECT_THAT((std::array{plan.late->light, plan.late->face, plan.late->age, plan.late->drawn.id}),
              testing::ElementsAre(1U, 0U, 1U, 5U));

  plan.struct_size = FIRST_PLAN_SIZE;
  EXPECT_EQ(update(), SHADOW_CACHE_WRONG_SIZE);
  frame.struct_size = FIRST_FRAME_SIZE;
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 6U);
}

TEST_F(CInterface, RefusesBrokenViewsAndBudgets) {
  const std::array good = {c_view(0, {2, 0, 0, 0, 32}, {0, 0, 16, 32}),
                           c_view(1, {2, 0, 0, 0, 32}, {16, 0, 8, 32}),
                           c_view(2, {2, 0, 24, 0, 32}, {0, 0, 32, 32})};
  auto views = good;
  const std::vector<std::pair<std::function<void()>, const char*>> faults = {
      {[&] { frame.views.entries.data = nullptr; }, "views.entries is null"},
      {[&] { frame.budget.draws = 5; }, "max_age of 0"},
      {[&] { views[1].projection = 2; }, "view 1 is neither"},
      {[&] { views[1].near_plane = 0; }, "near_plane"},
      {[&] { views[2].tile.size = 1U << 16U; }, "size is not from 1"},
      {[&] { views[2].tile.x = ~0U; }, "no atlas can hold"},
      {[&] { views[0].window.height = 0; }, "view 0 has a window that is empty"},
      {[&] { views[0].window.y = ~0U; }, "leaves its tile"},
      {[&] { views[0].window.width = 17; }, "view 1 has a window that overlaps that of view 0"},
      {[&] { views[1].window.width = 9; }, "view 2 has a window that overlaps that of view 1"},
      {[&] { views[2].tile = {0, 5, 0, 0, 32}; }, "view 2 lies in the row of light 0"}};
  for (const auto& [plant, message] : faults) {
    views = good;
    frame.views = {3, {views.data(), sizeof(views[0])}};
    frame.budget = {};
    ASSERT_EQ(update(), SHADOW_CACHE_OK);
    plant();
    for (int attempt = 0; attempt < 2; ++attempt) {
      EXPECT_EQ(update(), SHADOW_CACHE_INVALID_ARGUMENT);
      EXPECT_THAT(shadow_cache_error(cache.get()), testing::HasSubstr(message));
    }
  }
}

TEST_F(CInterface, LetsLightsOfDifferentKindsOrWithoutARowHaveTheSameNumber) {
  const std::array<std::uint32_t, 4> kinds = {SHADOW_CACHE_POINT, SHADOW_CACHE_SPOT};
  const std::array<std::int32_t, 4> rows = {0, 0, SHADOW_CACHE_NO_ROW, SHADOW_CACHE_NO_ROW};
  frame.atlas = {.point_rows = 1, .spot_rows = 1, .point_size = 8, .spot_size = 8};
  frame.lights.count = 4;
  frame.lights.directions = {&box, 0};
  frame.lights.outer_angles = {&range, 0};
  frame.lights.kinds = {kinds.data(), sizeof(kinds[0])};
  frame.lights.rows = {rows.data(), sizeof(rows[0])};
  ASSERT_EQ(update(), SHADOW_CACHE_OK);
  EXPECT_EQ(plan.redraw_count, 7U);
}

TEST_F(CInterface, TakesANewerFrameOnlyWhileItsNewFieldsAreZero) {
  Grown<shadow_cache_frame> newer = {frame, 0};
  Grown<shadow_cache_plan> answer = {plan, 42};
  newer.struct_size = sizeof(newer);
  answer.struct_size = sizeof(answer);
  EXPECT_EQ(shadow_cache_update(cache.get(), &newer, &answer), SHADOW_CACHE_OK);
  EXPECT_EQ(answer.added, 42U);
  newer.added = 1;
  EXPECT_EQ(shadow_cache_update(cache.get(), &newer, &answer), SHADOW_CACHE_WRONG_SIZE);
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
      {SHADOW_CACHE_UNKNOWN_STATE, Reason::unknown_state},
      {SHADOW_CACHE_MANY_CHANGES, Reason::many_changes},
      {SHADOW_CACHE_VIEW_ADDED, Reason::view_added},
      {SHADOW_CACHE_TILE_CHANGED, Reason::tile_changed},
      {SHADOW_CACHE_VIEW_GENERATION, Reason::view_generation},
      {SHADOW_CACHE_WINDOW_GREW, Reason::window_grew}};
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
  EXPECT_THAT(
      (std::array{sizeof(shadow_cache_view), sizeof(shadow_cache_camera), sizeof(shadow_cache_late_view)}),
      testing::ElementsAre(136U, 80U, 152U));
  EXPECT_EQ(FIRST_FRAME_SIZE, 544U);
  EXPECT_EQ(FIRST_PLAN_SIZE, 32U);
}

}  // namespace
}  // namespace shadow_cache
