#include "report/files/result_keys.hpp"
#include "report/sections/engine_report.hpp"

namespace shadowbench {
namespace {

void known_failure_keys(Keys& keys, KnownFailure& failure) {
  keys.value("frame", failure.frame, REQUIRED);
  keys.value("message", failure.message);
  keys.value("reason", failure.reason);
}

void draw_count_keys(Keys& keys, ShadowDrawCount& row) {
  keys.value("workload", row.workload, REQUIRED);
  keys.value("cache", row.cache, REQUIRED);
  keys.value("draws", row.draws, REQUIRED | COUNT);
  keys.value("frames", row.frames);
  for (const char* unmeasured : {"cpu_us", "gpu_us", "faces", "texels"})
    keys.derived(unmeasured, JsonOutput());
}

void engine_bench_keys(Keys& keys, EngineBenchResult& bench) {
  environment_keys(keys, bench.environment);
  keys.object("engine", bench.engine, engine_info_keys, REQUIRED);
  keys.derived("passed", bench.problems.empty() && bench.counted);
  keys.derived("verdict", !bench.problems.empty() ? "failed" : bench.counted ? "passed" : "untested");
  keys.value("problems", bench.problems);
  keys.value("unmeasured", bench.unmeasured);
  keys.object("results", bench.counts, draw_count_keys, REQUIRED);
}

void adapter_check_keys(Keys& keys, AdapterCheck& check) {
  keys.value("name", check.name, REQUIRED);
  keys.value("problem", check.problem, NULL_IF_EMPTY);
  keys.value("skipped", check.skipped, NULL_IF_EMPTY);
}

void adapter_selftest_keys(Keys& keys, AdapterSelftestResult& selftest) {
  environment_keys(keys, selftest.environment);
  keys.object("engine", selftest.engine, engine_info_keys, REQUIRED);
  keys.derived("passed", selftest.passed());
  keys.object("adapter_checks", selftest.checks, adapter_check_keys, REQUIRED);
}

}  // namespace

void engine_info_keys(Keys& keys, EngineInfo& engine) {
  keys.value("name", engine.name, REQUIRED);
  keys.value("version", engine.version);
  keys.value("driver", engine.driver);
  keys.value("fields", engine.fields);
  keys.value("max_lights", engine.max_lights);
}

void engine_entry_keys(Keys& keys, EngineEntry& entry) {
  keys.value("lacks", entry.lacks);
  keys.value("steps", entry.steps);
  keys.value("untested_frames", entry.untested_frames);
  keys.object("known_failures", entry.known_failures, known_failure_keys);
  keys.value("now_passing", entry.now_passing);
}

void engine_soak_keys(Keys& keys, EngineSoakTally& tally) {
  engine_info_keys(keys, tally.info);
  keys.value("steps", tally.steps);
  keys.value("untested_steps", tally.untested_steps);
}

Account read_engine_account(const JsonValue& result) {
  return result.find("adapter_checks") ? adapter_selftest_account(read_keys(result, adapter_selftest_keys))
                                       : engine_bench_account(read_keys(result, engine_bench_keys));
}

void read_engine_verdict(const JsonValue& result, Finding& finding) {
  if (result.find("adapter_checks")) {
    finding.suite = "selftest";
    for (const AdapterCheck& check : read_keys(result, adapter_selftest_keys).checks) {
      if (!check.problem.empty()) finding.message += fmt::format("{}: {}\n", check.name, check.problem);
    }
    return;
  }
  const EngineBenchResult bench = read_keys(result, engine_bench_keys);
  finding.suite = "bench";
  for (const std::string& problem : bench.problems) finding.message += problem + "\n";
  finding.message += engine_bench_text(bench);
}

std::string engine_bench_json(const EngineBenchResult& result) {
  return json_of(result, engine_bench_keys);
}

std::string adapter_selftest_json(const AdapterSelftestResult& result) {
  return json_of(result, adapter_selftest_keys);
}

}  // namespace shadowbench
