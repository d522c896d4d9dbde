#include "plugin/view_adapter.hpp"

#include <algorithm>
#include <random>

#include <gmock/gmock.h>
#include <shadow_cache/culler.hpp>

#include "model_atlas.hpp"
#include "random_editor.hpp"

namespace shadowbench {
namespace {

using shadow_cache::TestScene;

/// A built-in policy that does not own up to views.
class RowsOnly final : public shadow_cache::Policy {
 public:
  explicit RowsOnly(std::string_view name, std::uint32_t light_offset = 0)
      : inner_(shadow_cache::make_policy(name)), light_offset_(light_offset) {}

  const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& frame) override {
    EXPECT_EQ(frame.views.count, 0U);
    plan_ = inner_->plan(frame);
    for (shadow_cache::Redraw& redraw : plan_.redraws) redraw.light += light_offset_;
    return plan_;
  }

 private:
  std::unique_ptr<Policy> inner_;
  std::uint32_t light_offset_;
  shadow_cache::Plan plan_;
};

/// The scene with its rows handed over as views, and one more view that lies in no row.
TestScene as_views(const TestScene& scene) {
  TestScene shown = scene;
  for_each_view_group(scene.inputs(), [&](std::uint32_t light, const shadow_cache::ViewGroup& group) {
    add_light_views(group, {}, 0, shown.views);
    shown.lights[light].row = shadow_cache::NO_ROW;
  });
  shown.views.push_back(view_group(scene.inputs(), 0).view(0, {2, 0, 0, 0, scene.atlas.point_size}));
  return shown;
}

TEST(ViewAdapter, KeepsEveryWantedViewRightUnderRandomEdits) {
  for (std::uint32_t seed = 1; seed < 9; ++seed) {
    shadow_cache::RandomEditor editor(seed, 7);
    editor.scene.budget = {.faces = 2, .max_age = seed % 4 == 0 ? 3U : 0U};
    const auto policy = with_views(std::make_unique<RowsOnly>(seed % 3 == 0 ? "scene" : "layered"));
    std::mt19937 random(seed);
    shadow_cache::Culler culler;
    shadow_cache::ModelAtlas atlas;
    std::uint64_t unwanted = 0;
    for (std::uint32_t frame = 0; frame < 60; ++frame) {
      editor.next_frame();
      TestScene shown = as_views(editor.scene);
      if (random() % 4 == 0) unwanted = random() % 256;
      for (std::size_t entry = 0; entry < shown.views.size(); ++entry) {
        shown.views[entry].wanted = ~(unwanted >> entry) & 1U;
        shown.views[entry].generation = frame / 17;
      }
      const shadow_cache::Plan& plan = culler.with_casters(shown.inputs(), policy->plan(shown.inputs()));
      const shadow_cache::Coverage coverage = cast_rays(shown);
      ASSERT_TRUE(atlas.carry_out(plan, coverage));
      for (const auto& [name, covered] : coverage) {
        const bool late = std::ranges::count(plan.late, name.first, &shadow_cache::LateView::light) > 0;
        ASSERT_TRUE(late || atlas.is_right(covered)) << "seed " << seed << ", frame " << frame;
      }
    }
  }
}

TEST(ViewAdapter, DrawsUncachedOnlyWhatThePolicyCannotKnowOf) {
  TestScene shown = as_views({});
  const auto policy = with_views(std::make_unique<RowsOnly>("precise"));
  const auto uncached = [&] {
    policy->plan(shown.inputs());
    return std::vector(policy->uncached_views().begin(), policy->uncached_views().end());
  };
  EXPECT_THAT(uncached(), testing::ElementsAre(13));
  EXPECT_EQ(policy->plan(shown.inputs()).redraws.size(), 1U);
  shown.views[0].wanted = shown.views[1].wanted = 0;
  shown.instances[0].model[12] += 1;
  ++shown.views[12].generation;
  EXPECT_THAT(uncached(), testing::ElementsAre(12, 13));
  shown.views[0].wanted = shown.views[1].wanted = 1;
  EXPECT_THAT(uncached(), testing::ElementsAre(0, 13));
}

TEST(ViewAdapter, ALightThatDoesNotExistDoesNotPassForAView) {
  const TestScene shown = as_views({});
  const auto policy = with_views(std::make_unique<RowsOnly>("scene", 3));
  EXPECT_GE(policy->plan(shown.inputs()).redraws.at(0).light, shown.lights.size() + shown.views.size());
}

}  // namespace
}  // namespace shadowbench
