// Results whose every name is full of markup, for the tests of the reports.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "image/color_files.hpp"
#include "report/results.hpp"
#include "testing/folders.hpp"

namespace shadowbench {

/// It would close most things that it could stand in, and leave a <u> element behind.
inline std::string hostile_name(const std::string& label) {
  return label + R"("'></title></td></svg></script><u id=injected>&amp;|*]]>)";
}

inline BenchResult sample_bench(double cached_us = 2, std::uint32_t meshes = 200) {
  const auto times = [](double us) {
    return TimeSummary{us, Interval{us * 0.75, us * 1.25}, us * 2, us * 1.5};
  };
  return {
      .environment = {"0.1.0", "Release", hostile_name("cpu"), hostile_name("device"), "driver 1"},
      .scene = {.name = hostile_name("scene"), .meshes = meshes, .point_lights = 4, .point_size = 256},
      .floor_us = 0.25,
      .cases = {
          {{"still", "none", "direct"}, 10, times(300), times(900), 1, {4800, 24, 1572864, 4900}, 0, 0},
          {{"still", hostile_name("=cache"), "indirect"}, 10, times(cached_us), {}, 150, {0, 0.5}, 64, 0}}};
}

inline ScenarioResult sample_scenario(const std::string& name) {
  const std::string lamp = hostile_name("lamp");
  ScenarioResult scenario{
      .name = name, .cache = "precise", .recorder = "indirect", .lights = {lamp}, .seconds = 0.5};
  scenario.frames = {
      {.frame = 0, .redrawn = {{lamp, {"+x", "-x"}}}, .causes = {{lamp, {"+x", "-x"}, "first frame"}}},
      {.frame = 1},
      {.frame = 2,
       .edit = hostile_name("objects.crate"),
       .redrawn = {{lamp, {"+x"}}},
       .causes = {{lamp, {"+x"}, "instance moved", hostile_name("crate"), 40}}}};
  scenario.waste = {3, 2, 40, 10, 20};
  return scenario;
}

/// It is stale on frame 2, with pictures in `folder`.
inline ScenarioResult sample_failure(const ScratchFolder& folder) {
  const auto picture = [&folder](const std::string& name, Rgba color) {
    return folder.write(name, encode_png(ColorImage(96, 16, color))).string();
  };
  ScenarioResult scenario = sample_scenario(hostile_name("broken"));
  scenario.frames[2].stale = {{scenario.lights[0], {"+z"}}};
  scenario.failures = {{.kind = "stale",
                        .frame = 2,
                        .message = hostile_name("message"),
                        .reproduce = hostile_name("shadowbench check "),
                        .images = {{scenario.lights[0], picture("out/expected.png", {0, 160, 0, 255}),
                                    picture("out/actual.png", {0, 0, 160, 255}),
                                    picture("out/difference.png", {160, 0, 0, 255})}}}};
  return scenario;
}

/// Those of a script that is still for most of its frames.
inline TimeSummary sample_script_times(double mean_us, double noise = 0.02) {
  return {.interval = Interval{0, 0},
          .p95 = 2 * mean_us,
          .mean = mean_us,
          .mean_interval = Interval{mean_us * (1 - noise), mean_us * (1 + noise)},
          .dearest = DearestFrame{3 * mean_us, 7}};
}

inline CaseResult sample_level_case(const std::string& workload, const std::string& cache, double cpu_us,
                                    double gpu_us) {
  constexpr std::uint64_t ATLAS_BYTES = 6U << 20U;
  CaseResult row{{workload, cache, "indirect"}, 60, sample_script_times(cpu_us), sample_script_times(gpu_us)};
  row.counters = {gpu_us, 1, gpu_us};
  row.policy_bytes = cache == "none" ? 0 : 20 * 1024;
  row.atlas_bytes = ATLAS_BYTES;
  row.static_layer_bytes = cache == "layered" ? ATLAS_BYTES : 0;
  row.script_frames = 30;
  return row;
}

/// What `run level.glb` might find on a real GPU.
inline Results sample_level_run() {
  BenchResult bench;
  bench.environment = {"0.1.0", "Release", "cpu", "gpu", "driver 1"};
  bench.scene = {.name = "level", .meshes = 50, .point_lights = 2, .point_size = 256};
  BenchResult swept = bench;
  swept.scene.held = HeldScene{.seen_casters = 40};
  swept.sweep = Sweep{"movers"};
  CheckResult check{.environment = bench.environment};
  using Times = std::tuple<std::string, double, double>;
  const std::vector<Times> caches = {
      {"none", 100, 1000}, {"scene", 80, 800}, {"precise", 40, 100}, {"layered", 40, 70}};
  for (const auto& [cache, cpu_us, gpu_us] : caches) {
    bench.cases.push_back(sample_level_case("level", cache, cpu_us, gpu_us));
    if (cache == "none") continue;
    ScenarioResult own{.name = "level", .cache = cache, .recorder = "indirect", .lights = {"Hall", "Porch"}};
    own.frames.resize(2);
    own.frames[0].causes = {{"Porch", {"+x"}, "first frame", "", 9000}};
    own.frames[1].frame = 1;
    own.frames[1].causes = {{"Hall", {"+x"}, "vertices rewritten", "Cube.003", 60, "Guard"},
                            {"Porch", {"+x"}, "instance moved", "Door", 20},
                            {"Porch", {"-x"}, "instance moved", "Door/1", 10},
                            {"Hall", {"-x"}, "many changes", "", 10}};
    ScenarioResult stirred = own;
    stirred.name = "level+stirred";
    stirred.stirred_from = "level";
    stirred.first_stirred_frame = 2;
    stirred.frames.resize(5);
    check.scenarios.insert(check.scenarios.end(), {own, stirred});
  }
  for (const int movers : {0, 10, 40}) {
    const std::string workload = "movers=" + std::to_string(movers);
    swept.sweep->points.push_back({std::to_string(movers), workload, swept.scene});
    for (const auto& [cache, cpu_us, gpu_us] : caches)
      swept.cases.push_back(
          sample_level_case(workload, cache, cache == "none" ? cpu_us : cpu_us + 3 * movers, gpu_us));
  }
  Results results;
  results.benches = {bench};
  results.scaling = {swept};
  results.checks = {check};
  return results;
}

inline GateResult sample_gate(Verdict verdict) {
  return {.against = hostile_name("old"),
          .cases = {{{"still", "precise", "indirect"},
                     verdict,
                     PairedTimes{1.1, 1.08, {}, 1.05, 11, 10, 9},
                     {},
                     hostile_name("note")}}};
}

}  // namespace shadowbench
