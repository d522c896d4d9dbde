#include <cmath>

#include "report/bench_report.hpp"
#include "report/files/json_output.hpp"
#include "report/files/result_schema.hpp"

namespace shadowbench {
namespace {

/// To the nanosecond, which is all that the clock gives.
double in_thousandths(double value) {
  return std::round(value * 1000) / 1000;
}

JsonOutput times_object(const TimeSummary& times) {
  const std::optional<Interval>& interval = times.interval;
  return {{"median", in_thousandths(times.median)},
          {"low", interval ? JsonOutput(in_thousandths(interval->low)) : JsonOutput()},
          {"high", interval ? JsonOutput(in_thousandths(interval->high)) : JsonOutput()},
          {"p95", in_thousandths(times.p95)},
          {"mean", in_thousandths(times.mean)}};
}

JsonOutput ratios_object(const TimeRatios& ratios) {
  return {{"cpu", value_or_null(ratios.cpu)}, {"gpu", value_or_null(ratios.gpu)}};
}

JsonOutput scene_object(const SceneSummary& scene) {
  JsonOutput object = {{"name", scene.name},
                       {"meshes", scene.meshes},
                       {"triangles", scene.triangles},
                       {"point_lights", scene.point_lights},
                       {"spot_lights", scene.spot_lights},
                       {"point_size", scene.point_size},
                       {"spot_size", scene.spot_size}};
  if (const auto& flags = scene.generated) {
    object.update({{"preset", flags->preset},
                   {"movers", flags->movers},
                   {"moving_lights", flags->moving_lights},
                   {"cutouts", flags->cutouts},
                   {"blocks", flags->blocks},
                   {"cookies", flags->cookies},
                   {"size", flags->size},
                   {"seed", flags->seed}});
  }
  return object;
}

JsonOutput work_object(JsonOutput object, const WorkTimes& times) {
  object.update({{"samples", times.samples},
                 {"cpu_us", times_object(times.cpu_us)},
                 {"gpu_us", times_object(times.gpu_us)}});
  return object;
}

JsonOutput case_object(const BenchResult& bench, const CaseResult& result) {
  JsonOutput object = case_heading(result.id);
  if (const auto saving = bench.saving(result)) object["saving"] = ratios_object(*saving);
  if (const auto gain = bench.recorder_gain(result)) object["recorder_gain"] = ratios_object(*gain);
  object["frames"] = result.frames;
  object["cpu_us"] = times_object(result.cpu_us);
  object["gpu_us"] = result.gpu_us ? times_object(*result.gpu_us) : JsonOutput();
  if (result.speedup) object["speedup"] = in_thousandths(*result.speedup);
  object.update(counters_object(result.counters));
  object["policy_bytes"] = result.policy_bytes;
  object["stale_texels"] = value_or_null(result.stale_texels);
  if (!result.reproduce.empty()) object["reproduce"] = result.reproduce;
  return object;
}

}  // namespace

JsonOutput result_heading(const Environment& environment) {
  return {{"schema", RESULT_SCHEMA},
          {"version", environment.version},
          {"build_type", environment.build_type},
          {"cpu", environment.cpu},
          {"validation", environment.validation},
          {"device", {{"name", environment.device}, {"driver", environment.driver}}}};
}

JsonOutput case_heading(const CaseId& id) {
  return {{"workload", id.workload}, {"cache", id.cache}, {"recorder", id.recorder}};
}

JsonOutput counters_object(const CounterMeans& counters) {
  JsonOutput object;
  for (std::size_t index = 0; index < counters.size(); ++index) {
    object[std::string(COUNTER_NAMES.at(index))] = plain_number(counters.at(index));
  }
  return object;
}

JsonOutput bench_object(const BenchResult& result) {
  JsonOutput object = result_heading(result.environment);
  object["passed"] = result.passed();
  object["scene"] = scene_object(result.scene);
  object["record_only"] = result.record_only;
  if (result.unplayed_frames > 0) object["unplayed_frames"] = result.unplayed_frames;
  object["floor_us"] = in_thousandths(result.floor_us);
  if (result.bare_loop_us) object["bare_loop_us"] = in_thousandths(*result.bare_loop_us);
  const ViewTimes& view = result.view;
  if (view.lit_pass)
    object["lit_pass"] = work_object({{"width", view.width}, {"height", view.height}}, *view.lit_pass);
  if (view.fill) object["cookie_fill"] = work_object({{"fills", view.fills}}, *view.fill);
  object["results"] = JsonOutput::array();
  for (const CaseResult& row : result.cases) object["results"].push_back(case_object(result, row));
  object["errors"] = JsonOutput::array();
  for (const FailedCase& failed : result.errors) {
    object["errors"]
        .emplace_back(case_heading(failed.id))
        .update({{"message", failed.message}, {"reproduce", failed.reproduce}});
  }
  return object;
}

std::string bench_json(const BenchResult& result) {
  return json_file_text(bench_object(result));
}

}  // namespace shadowbench
