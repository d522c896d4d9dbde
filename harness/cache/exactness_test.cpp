// Random edits against a ray-cast model of the atlases.
#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "model_atlas.hpp"
#include "shadow_cache/culler.hpp"
#include "view_editor.hpp"

namespace shadow_cache {
namespace {

constexpr std::uint32_t MODEL_TILE = 7;

/// Plays 60 frames under every policy, and gives the name of the first whose atlas goes wrong.
template <class Editor>
std::string first_wrong_policy(std::uint32_t seed, const std::function<void(Plan&, const Policy&)>& spoil) {
  Editor editor(seed, MODEL_TILE);
  Culler culler;
  std::map<std::string_view, std::pair<std::unique_ptr<Policy>, ModelAtlas>> players;
  for (const std::string_view name : POLICY_NAMES) players[name].first = make_policy(name);
  for (int frame = 0; frame < 60; ++frame) {
    const std::uint32_t generation = editor.scene.atlas.generation;
    editor.next_frame();
    const FrameInputs inputs = editor.scene.inputs();
    const Coverage coverage = cast_rays(editor.scene);
    for (auto& [name, player] : players) {
      ModelAtlas& atlas = player.second;
      if (generation != inputs.atlas.generation) atlas.wipe();
      Plan plan = culler.with_casters(inputs, player.first->plan(inputs));
      spoil(plan, *player.first);
      if (!atlas.carry_out(plan, coverage) ||
          !std::ranges::all_of(coverage, [&](const auto& entry) { return atlas.is_right(entry.second); })) {
        return std::string(name);
      }
    }
  }
  return "";
}

TEST(Exactness, NoPolicyLeavesAStaleTexelUnderRandomEdits) {
  std::set<Tactic> tactics;
  const auto note = [&](Plan&, const Policy& policy) {
    tactics.insert(policy.tactics().begin(), policy.tactics().end());
  };
  for (std::uint32_t seed = 0; seed < 12; ++seed)
    EXPECT_EQ(first_wrong_policy<RandomEditor>(seed, note), "") << "seed " << seed;
  EXPECT_EQ(tactics.size(), TACTIC_NAMES.size());
}

TEST(Exactness, NorInViewsThatScrollMoveAndComeAndGo) {
  std::set<Reason> reasons;
  const auto note = [&](Plan& plan, const Policy&) {
    for (const Redraw& redraw : plan.redraws) reasons.insert(redraw.cause.reason);
  };
  for (std::uint32_t seed = 0; seed < 12; ++seed)
    EXPECT_EQ(first_wrong_policy<ViewEditor>(seed, note), "") << "seed " << seed;
  for (const Reason reason : {Reason::view_added, Reason::tile_changed, Reason::view_generation,
                              Reason::window_grew, Reason::static_layer, Reason::many_changes}) {
    EXPECT_TRUE(reasons.contains(reason)) << reason_name(reason);
  }
}

TEST(Exactness, TheModelSeesANarrowedRectangleAndEachKindOfRedrawLeftOut) {
  const auto narrow = [](Plan& plan, const Policy&) {
    for (Redraw& redraw : plan.redraws) redraw.rect.width -= redraw.rect.width < MODEL_TILE ? 1 : 0;
  };
  EXPECT_NE(first_wrong_policy<RandomEditor>(1, narrow), "");
  for (const Reason reason : {Reason::static_layer, Reason::window_grew, Reason::tile_changed}) {
    const auto skip = [reason](Plan& plan, const Policy&) {
      std::erase_if(plan.redraws, [&](const Redraw& redraw) { return redraw.cause.reason == reason; });
    };
    EXPECT_NE(first_wrong_policy<ViewEditor>(1, skip), "") << reason_name(reason);
  }
}

}  // namespace
}  // namespace shadow_cache
