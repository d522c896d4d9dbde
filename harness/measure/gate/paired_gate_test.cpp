#include "measure/gate/paired_gate.hpp"

#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "testing/noise.hpp"

namespace shadowbench {
namespace {

/// A build whose every process has a speed of its own, on a machine that sometimes stalls.
struct SimulatedBuild {
  WorkerOffer offer = {{.build_type = "Release", .device = "gpu"}, {{{"still", "precise", "indirect"}, "f"}}};
  double time_us = 100;
  double spread = 0.02;
  std::string failing_cache;
  /// For a script: what `time_us` is multiplied by on each frame.
  std::vector<double> script = {1};
};

class SimulatedWorker : public GateWorker {
 public:
  SimulatedWorker(const SimulatedBuild& build, Noise& noise) : build_(build), noise_(noise) {}

  WorkerOffer offer() override { return build_.offer; }
  void open(std::size_t offered) override {
    failing_ = build_.offer.cases.at(offered).id.cache == build_.failing_cache;
    layout_ = std::exp(build_.spread * noise_.normal());
  }
  void await_open() override {
    if (failing_) throw CaseError("it crashed");
  }
  TurnTimes take_turn(const TurnRequest& request) override {
    const double time = build_.time_us * build_.script[frame_++ % build_.script.size()] * layout_ *
                        (1 + request.added_work) * (noise_.uniform() < 0.1 ? 3 : 1);
    return {time, time};
  }

