#include "io/text.hpp"
#include "report/files/result_keys.hpp"
#include "report/sections/bench_report.hpp"
#include "results/sweep_curves.hpp"
#include "scene/scene_flags.hpp"

namespace shadowbench {
namespace {

void time_keys(Keys& keys, TimeSummary& times) {
  keys.value("median", times.median, REQUIRED | ROUNDED);
  if (Interval* interval = keys.group(times.interval, "low")) {
    keys.value("low", interval->low, ROUNDED);
    keys.value("high", interval->high, REQUIRED | ROUNDED);
  } else {
    for (const char* bound : {"low", "high"}) keys.derived(bound, JsonOutput());
  }
  if (keys.source()) times.p95 = times.mean = times.median;
  keys.value("p95", times.p95, ROUNDED);
  keys.value("mean", times.mean, ROUNDED);
  if (Interval* interval = keys.group(times.mean_interval, "mean_low")) {
    keys.value("mean_low", interval->low, ROUNDED);
    keys.value("mean_high", interval->high, REQUIRED | ROUNDED);
  }
  if (DearestFrame* dearest = keys.group(times.dearest, "dearest")) {
    keys.value("dearest", dearest->us, ROUNDED);
    keys.value("dearest_frame", dearest->frame);
  }
}

void ratio_keys(Keys& keys, TimeRatios& ratios) {
  keys.value("cpu", ratios.cpu);
  keys.value("gpu", ratios.gpu);
}

void held_keys(Keys& keys, HeldScene& held) {
  keys.value("movers", held.movers);
  keys.value("moving_lights", held.moving_lights);
  keys.value("seen_casters", held.seen_casters);
  keys.value("names", held.names);
}

void p99_keys(Keys& keys, Percentiles& dearest) {
  keys.value("cpu_us", dearest.cpu_us, ROUNDED);
  keys.value("gpu_us", dearest.gpu_us, ROUNDED);
  keys.value("draws", dearest.draws, COUNT | ROUNDED);
  keys.value("faces", dearest.faces, COUNT | ROUNDED);
}

void sun_keys(Keys& keys, SunSummary& sun) {
  keys.value("count", sun.count);
  keys.value("cascades", sun.cascades);
  keys.value("size", sun.size);
  keys.value("camera_moves", sun.camera_moves);
}

void scene_keys(Keys& keys, SceneSummary& scene) {
  keys.value("name", scene.name);
  keys.object("held", scene.held, held_keys, OMITTED_IF_EMPTY);
  keys.object("sun", scene.sun, sun_keys, OMITTED_IF_EMPTY);
  keys.value("meshes", scene.meshes);
  keys.value("triangles", scene.triangles);
  keys.value("point_lights", scene.point_lights);
  keys.value("spot_lights", scene.spot_lights);
  keys.value("point_size", scene.point_size);
  keys.value("spot_size", scene.spot_size);
  keys.value("packed_size", scene.packed_size, OMITTED_IF_EMPTY);
  keys.value("budget_faces", scene.budget_faces, OMITTED_IF_EMPTY);
  keys.value("budget_draws", scene.budget_draws, OMITTED_IF_EMPTY);
  keys.value("max_age", scene.max_age, OMITTED_IF_EMPTY);
  GenerateOptions* flags = keys.group(scene.generated, "preset");
  if (flags == nullptr) return;
  flags->meshes = scene.meshes;
  flags->point_lights = scene.point_lights;
  flags->spot_lights = scene.spot_lights;
  keys.value("preset", flags->preset);
  for (const SceneCount& count : SCENE_COUNTS) {
    if (count.key == "meshes" || count.key == "point_lights" || count.key == "spot_lights") continue;
    const bool omitted = !keys.source() && count.is_omitted(*flags);
    count.visit(*flags, [&](auto& number) {
      std::remove_reference_t<decltype(number)> empty = 0;
      keys.value(count.key, omitted ? empty : number, omitted ? OMITTED_IF_EMPTY : KeyRules{});
    });
  }
}

/// Written, and not read: only `bench` itself shows these times.
void view_keys(Keys& keys, const ViewTimes& view) {
  const auto work_keys = [](Keys& work, WorkTimes& times) {
    work.value("samples", times.samples);
    work.object("cpu_us", times.cpu_us, time_keys);
    work.object("gpu_us", times.gpu_us, time_keys);
  };
  if (view.lit_pass) {
    keys.derived("lit_pass",
                 with_keys({{"width", view.width}, {"height", view.height}}, *view.lit_pass, work_keys));
  }
  if (view.fill) keys.derived("cookie_fill", with_keys({{"fills", view.fills}}, *view.fill, work_keys));
}

/// A number where the flag takes one.
JsonOutput swept_value(const SweepPoint& point) {
  const JsonOutput number = JsonOutput::parse(point.value, nullptr, false);
  return number.is_number_unsigned() ? number : JsonOutput(point.value);
}

void point_keys(Keys& keys, SweepPoint& point) {
  keys.derived("value", swept_value(point));
  if (const auto& json = keys.source()) {
    const JsonValue value = json->at("value");
    point.value =
        value.kind() == JsonKind::text ? value.text() : std::to_string(value.integer<std::uint32_t>());
  }
  keys.value("workload", point.workload, REQUIRED);
  keys.object("scene", point.scene, scene_keys);
  keys.value("floor_us", point.floor_us, ROUNDED);
}

JsonOutput break_even_list(const BenchResult& bench) {
  JsonOutput list = JsonOutput::array();
  for (const SweepCurve& curve : sweep_curves(bench)) {
    for (const BreakEven& even : curve.break_evens) {
      Keys keys(list.emplace_back());
      keys.derived("cache", curve.cache);
      keys.derived("recorder", curve.recorder);
      keys.derived("time", lower_case(time_name(curve.time)));
      keys.derived("estimate", even.estimate, ROUNDED);
      keys.derived("low", even.low, COUNT);
      keys.derived("high", even.high, COUNT);
    }
  }
  return list;
}

void sweep_keys(Keys& keys, const BenchResult& bench, Sweep& sweep) {
  if (const auto& json = keys.source()) static_cast<void>(json->at("points").items(MAX_SWEPT_VALUES));
  keys.value("key", sweep.key, REQUIRED);
  keys.object("points", sweep.points, point_keys);
  keys.derived("break_even", break_even_list(bench));
}

void case_keys(Keys& keys, const BenchResult& bench, CaseResult& row) {
  case_id_keys(keys, row.id);
  if (!keys.source()) {
    if (const SweepPoint* point = bench.point_of(row.id)) keys.derived("value", swept_value(*point));
    std::optional<TimeRatios> saving = bench.saving(row);
    std::optional<TimeRatios> gain = bench.recorder_gain(row);
    keys.object("saving", saving, ratio_keys, OMITTED_IF_EMPTY);
    keys.object("recorder_gain", gain, ratio_keys, OMITTED_IF_EMPTY);
  }
  keys.value("frames", row.frames);
  keys.value("script_frames", row.script_frames, OMITTED_IF_EMPTY);
  keys.value("atlas_bytes", row.atlas_bytes);
  keys.value("static_layer_bytes", row.static_layer_bytes);
  keys.object("cpu_us", row.cpu_us, time_keys, REQUIRED);
  keys.object("gpu_us", row.gpu_us, time_keys);
  keys.value("speedup", row.speedup, OMITTED_IF_EMPTY | ROUNDED);
  counter_keys(keys, row.counters);
  keys.value("policy_bytes", row.policy_bytes);
  keys.value("uncached_views", row.uncached_views, OMITTED_IF_EMPTY);
  keys.value("stale_texels", row.stale_texels);
  keys.object("p99", row.p99, p99_keys, OMITTED_IF_EMPTY);
  age_keys(keys, row.ages);
  keys.value("staleness", row.staleness, OMITTED_IF_EMPTY);
  keys.value("reproduce", row.reproduce, OMITTED_IF_EMPTY);
  // Version 0.1.0 wrote an interval however few the frames were.
  if (row.frames > 0 && row.frames < FEWEST_FOR_INTERVAL) {
    row.cpu_us.interval.reset();
    if (row.gpu_us) row.gpu_us->interval.reset();
  }
}

void failed_case_keys(Keys& keys, FailedCase& failed) {
  case_id_keys(keys, failed.id);
  keys.value("message", failed.message, REQUIRED);
  keys.value("reproduce", failed.reproduce);
}

}  // namespace

void device_keys(Keys& keys, Environment& environment) {
  keys.value("name", environment.device);
  keys.value("driver", environment.driver);
  keys.value("type", environment.device_type, OMITTED_IF_EMPTY);
}

void environment_keys(Keys& keys, Environment& environment) {
  keys.derived("schema", RESULT_SCHEMA);
  keys.value("version", environment.version);
  keys.value("build_type", environment.build_type);
  keys.value("cpu", environment.cpu);
  keys.value("validation", environment.validation);
  keys.object("device", environment, device_keys);
}

void case_id_keys(Keys& keys, CaseId& id) {
  keys.value("workload", id.workload, REQUIRED);
  keys.value("cache", id.cache, REQUIRED);
  keys.value("recorder", id.recorder, REQUIRED);
}

void counter_keys(Keys& keys, CounterMeans& counters, KeyRules rules) {
  for (std::size_t index = 0; index < counters.size(); ++index)
    keys.value(COUNTER_NAMES.at(index), counters.at(index), rules | COUNT);
}

void bench_keys(Keys& keys, BenchResult& bench) {
  environment_keys(keys, bench.environment);
  keys.derived("passed", bench.passed());
  keys.object("scene", bench.scene, scene_keys);
  keys.value("picture", bench.picture, OMITTED_IF_EMPTY);
  keys.value("record_only", bench.record_only);
  keys.value("unplayed_frames", bench.unplayed_frames, OMITTED_IF_EMPTY);
  keys.value("floor_us", bench.floor_us, ROUNDED);
  keys.value("bare_loop_us", bench.bare_loop_us, OMITTED_IF_EMPTY | ROUNDED);
  view_keys(keys, bench.view);
  const auto own_sweep_keys = [&bench](Keys& inner, Sweep& sweep) { sweep_keys(inner, bench, sweep); };
  keys.object("sweep", bench.sweep, own_sweep_keys, OMITTED_IF_EMPTY);
  const auto row_keys = [&bench](Keys& entry, CaseResult& row) { case_keys(entry, bench, row); };
  keys.object("results", bench.cases, row_keys, REQUIRED);
  keys.object("errors", bench.errors, failed_case_keys);
}

std::string bench_json(const BenchResult& result) {
  return json_of(result, bench_keys);
}

}  // namespace shadowbench
