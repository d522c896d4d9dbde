#include <algorithm>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "model_atlas.hpp"
#include "view_editor.hpp"

namespace shadow_cache {
namespace {

/// Holds a policy to a budget's promises, from the views and the plans alone.
class BudgetAudit {
 public:
  /// The first promise that the frame breaks, or "".
  std::string broken_promise(const TestScene& scene, const Plan& plan) {
    const Coverage coverage = cast_rays(scene);
    if (std::exchange(generation_, scene.atlas.generation) != scene.atlas.generation) {
      atlas_.wipe();
      shown_.clear();
    }
    if (!atlas_.carry_out(plan, coverage)) return "a valid plan";
    std::map<Place, Shown> shown;
    std::set<TileName> forced;
    for (const auto& [name, covered] : coverage) {
      const View& view = covered.view;
      const auto before = shown_.find(place_of(view));
      const bool known = before != shown_.end() && before->second.view.window == view.window;
      const auto late = std::ranges::find(
          plan.late, name, [](const LateView& each) { return ViewName(each.light, each.face); });
      if (!known || before->second.age == scene.budget.max_age || !before->second.view.same_geometry(view))
        forced.insert(tile_name(view.tile));
      shown[place_of(view)] = {late == plan.late.end() ? view : late->drawn,
                               late == plan.late.end() ? 0 : late->age};
      if (late == plan.late.end()) {
        if (!atlas_.is_right(covered)) return "right unless late";
        continue;
      }
      ++late_views;
      if (before == shown_.end()) return "a new tile is never late";
      if (late->age != before->second.age + 1 || late->age > scene.budget.max_age) return "the age";
      if (!late->drawn.same_geometry(before->second.view)) return "the geometry as drawn";
      late_moves += late->drawn.same_geometry(view) ? 0 : 1;
    }
    shown_ = shown;
    return broken_spending(scene.budget, plan, coverage, forced);
  }

  int late_views = 0;
  int late_moves = 0;

 private:
  using TileName = std::array<std::uint32_t, 4>;
  using Place = std::pair<TileName, std::uint32_t>;
  struct Shown {
    View view;
    std::uint32_t age = 0;
  };

  static TileName tile_name(const Tile& tile) { return {tile.atlas, tile.layer, tile.x, tile.y}; }
  static Place place_of(const View& view) { return {tile_name(view.tile), view.id}; }

  static std::string broken_spending(const Budget& budget, const Plan& plan, const Coverage& coverage,
                                     std::set<TileName> forced) {
    std::set<TileName> tiles;
    for (const Redraw& redraw : plan.redraws) {
      tiles.insert(tile_name(coverage.at({redraw.light, redraw.face}).view.tile));
      if (redraw.cause.reason == Reason::view_added)
        forced.insert(tile_name(coverage.at({redraw.light, redraw.face}).view.tile));
    }
    const bool overspent = (budget.faces > 0 && tiles.size() > budget.faces) ||
                           (budget.draws > 0 && plan.casters.size() > budget.draws);
    if (overspent && !std::ranges::includes(forced, tiles)) return "the spending";
    const auto in_place = [&](const LateView& late) {
      const std::uint32_t light = late.drawn.light;
      return std::ranges::all_of(plan.late, [&](const LateView& other) {
        return other.drawn.light != light ||
               other.drawn.same_geometry(coverage.at({other.light, other.face}).view);
      });
    };
    if (budget.draws == 0 && tiles.size() < budget.faces && std::ranges::any_of(plan.late, in_place))
      return "no idling";
    return "";
  }