 private:
  const SimulatedBuild& build_;
  Noise& noise_;
  double layout_ = 1;
  std::size_t frame_ = 0;
  bool failing_ = false;
};

class PairedGateTest : public testing::Test {
 protected:
  int count_verdicts(Verdict wanted) {
    int count = 0;
    for (int trial = 0; trial < 100; ++trial) count += run_paired_gate(options).verdict() == wanted ? 1 : 0;
    return count;
  }
  static void add_case(SimulatedBuild& build, const std::string& cache) {
    build.offer.cases.push_back({{"still", cache, "indirect"}, "f"});
  }
  void expect_refusal(const std::string& words) {
    EXPECT_THAT([this] { run_paired_gate(options); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  }

  Noise noise{1};
  SimulatedBuild ours;
  SimulatedBuild theirs;
  PairedOptions options{.ours = [this] { return std::make_unique<SimulatedWorker>(ours, noise); },
                        .theirs = [this] { return std::make_unique<SimulatedWorker>(theirs, noise); }};
};

TEST_F(PairedGateTest, PassesUnchangedCodeAndCatchesTenPercent) {
  EXPECT_EQ(count_verdicts(Verdict::pass), 100);
  ours.time_us = 110;
  EXPECT_EQ(count_verdicts(Verdict::slower), 100);
  const PairedTimes times = run_paired_gate(options).cases.at(0).times.value();
  EXPECT_NEAR(times.ratio, 1.1, 0.03);
  EXPECT_GT(times.low, 1.05);
  EXPECT_GT(times.high, times.ratio);
}

TEST_F(PairedGateTest, ManyCasesNeedMoreEvidenceBeforeAnAlarm) {
  ours.spread = theirs.spread = 0;
  ours.time_us = 120;
  EXPECT_EQ(run_paired_gate(options).cases.at(0).times->pairs, 8);
  for (int more = 1; more < 32; ++more) {
    add_case(ours, std::to_string(more));
    add_case(theirs, std::to_string(more));
  }
  EXPECT_EQ(run_paired_gate(options).cases.at(0).times->pairs, 14);
}

TEST_F(PairedGateTest, AScriptIsHeldToItsMeanAndToItsDearestFrame) {
  // Only this side says that it is a script, as against version 0.1.0.
  ours.offer.cases[0].script_frames = 10;
  theirs.script = {1, 1, 1, 1, 1, 1, 20, 20, 20, 40};
  const std::vector<std::pair<std::vector<double>, Verdict>> cases = {
      {theirs.script, Verdict::pass},
      {{1, 1, 1, 1, 1, 1, 25, 25, 25, 40}, Verdict::slower},
      {{1, 1, 1, 1, 1, 1, 15, 15, 15, 55}, Verdict::slower},
      {{1.3, 1.3, 1.3, 1.3, 1.3, 1.3, 19, 19, 19, 40}, Verdict::pass}};
  ours.time_us = theirs.time_us = 1;
  for (const auto& [script, verdict] : cases) {
    ours.script = script;
    const GateCase gated = run_paired_gate(options).cases.at(0);
    EXPECT_EQ(gated.verdict, verdict) << script[6];
    EXPECT_NEAR(gated.dearest.value().ratio, script.back() / 40, 0.1);
  }
}

TEST_F(PairedGateTest, IsUndecidedWhenTimeRunsOut) {
  options.time_limit_seconds = 0;
  const GateResult result = run_paired_gate(options);
  EXPECT_EQ(result.verdict(), Verdict::undecided);
  EXPECT_THAT(result.cases.at(0).note, testing::HasSubstr("--time-limit"));
}

TEST_F(PairedGateTest, BudgetsApplyPerCase) {
  add_case(ours, "scene");
  add_case(theirs, "scene");
  ours.time_us = 115;
  options.case_budgets = {{"*/scene/*", 0.3}};
  const GateResult result = run_paired_gate(options);
  EXPECT_EQ(result.cases.at(0).verdict, Verdict::slower);
  EXPECT_EQ(result.cases.at(1).verdict, Verdict::pass);
  options.case_budgets = {{"sceen", 0.3}};
  expect_refusal("'sceen' matches no case");
}

TEST_F(PairedGateTest, EachItemOfAFilterMustMatch) {
  options.filters = {"still", "presice"};
  expect_refusal(R"('presice' matches no case; did you mean "precise"?)");
}

TEST_F(PairedGateTest, APluginPairsUpAndKeepsItsBudgetHoweverItIsTyped) {
  add_case(ours, "./build/libmine.so");
  add_case(theirs, "/elsewhere/libmine.so");
  ours.time_us = 115;
  options.filters = {"libmine"};
  options.case_budgets = {{"still/libmine.so/*", 0.3}};
  const GateResult result = run_paired_gate(options);
  ASSERT_EQ(result.cases.size(), 1);
  EXPECT_EQ(result.cases[0].verdict, Verdict::pass);
}

TEST_F(PairedGateTest, TheFloorForgivesOnlyTinyDifferences) {
  theirs.time_us = 0.2;
  ours.time_us = 0.26;
  EXPECT_EQ(run_paired_gate(options).verdict(), Verdict::pass);
  ours.time_us = 0.4;
  EXPECT_EQ(run_paired_gate(options).verdict(), Verdict::slower);
}

TEST_F(PairedGateTest, ACaseThatFailsOrVanishesFailsTheGateAndSparesTheOthers) {
  add_case(theirs, "old");
  add_case(ours, "new");
  add_case(ours, "scene");
  add_case(theirs, "scene");
  theirs.failing_cache = "precise";
  std::vector<std::string> verdicts;
  for (const GateCase& gated : run_paired_gate(options).cases) {
    verdicts.push_back(gated.id.cache + " " + std::string(verdict_name(gated.verdict)));
  }
  EXPECT_THAT(verdicts, testing::ElementsAre("precise error", "scene pass", "new added", "old vanished"));
  theirs.failing_cache.clear();
  EXPECT_TRUE(is_failure(run_paired_gate(options).verdict()));
}

TEST_F(PairedGateTest, RefusesWhatCannotBeCompared) {
  const std::vector<std::pair<std::string, std::function<void(WorkerOffer&)>>> changes = {
      {"build types", [](WorkerOffer& offer) { offer.environment.build_type = "Debug"; }},
      {"validation", [](WorkerOffer& offer) { offer.environment.validation = true; }},
      {"devices", [](WorkerOffer& offer) { offer.environment.device = "other"; }},
      {"drivers", [](WorkerOffer& offer) { offer.environment.driver = "other"; }},
      {"different scenes", [](WorkerOffer& offer) { offer.cases[0].fingerprint = "g"; }},
      {"no case", [](WorkerOffer& offer) { offer.cases.clear(); }}};
  for (const auto& [words, change] : changes) {
    theirs = {};
    change(theirs.offer);
    expect_refusal(words);
  }
  theirs = {};
  options.filters = {"nothing"};
  expect_refusal("no case");
}

TEST_F(PairedGateTest, CalibrationClimbsToTheSlowdownThatItCanSee) {
  const Calibration fine = calibrate_gate(options, 3);
  EXPECT_EQ(fine.false_alarm_rate(), 0);
  EXPECT_EQ(fine.levels.front().passed, 3);
  EXPECT_LE(fine.smallest_detected.value(), 0.1);
  options.floor_us = 18;
  EXPECT_DOUBLE_EQ(calibrate_gate(options, 3).smallest_detected.value(), 0.25);
}

}  // namespace
}  // namespace shadowbench
