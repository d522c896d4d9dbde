#include "report/files/json_input.hpp"

namespace shadowbench {
namespace {

TimeSummary read_times(const JsonValue& times) {
  const double center = read_amount(times.at("median"));
  const auto or_center = [&](std::string_view name) {
    return number_if_present(times, name).value_or(center);
  };
  TimeSummary summary{.median = center, .p95 = or_center("p95"), .mean = or_center("mean")};
  if (const auto low = number_if_present(times, "low"))
    summary.interval = {*low, read_amount(times.at("high"))};
  return summary;
}

SceneSummary read_scene(const JsonValue& scene) {
  const auto count = [&scene](std::string_view name) { return whole_or_zero<std::uint32_t>(scene, name); };
  SceneSummary summary{.name = text_or_empty(scene, "name"),
                       .meshes = count("meshes"),
                       .triangles = whole_or_zero<std::uint64_t>(scene, "triangles"),
                       .point_lights = count("point_lights"),
                       .spot_lights = count("spot_lights"),
                       .point_size = count("point_size"),
                       .spot_size = count("spot_size")};
  if (present(scene, "preset")) {
    summary.generated = {.preset = scene.at("preset").text(),
                         .meshes = summary.meshes,
                         .point_lights = summary.point_lights,
                         .spot_lights = summary.spot_lights,
                         .movers = count("movers"),
                         .moving_lights = count("moving_lights"),
                         .cutouts = count("cutouts"),
                         .blocks = count("blocks"),
                         .cookies = count("cookies"),
                         .size = count("size"),
                         .seed = count("seed")};
  }
  return summary;
}

CaseResult read_case(const JsonValue& entry) {
  CaseResult result{.id = read_case_id(entry),
                    .frames = whole_or_zero<std::uint32_t>(entry, "frames"),
                    .cpu_us = read_times(entry.at("cpu_us")),
                    .speedup = number_if_present(entry, "speedup"),
                    .counters = read_counters(entry),
                    .policy_bytes = whole_or_zero<std::uint64_t>(entry, "policy_bytes"),
                    .reproduce = text_or_empty(entry, "reproduce")};
  if (const auto gpu = present(entry, "gpu_us")) result.gpu_us = read_times(*gpu);
  // Version 0.1.0 wrote an interval however few the frames were.
  if (result.frames > 0 && result.frames < FEWEST_FOR_INTERVAL) {
    result.cpu_us.interval.reset();
    if (result.gpu_us) result.gpu_us->interval.reset();
  }
  if (const auto stale = present(entry, "stale_texels"))
    result.stale_texels = stale->integer<std::uint64_t>();
  return result;
}

}  // namespace

std::optional<JsonValue> present(const JsonValue& object, std::string_view name) {
  const std::optional<JsonValue> member = object.find(name);
  return member && member->is_null() ? std::nullopt : member;
}

std::string text_or_empty(const JsonValue& object, std::string_view name) {
  const std::optional<JsonValue> member = present(object, name);
  return member ? member->text() : "";
}

double read_amount(const JsonValue& value) {
  return value.number(0, 1e18);
}

std::optional<double> number_if_present(const JsonValue& object, std::string_view name) {
  const std::optional<JsonValue> member = present(object, name);
  return member ? std::optional(read_amount(*member)) : std::nullopt;
}

std::vector<std::string> read_texts(const JsonValue& array) {
  std::vector<std::string> texts;
  for (const JsonValue& item : array.items()) texts.push_back(item.text());
  return texts;
}

Environment read_environment(const JsonValue& result) {
  Environment environment{.version = text_or_empty(result, "version"),
                          .build_type = text_or_empty(result, "build_type"),
                          .cpu = text_or_empty(result, "cpu")};
  if (const auto device = present(result, "device")) {
    environment.device = text_or_empty(*device, "name");
    environment.driver = text_or_empty(*device, "driver");
  }
  if (const auto validation = present(result, "validation")) environment.validation = validation->boolean();
  return environment;
}

CaseId read_case_id(const JsonValue& entry) {
  return {entry.at("workload").text(), entry.at("cache").text(), entry.at("recorder").text()};
}

CounterMeans read_counters(const JsonValue& entry) {
  CounterMeans counters{};
  for (std::size_t index = 0; index < counters.size(); ++index) {
    counters.at(index) = number_if_present(entry, COUNTER_NAMES.at(index)).value_or(0);
  }
  return counters;
}

BenchResult read_bench(const JsonValue& result) {
  BenchResult bench{.environment = read_environment(result),
                    .floor_us = number_if_present(result, "floor_us").value_or(0),
                    .bare_loop_us = number_if_present(result, "bare_loop_us"),
                    .unplayed_frames = whole_or_zero<std::uint32_t>(result, "unplayed_frames")};
  if (const auto scene = present(result, "scene")) bench.scene = read_scene(*scene);
  if (const auto record_only = present(result, "record_only")) bench.record_only = record_only->boolean();
  for (const JsonValue& entry : result.at("results").items()) bench.cases.push_back(read_case(entry));
  if (const auto errors = present(result, "errors")) {
    for (const JsonValue& entry : errors->items())
      bench.errors.push_back(
          {read_case_id(entry), entry.at("message").text(), text_or_empty(entry, "reproduce")});
  }
  return bench;
}

}  // namespace shadowbench
