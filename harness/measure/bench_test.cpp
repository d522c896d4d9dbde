#include "measure/bench.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "measure/run_limits.hpp"
#include "scene/world.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {
namespace {

GenerateOptions small_yard(std::uint32_t movers = 0) {
  return {.meshes = 12, .point_lights = 2, .movers = movers, .size = 32};
}

/// Draws the first frame and never again.
class IdlePolicy : public shadow_cache::Policy {
 public:
  const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& frame) override {
    return std::exchange(first_, false) ? all_->plan(frame) : nothing_;
  }

 private:
  std::unique_ptr<shadow_cache::Policy> all_ = shadow_cache::make_policy("none");
  shadow_cache::Plan nothing_;
  bool first_ = true;
};

BenchResult bench_of(std::shared_ptr<const Scenario> scenario, const BenchOptions& options) {
  const Workload workload = workload_of(std::move(scenario));
  return run_bench(test_graphics(), {&workload, 1}, options);
}

std::vector<CaseSpec> direct_cases(std::initializer_list<std::string> names) {
  std::vector<CaseSpec> cases;
  for (const std::string& name : names) cases.push_back({built_in_policy(name)});
  return cases;
}

TEST(Bench, CountsWhatEachPolicyDrawsOnAStillScene) {
  const BenchResult result =
      bench_of(generate_scenario(small_yard()),
               {.cases = direct_cases({"none", "precise"}), .frames = 7, .bare_loop = true});
  ASSERT_EQ(result.cases.size(), 2);
  const CaseResult& uncached = result.cases[0];
  const CaseResult& cached = result.cases[1];
  EXPECT_THAT(uncached.counters, testing::ElementsAre(12 * 12, 12, 12 * 32 * 32, testing::Gt(12 * 12)));
  EXPECT_THAT(cached.counters, testing::Each(0));
  EXPECT_EQ(cached.frames, 7);
  EXPECT_GT(uncached.gpu_us.value().median, 0);
  EXPECT_EQ(cached.gpu_us.value().median, 0);
  EXPECT_EQ(cached.speedup, uncached.cpu_us.median / cached.cpu_us.median);
  EXPECT_GT(cached.policy_bytes, 0);
  EXPECT_EQ(cached.stale_texels, 0);
  EXPECT_GT(result.floor_us, 0);
  EXPECT_GT(result.bare_loop_us, 0);
}

TEST(Bench, AStaleAtlasFailsEvenWhenItsCaseIsAlone) {
  const BenchResult result =
      bench_of(generate_scenario(small_yard(12)),
               {.cases = {{{"idle", [] { return std::make_unique<IdlePolicy>(); }}}}, .frames = 3});
  EXPECT_FALSE(result.passed());
  EXPECT_GT(result.cases.at(0).stale_texels, 0);
  EXPECT_FALSE(result.cases.at(0).speedup);
}

TEST(Bench, APolicyThatFailsEndsItsOwnCaseAlone) {
  class FailingPolicy : public IdlePolicy {
    const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& frame) override {
      if (++frames_ == 7) throw PolicyError("it crashed");
      return IdlePolicy::plan(frame);
    }
    int frames_ = 0;
  };
  const PolicySource failing{"failing", [] { return std::make_unique<FailingPolicy>(); }};
  const BenchResult result = bench_of(generate_scenario(small_yard(1)),
                                      {.cases = {{failing}, {built_in_policy("precise")}}, .frames = 9});
  EXPECT_FALSE(result.passed());
  EXPECT_EQ(result.errors.at(0).id.name() + ": " + result.errors[0].message,
            "one_mover/failing/direct: it crashed");
  ASSERT_EQ(result.cases.size(), 1);
  EXPECT_EQ(result.cases[0].frames, 9);
  EXPECT_EQ(result.cases[0].stale_texels, 0);
  EXPECT_EQ(bench_of(generate_scenario(small_yard()), {.cases = {{failing}}}).errors.size(), 1);
}

