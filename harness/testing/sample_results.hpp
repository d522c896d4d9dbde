// Results whose every name is full of markup, for the tests of the reports.
#pragma once

#include <string>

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

inline GateResult sample_gate(Verdict verdict) {
  return {.against = hostile_name("old"),
          .cases = {{{"still", "precise", "indirect"},
                     verdict,
                     PairedTimes{1.1, 1.08, {}, 1.05, 11, 10, 9},
                     {},
                     hostile_name("note")}}};
}

}  // namespace shadowbench