  ModelAtlas atlas_;
  std::uint32_t generation_ = 0;
  std::map<Place, Shown> shown_;
};

TEST(Scheduler, KeepsEveryPromiseUnderRandomEdits) {
  int late_views = 0;
  int late_moves = 0;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    ViewEditor editor(seed, 7);
    editor.repeats_ids = false;
    editor.scene.budget =
        std::array{Budget{4, 0, 3}, Budget{0, 12, 5}, Budget{7, 40, 2}, Budget{9, 0, 8}}.at(seed % 4);
    const std::unique_ptr<Policy> policy = make_policy(seed < 4 ? "precise" : "layered");
    BudgetAudit audit;
    for (int frame = 0; frame < 60; ++frame) {
      editor.next_frame();
      ASSERT_EQ(audit.broken_promise(editor.scene, policy->plan(editor.scene.inputs())), "")
          << "seed " << seed << ", frame " << frame;
    }
    late_views += audit.late_views;
    late_moves += audit.late_moves;
  }
  EXPECT_GT(late_views, 500);
  EXPECT_GT(late_moves, 20);
}

TEST(Scheduler, TheAuditSeesAPolicyThatIgnoresTheBudgetOrHidesWhatIsLate) {
  for (const bool ignores : {true, false}) {
    ViewEditor editor(1, 7);
    editor.scene.budget = {.faces = 2, .max_age = 3};
    const std::unique_ptr<Policy> policy = make_precise_policy();
    BudgetAudit audit;
    std::string broken;
    for (int frame = 0; frame < 60 && broken.empty(); ++frame) {
      editor.next_frame();
      FrameInputs inputs = editor.scene.inputs();
      if (ignores) inputs.budget = {};
      Plan plan = policy->plan(inputs);
      plan.late.clear();
      broken = audit.broken_promise(editor.scene, plan);
    }
    EXPECT_EQ(broken, ignores ? "the spending" : "right unless late");
  }
}

using FaceNames = PolicyTrial::Names;

TestScene scene_with(Budget budget) {
  TestScene scene;
  scene.budget = budget;
  return scene;
}

void nudge_all(TestScene& scene) {
  for (TestScene::Instance& instance : scene.instances) instance.model[12] += 0.1F;
}

TEST(Scheduler, TheOldestGoesFirstAndKeepsItsCause) {
  PolicyTrial trial("precise", scene_with({.faces = 1, .max_age = 8}));
  EXPECT_EQ(trial.plan.redraws.size(), 13U);
  nudge_all(trial.scene);
  EXPECT_EQ(trial.next_faces(), FaceNames{"0+x"});
  EXPECT_EQ(trial.plan.late.size(), 2U);
  trial.scene.instances[0].model[12] += 0.1F;
  EXPECT_EQ(trial.next_faces(), FaceNames{"1+z"});
  EXPECT_EQ(trial.first_cause(), (Cause{Reason::instance_moved, 21}));
  EXPECT_EQ(trial.next_faces(), FaceNames{"2spot"});
  EXPECT_EQ(trial.next_faces(), FaceNames{"0+x"});
  EXPECT_TRUE(trial.plan.late.empty());
  EXPECT_TRUE(trial.next().redraws.empty());
}

TEST(Scheduler, TheHigherPriorityGoesFirst) {
  TestScene scene = scene_with({.faces = 1, .max_age = 8});
  for (std::uint32_t light = 0; light < 3; ++light)
    add_light_views(view_group(scene.inputs(), light), {}, 0, scene.views);
  scene.lights.clear();
  for (View& view : scene.views) view.priority = std::array{-2.0F, 0.5F, -1.0F}.at(view.light - 10);
  PolicyTrial trial("precise", scene);
  nudge_all(trial.scene);
  for (const std::uint32_t light : {11, 12, 10})
    EXPECT_EQ(scene.views.at(trial.next().redraws.at(0).light).light, light);
}

TEST(Scheduler, WorkThatFitsTheDrawsIsDoneAndADeadlineOverruns) {
  TestScene scene = scene_with({.draws = 2, .max_age = 2});
  for (std::uint32_t id = 30; id < 33; ++id) scene.instances.push_back({id, placed_at(5, 0, 0)});
  PolicyTrial trial("precise", scene);
  nudge_all(trial.scene);
  EXPECT_EQ(trial.next_faces(), (FaceNames{"1+z", "2spot"}));
  EXPECT_EQ(trial.next().late.at(0).age, 2U);
  EXPECT_EQ(trial.next().casters.size(), 4U);
  EXPECT_TRUE(trial.plan.late.empty());
}

TEST(Scheduler, AMovedLightWaitsWholeWithItsOldGeometry) {
  PolicyTrial trial("layered", scene_with({.faces = 4, .max_age = 8}));
  trial.scene.lights[0].position[0] = 1;
  trial.scene.instances[2].model[12] = 1;
  EXPECT_EQ(trial.next_faces(), FaceNames{"2spot"});
  EXPECT_EQ(trial.plan.late.size(), 6U);
  EXPECT_EQ(drawn_view(trial.scene.inputs(), trial.plan, 0, 3).origin[0], 0);
  EXPECT_EQ(trial.next().redraws.size(), 6U);
  EXPECT_EQ(drawn_view(trial.scene.inputs(), trial.plan, 0, 3).origin[0], 1);
}

TEST(Scheduler, AnIncompleteFrameKeepsToTheFacesAndLiftingTheBudgetCatchesUp) {
  PolicyTrial trial("precise", scene_with({.faces = 4, .max_age = 8}));
  trial.scene.complete = false;
  EXPECT_EQ(trial.next().redraws.size(), 4U);
  EXPECT_FALSE(trial.plan.lists_casters);
  trial.scene.complete = true;
  EXPECT_EQ(trial.next().late.size(), 9U);
  trial.scene.budget = {};
  EXPECT_EQ(trial.next().redraws.size(), 9U);
  EXPECT_TRUE(trial.plan.late.empty());
}

}  // namespace
}  // namespace shadow_cache