TEST(Bench, CountersDoNotDependOnHowLongItSamples) {
  BenchOptions options{.cases = {{built_in_policy("precise"), RecorderKind::indirect}},
                       .execution = Execution::record_only,
                       .seconds = 1e-6};
  const CaseResult brief = bench_of(generate_scenario(small_yard(1)), options).cases.at(0);
  options.seconds = 0.3;
  const CaseResult patient = bench_of(generate_scenario(small_yard(1)), options).cases.at(0);
  EXPECT_GT(patient.frames, brief.frames);
  EXPECT_EQ(patient.counters, brief.counters);
  EXPECT_GT(brief.counters[1], 0);
  EXPECT_FALSE(brief.gpu_us);
  EXPECT_FALSE(brief.stale_texels);
}

TEST(Bench, TheBriefestSamplingStillGivesAnIntervalAndFiveFramesDoNot) {
  BenchOptions options{
      .cases = direct_cases({"precise"}), .execution = Execution::record_only, .seconds = 1e-9};
  const CaseResult brief = bench_of(generate_scenario(small_yard()), options).cases.at(0);
  EXPECT_EQ(brief.frames, 6);
  EXPECT_TRUE(brief.cpu_us.interval);
  options.frames = 5;
  EXPECT_FALSE(bench_of(generate_scenario(small_yard()), options).cases.at(0).cpu_us.interval);
}

TEST(Bench, AScriptIsReplayedWithoutCountingItsFirstFrame) {
  const auto script = parse_scenario(R"({"frames": 4, "atlas": {"point_size": 16},
    "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
    "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
    "steps": [{"frame": 2, "patch": {"objects": {"crate": {"position": [0, 0, 3]}}}}]})",
                                     "crate.json");
  const BenchResult result = bench_of(script, {.cases = direct_cases({"scene"}), .frames = 9});
  EXPECT_EQ(result.cases.at(0).id.workload, "crate");
  EXPECT_EQ(result.cases.at(0).counters[1], 6.0 / 3);
  EXPECT_EQ(result.cases.at(0).frames, 9);
  EXPECT_TRUE(result.passed());
}

TEST(Bench, ALongScriptIsTimedInWholePassesUnlessOneTakesTooLong) {
  const auto script = parse_scenario(R"({"frames": 101, "atlas": {"point_size": 16},
    "objects": {"crate": {"mesh": "box", "position": [3, 0, 0]}},
    "lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 10}},
    "steps": [{"frame": 90, "patch": {"objects": {"crate": {"position": [0, 0, 3]}}}}]})",
                                     "long.json");
  BenchOptions options{.cases = direct_cases({"scene", "layered"}), .seconds = 1e-9};
  const BenchResult result = bench_of(script, options);
  const CaseResult& row = result.cases.at(0);
  EXPECT_EQ(std::tuple(row.frames, row.script_frames, result.unplayed_frames), std::tuple(200U, 100U, 0U));
  EXPECT_EQ(row.counters[1], 6.0 / 100);
  EXPECT_EQ(row.gpu_us.value().dearest.value().frame, 90);
  EXPECT_GT(row.gpu_us->judged(), 0);
  EXPECT_EQ(std::pair(row.atlas_bytes, row.static_layer_bytes), std::pair(6UL * 16 * 16 * 4, 0UL));
  EXPECT_EQ(result.cases.at(1).static_layer_bytes, row.atlas_bytes);

  options.most_script_seconds = 0;
  const BenchResult cut = bench_of(script, options);
  EXPECT_EQ(cut.unplayed_frames, 100 - cut.cases.at(0).frames);
  EXPECT_GT(cut.unplayed_frames, 0);
  EXPECT_FALSE(cut.cases.at(0).cpu_us.mean_interval);
}

/// Notes each frame's limit on faces.
class WatchedPolicy : public IdlePolicy {
 public:
  explicit WatchedPolicy(std::vector<std::uint32_t>& limits) : limits_(&limits) {}
  const shadow_cache::Plan& plan(const shadow_cache::FrameInputs& frame) override {
    limits_->push_back(frame.budget.faces);
    return IdlePolicy::plan(frame);
  }

 private:
  std::vector<std::uint32_t>* limits_;
};

/// Budgets of 1 face, 2 faces and so on.
BenchResult sweep_faces(std::uint32_t values, const GenerateOptions& scene, BenchOptions options) {
  std::vector<Workload> workloads;
  Sweep& sweep = options.sweep.emplace(Sweep{"budget_faces"});
  for (std::uint32_t faces = 1; faces <= values; ++faces) {
    Scenario scenario = *generate_scenario(scene);
    scenario.budget = {.faces = faces, .max_age = 4};
    workloads.push_back({std::to_string(faces), std::make_shared<Scenario>(scenario)});
    sweep.points.push_back({workloads.back().name, workloads.back().name});
  }
  return run_bench(test_graphics(), workloads, options);
}

