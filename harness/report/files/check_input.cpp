#include <cstdlib>

#include "report/files/json_input.hpp"

namespace shadowbench {
namespace {

/// The items of an array that may be absent.
std::vector<JsonValue> items_of(const JsonValue& object, std::string_view name) {
  const std::optional<JsonValue> array = present(object, name);
  return array ? array->items() : std::vector<JsonValue>();
}

std::vector<LightFaces> read_light_faces(const JsonValue& frame, std::string_view name) {
  std::vector<LightFaces> lights;
  for (const JsonValue& light : frame.at(name).members()) lights.push_back({light.key(), read_texts(light)});
  return lights;
}

Waste read_waste(const JsonValue& owner) {
  const std::optional<JsonValue> waste = present(owner, "waste");
  if (!waste) return {};
  const auto count = [&waste](std::string_view name) { return whole_or_zero<std::uint64_t>(*waste, name); };
  return {count("faces_redrawn"), count("faces_changed"), count("texels_redrawn"), count("texels_changed"),
          count("texels_bounded")};
}

FrameResult read_frame(const JsonValue& entry) {
  FrameResult frame{.frame = entry.at("frame").integer<std::uint32_t>(),
                    .edit = text_or_empty(entry, "edit"),
                    .redrawn = read_light_faces(entry, "redrawn"),
                    .changed = read_light_faces(entry, "changed"),
                    .stale = read_light_faces(entry, "stale"),
                    .waste = read_waste(entry)};
  for (const JsonValue& cause : items_of(entry, "causes")) {
    frame.causes.push_back({cause.at("light").text(), read_texts(cause.at("faces")),
                            cause.at("reason").text(), text_or_empty(cause, "culprit"),
                            whole_or_zero<std::uint64_t>(cause, "texels")});
  }
  if (const auto cookies = present(entry, "cookies")) {
    for (const JsonValue& layer : cookies->members()) {
      frame.cookies.push_back({static_cast<std::uint32_t>(std::strtoul(layer.key().c_str(), nullptr, 10)),
                               layer.at("state").text(), layer.at("filled").boolean(),
                               text_or_empty(layer, "reason")});
    }
  }
  return frame;
}

Failure read_failure(const JsonValue& entry) {
  Failure failure{entry.at("kind").text(), whole_or_zero<std::uint32_t>(entry, "frame"),
                  entry.at("message").text(), text_or_empty(entry, "reproduce"),
                  text_or_empty(entry, "approve")};
  for (const JsonValue& images : items_of(entry, "images")) {
    failure.images.push_back({text_or_empty(images, "subject"), text_or_empty(images, "expected"),
                              text_or_empty(images, "actual"), text_or_empty(images, "difference")});
  }
  failure.scenario = text_or_empty(entry, "scenario");
  return failure;
}

/// Results of 0.1.0 lack all of it, and are taken as tested: they do not say what was judged.
void read_coverage(const JsonValue& entry, ScenarioResult& scenario) {
  if (const auto tested = present(entry, "tested"); tested && !tested->boolean()) {
    scenario.untested = text_or_empty(entry, "untested");
    if (scenario.tested()) scenario.untested = "the result does not say why";
  }
  if (const auto skipped = present(entry, "skipped")) scenario.skipped = read_texts(*skipped);
  if (const auto edits = present(entry, "edits")) {
    for (const JsonValue& kind : edits->members()) scenario.edits[kind.key()] = kind.integer<std::uint64_t>();
  }
  scenario.expectations_judged = whole_or_zero<std::uint64_t>(entry, "expectations_judged");
  scenario.goldens_judged = whole_or_zero<std::uint64_t>(entry, "goldens_judged");
  scenario.first_stirred_frame = whole_or_zero<std::uint32_t>(entry, "first_stirred_frame");
  scenario.stirred_from = text_or_empty(entry, "stirred_from");
}

ScenarioResult read_scenario_result(const JsonValue& entry) {
  ScenarioResult scenario{.name = entry.at("name").text(),
                          .file = text_or_empty(entry, "file"),
                          .cache = entry.at("cache").text(),
                          .recorder = text_or_empty(entry, "recorder"),
                          .triangles = whole_or_zero<std::uint64_t>(entry, "triangles"),
                          .waste = read_waste(entry),
                          .seconds = number_if_present(entry, "seconds").value_or(0)};
  read_coverage(entry, scenario);
  if (const auto lights = present(entry, "lights")) scenario.lights = read_texts(*lights);
  for (const JsonValue& frame : entry.at("frames").items()) scenario.frames.push_back(read_frame(frame));
  for (const JsonValue& failure : items_of(entry, "failures"))
    scenario.failures.push_back(read_failure(failure));
  if (!entry.at("passed").boolean() && scenario.passed()) {
    scenario.failures.push_back({.kind = "failed", .message = "the result says that it failed, and not why"});
  }
  return scenario;
}

}  // namespace

CheckResult read_check(const JsonValue& result) {
  CheckResult check{.environment = read_environment(result), .blind = text_or_empty(result, "blind")};
  if (const auto shard = present(result, "shard")) {
    const auto count = shard->at("count").integer<std::uint32_t>(1);
    check.shard = {shard->at("index").integer<std::uint32_t>(1, count), count};
  }
  for (const JsonValue& entry : result.at("scenarios").items())
    check.scenarios.push_back(read_scenario_result(entry));
  return check;
}

}  // namespace shadowbench
