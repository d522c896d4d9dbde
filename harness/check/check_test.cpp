#include "check/check.hpp"

#include <algorithm>
#include <array>

#include <gmock/gmock.h>

#include "check/faults/fault_wrappers.hpp"
#include "check/faults/selftest.hpp"
#include "check/frame_report.hpp"
#include "io/errors.hpp"
#include "scene/load.hpp"
#include "testing/folders.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A wall fills the lamp's +x face. On frame 2 a crate jumps from in front of it to the -z face.
std::shared_ptr<const Scenario> jumping_crate(const std::string& expect = "{}") {
  return parse_scenario(R"({"atlas": {"point_size": 16},
      "objects": {"wall": {"mesh": "quad", "position": [5, 0, 0], "rotation": [0, 90, 0], "scale": [9, 9, 1]},
                  "crate": {"mesh": "box", "position": [2.5, 0, 0]}},
      "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
      "steps": [{"frame": 2, "patch": {"objects": {"crate": {"position": [0, 0, -2.5]}}}, "expect": )" +
                            expect + "}]}",
                        "jump.json");
}

const PlantedFault& fault_called(std::string_view name) {
  return *std::ranges::find(planted_faults(), name, &PlantedFault::name);
}

class TwinCheck : public testing::Test {
 protected:
  std::vector<ScenarioResult> check(const std::shared_ptr<const Scenario>& scenario) {
    return check_scenarios(test_graphics(), std::array{scenario}, options).scenarios;
  }

  ScratchFolder folder;
  CheckOptions options{
      .policies = {built_in_policy("precise")}, .goldens = GoldenUse::ignore, .out = folder.path()};
};

TEST_F(TwinCheck, ReportsWhatChangedWhatWasRedrawnAndWhy) {
  options.policies.push_back(built_in_policy("scene"));
  const std::vector<ScenarioResult> entries = check(jumping_crate());
  const ScenarioResult& precise = entries.at(0);
  EXPECT_TRUE(precise.passed());
  EXPECT_EQ(precise.triangles, 14);
  ASSERT_EQ(precise.frames.size(), 4);
  const FrameResult& jump = precise.frames[2];
  EXPECT_THAT(jump.changed, ElementsAre(LightFaces{"lamp", {"+x", "-z"}}));
  EXPECT_EQ(jump.redrawn, jump.changed);
  EXPECT_EQ(jump.causes.at(0).reason, "instance moved");
  EXPECT_EQ(jump.causes.at(0).culprit, "crate");
  EXPECT_THAT(precise.frames[3].changed, IsEmpty());
  EXPECT_THAT(precise.frames[3].redrawn, IsEmpty());

  // The crate's near side spans a quarter of a face each way: 4 x 4 texels, in two faces.
  const Waste& waste = entries.at(1).waste;
  EXPECT_EQ(waste.texels_changed, 32);
  EXPECT_EQ(waste.texels_bounded, 32);
  EXPECT_EQ(waste.faces_changed, 2);
  EXPECT_EQ(waste.faces_redrawn, 6);
  EXPECT_EQ(waste.texels_redrawn, 6 * 16 * 16);
}

TEST_F(TwinCheck, NamesWhatIsOfUnknownStateAndSaysWhenTooMuchMovesToCompare) {
  const auto cause_on = [this](const char* scene, std::size_t frame) {
    const auto cause =
        check(load_scenario(source_folder() / "scenes" / scene)).at(0).frames.at(frame).causes.at(0);
    return cause.reason + ": " + cause.culprit;
  };
  EXPECT_THAT(cause_on("unknown-anonymous-block.json", 1), testing::StartsWith("unknown state: fence["));
  EXPECT_EQ(cause_on("crowd-each-tactic.json", 7), "many changes: ");

  const World world(jumping_crate());
  FrameViews views;
  views.update(world.state());
  const shadow_cache::Cause of_lamp =
      unknown_state_of(shadow_cache::Unknown::light, world.state().lights[0].id);
  for (const auto& [cause, culprit] : {std::pair{of_lamp, "lamp"}, {{}, ""}}) {
    const shadow_cache::Plan plan{.redraws = {{.rect = {0, 0, 1, 1}, .cause = cause}}};
    EXPECT_EQ(report_turn({.plan = &plan, .views = &views}, world).causes.at(0).culprit, culprit);
  }
}

TEST(PlantedFaults, PassOnTheTacticsOfTheirPolicy) {
  const World world(jumping_crate());
  for (const PlantedFault& fault : planted_faults()) {
    const PolicyPointer policy = fault.plant(shadow_cache::make_policy("layered"));
    policy->plan(policy_inputs(world.state()));
    EXPECT_TRUE(std::ranges::equal(policy->tactics(), std::array{shadow_cache::Tactic::rebuild}))
        << fault.name;
  }
}

TEST_F(TwinCheck, TheStaticLayerIsExplainedButIsNoWaste) {
  options.policies.push_back(built_in_policy("layered"));
  const std::vector<ScenarioResult> entries = check(jumping_crate());
  const FrameResult& jump = entries.at(1).frames[2];
  EXPECT_EQ(jump.causes.front().reason, "instance moved");
  EXPECT_EQ(jump.causes.back().reason, "static layer");
  EXPECT_EQ(jump.waste.texels_redrawn, entries.at(0).frames[2].waste.texels_redrawn);
}

TEST_F(TwinCheck, FailsOnceOnTheFirstStaleFrame) {
  options.fault = &fault_called("models");
  const ScenarioResult entry = check(jumping_crate()).at(0);
  ASSERT_EQ(entry.failures.size(), 1);
  EXPECT_EQ(
      entry.failures[0].message,
      "jump: frame 2, precise is first stale in light \"lamp\" +x -z (32 texels), after frame 2's edit to "
      "objects.crate.position: never repaired");
  EXPECT_TRUE(std::filesystem::exists(entry.failures[0].images.at(0).difference));
  EXPECT_THAT(entry.frames[1].stale, IsEmpty());
  EXPECT_THAT(entry.frames[3].stale, ElementsAre(LightFaces{"lamp", {"+x", "-z"}}));
}

TEST_F(TwinCheck, EachHalfOfAMoveLeavesTheOtherStale) {
  options.fault = &fault_called("new-bounds-only");
  EXPECT_THAT(check(jumping_crate()).at(0).frames[2].stale, ElementsAre(LightFaces{"lamp", {"+x"}}));
  options.fault = &fault_called("old-bounds-only");
  EXPECT_THAT(check(jumping_crate()).at(0).frames[2].stale, ElementsAre(LightFaces{"lamp", {"-z"}}));
}

TEST_F(TwinCheck, AShortRectangleLeavesOneColumnOfEachFace) {
  options.fault = &fault_called("short-rectangle");
  EXPECT_THAT(check(jumping_crate()).at(0).failures.at(0).message, HasSubstr("+x -z (8 texels)"));
}

TEST_F(TwinCheck, FailsEachKindOfBrokenExpectation) {
  EXPECT_TRUE(check(jumping_crate(R"({"changes": true, "redrawn": {"precise": ["lamp"], "scene": []}})"))
                  .at(0)
                  .passed());
  EXPECT_THAT(check(jumping_crate(R"({"changes": false})")).at(0).failures.at(0).message,
              HasSubstr("expected no map to change, but these did: \"lamp\" +x -z"));
  EXPECT_THAT(check(jumping_crate(R"({"redrawn": {"precise": []}})")).at(0).failures.at(0).message,
              HasSubstr("expected precise to redraw nothing, but it redrew \"lamp\""));
  EXPECT_THAT(
      check(jumping_crate(R"({}}, {"frame": 3, "expect": {"changes": true})")).at(0).failures.at(0).message,
      HasSubstr("frame 3, expected the maps to change, but none did"));
}

TEST_F(TwinCheck, APolicyErrorFailsItsOwnEntryAlone) {
  const InputEdit crash = [calls = 0](shadow_cache::FrameInputs&) mutable {
    if (++calls == 2) throw PolicyError("it crashed");
  };
  options.policies = {
      {"crashes", [&] { return with_edited_inputs(shadow_cache::make_policy("scene"), crash); }},
      {"never-starts", []() -> PolicyPointer { throw PolicyError("it hung"); }},
      built_in_policy("precise")};
  const std::vector<ScenarioResult> entries = check(jumping_crate());
  EXPECT_EQ(entries.at(0).failures.at(0).message, "jump: frame 1, crashes failed: it crashed");
  EXPECT_EQ(entries.at(0).frames.size(), 1);
  EXPECT_EQ(entries.at(1).failures.at(0).kind, "policy");
  EXPECT_TRUE(entries.at(2).passed());
  EXPECT_EQ(entries.at(2).frames.size(), 4);
}

/// Draws one point light's faces of 16 texels on the first frame, and never again.
class NeverRedraws : public shadow_cache::Policy {
 public:
  const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& /*frame*/) override {
    plan_.redraws.clear();
    for (; face_ < 6; ++face_) plan_.redraws.push_back({.face = face_, .rect = {0, 0, 16, 16}});
    return plan_;
  }

 private:
  shadow_cache::Plan plan_;
  std::uint32_t face_ = 0;
};