TEST(Bench, TheValuesOfABudgetSweepCountTogetherAgainstItsLimits) {
  EXPECT_THAT(
      [] { sweep_faces(3, {}, {.cases = direct_cases({"none"}), .frames = 200'000}); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("The 3 values of --sweep are timed together")));
}

TEST(Bench, TheValuesOfABudgetSweepTakeTurnsAndPlayTheSameFrames) {
  std::vector<std::uint32_t> limits;
  const BenchResult result =
      sweep_faces(2, small_yard(1),
                  {.cases = {{{"watched", [&] { return std::make_unique<WatchedPolicy>(limits); }}}},
                   .execution = Execution::record_only,
                   .seconds = 0.02});
  EXPECT_EQ(result.cases.at(0).frames, result.cases.at(1).frames);
  EXPECT_EQ(result.sweep.value().points.at(1).scene.budget_faces, 2U);
  const auto turns = std::unique(limits.begin(), limits.end()) - limits.begin();
  EXPECT_GT(turns, 2 * BenchOptions().warm_up + 2) << "a machine that slows down half-way must slow both";
}

TEST(Workloads, AreToldApartByChurnDeformingAndStride) {
  std::set<std::string> fingerprints;
  for (const GenerateOptions& scene :
       {GenerateOptions{}, {.churn = 80}, {.deforming = 80}, {.stride = 80}, {.stride = 84}})
    EXPECT_TRUE(fingerprints.insert(scene_fingerprint(generate_scenario(scene))).second);
}

TEST(Workloads, AreNamedForTheirMotionAndToldApart) {
  std::vector<std::string> names;
  std::set<std::string> fingerprints;
  for (const Workload& workload : standard_workloads(small_yard())) {
    names.push_back(workload.name);
    fingerprints.insert(scene_fingerprint(workload.scenario));
  }
  EXPECT_THAT(names, testing::ElementsAre("still", "one_mover", "one_moving_light", "all_moving"));
  EXPECT_EQ(motion_name({.movers = 3, .moving_lights = 2}), "3_movers_2_moving_lights");
  EXPECT_EQ(fingerprints.size(), 4);
  EXPECT_TRUE(fingerprints.contains(scene_fingerprint(generate_scenario(small_yard()))));
}

TEST(RunLimits, RefuseTooManyDirectDrawsWithTheNumbers) {
  const auto yard = generate_scenario({});
  const World world(yard);
  const auto refuse = [&](const std::vector<CaseSpec>& cases, std::uint64_t frames, std::uint64_t memory) {
    return [&, cases, frames, memory] { refuse_oversized_run(*yard, world.state(), cases, frames, memory); };
  };
  EXPECT_THAT(
      refuse(direct_cases({"none"}), 1'000'000, 1U << 30),
      testing::ThrowsMessage<InputError>(testing::HasSubstr("4800000000 direct draws (4800 a frame")));
  EXPECT_THAT(refuse(direct_cases({"none"}), 1, 1U << 20),
              testing::ThrowsMessage<InputError>(testing::HasSubstr("one frame of 4800 direct draws")));
  EXPECT_NO_THROW(refuse(direct_cases({"precise"}), 1'000'000, 1U << 30)());
  EXPECT_NO_THROW(refuse({{built_in_policy("none"), RecorderKind::indirect}}, 1'000'000, 1U << 20)());
}

TEST(RunLimits, CountsTheAtlasesOfEveryCaseAndStaticLayer) {
  const World world(generate_scenario({.meshes = 1, .size = 4096}));
  const std::uint64_t memory = std::uint64_t{8} << 30;
  EXPECT_NO_THROW(refuse_oversized_atlases(world.state(), direct_cases({"none", "precise"}), memory));
  EXPECT_THAT([&] { refuse_oversized_atlases(world.state(), direct_cases({"none", "layered"}), memory); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("3 atlases of 1.5 GiB")));
}

}  // namespace
}  // namespace shadowbench