TEST_F(TwinCheck, OnlyStirringFailsACacheThatNeverRedrawsAStillScene) {
  options.policies = {{"never", [] { return std::make_unique<NeverRedraws>(); }}};
  const auto still = generate_scenario({.meshes = 6, .point_lights = 1, .size = 16});
  const ScenarioResult unstirred = check(still).at(0);
  EXPECT_TRUE(unstirred.passed());
  EXPECT_FALSE(unstirred.tested());

  options.stir = true;
  const auto saved = load_scenario(check(still).at(1).failures.at(0).scenario);
  EXPECT_EQ(saved->steps.size(), 1);
  EXPECT_EQ(check(saved).at(0).failures.at(0).kind, "stale");
}

// A wrapper that broke every plan would be caught everywhere, and so prove nothing about the scenarios.
TEST(Selftest, FaultsSurviveAScenarioThatDoesNotProvokeThem) {
  const SelftestResult result = run_selftest(test_graphics(), std::array{jumping_crate()}, planted_faults());
  std::vector<std::string_view> caught;
  for (const FaultResult& entry : result.faults) {
    if (entry.caught) caught.push_back(entry.fault.name);
  }
  EXPECT_THAT(caught, testing::UnorderedElementsAre("models", "new-bounds-only", "old-bounds-only", "late",
                                                    "first-frame", "last-face", "short-rectangle"));
  EXPECT_FALSE(result.passed());
}

TEST(Selftest, AScenarioThatFailsWithNoFaultCatchesNothing) {
  const SelftestResult result =
      run_selftest(test_graphics(), std::array{jumping_crate(R"({"redrawn": {"precise": []}})")},
                   std::array{fault_called("models")});
  EXPECT_EQ(result.survivors(), 1);
  EXPECT_THAT(result.unsound, ElementsAre(HasSubstr("with no fault planted")));
}

}  // namespace
}  // namespace shadowbench
