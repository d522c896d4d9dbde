#include "engine/commands/known_failures.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/exchange/engine_scene.hpp"
#include "io/json_reader.hpp"

namespace shadowbench {
namespace {

constexpr std::uint32_t KNOWN_FAILURES_VERSION = 1;

void add_expected_failure(ExpectedFailures& known, const std::string& scenario, std::uint32_t frame,
                          const std::string& reason) {
  const auto same = std::ranges::find_if(known, [&](const ExpectedFailure& entry) {
    return entry.scenario == scenario && entry.reason == reason;
  });
  (same != known.end() ? *same : known.emplace_back(ExpectedFailure{scenario, {}, reason}))
      .frames.push_back(frame);
}

}  // namespace

ExpectedFailures read_known_failures(const std::filesystem::path& file) {
  const JsonDocument document = JsonDocument::read(file);
  const JsonValue root = document.root();
  root.format_version("version", KNOWN_FAILURES_VERSION);
  root.allow_keys({"version", "engine", "known_failures"});
  ExpectedFailures known;
  for (const JsonValue& item : root.at("known_failures").items()) {
    item.allow_keys({"scenario", "frames", "reason"});
    ExpectedFailure entry{.scenario = item.at("scenario").text()};
    for (const JsonValue& frame : item.at("frames").items())
      entry.frames.push_back(frame.integer<std::uint32_t>());
    if (entry.frames.empty()) item.at("frames").fail("lists no frame");
    if (const auto reason = item.find("reason")) entry.reason = reason->text();
    known.push_back(std::move(entry));
  }
  return known;
}

const ExpectedFailure* expected_failure(const ExpectedFailures& known, const std::string& scenario,
                                        std::uint32_t frame) {
  const auto found = std::ranges::find_if(known, [&](const ExpectedFailure& entry) {
    return entry.scenario == scenario && std::ranges::count(entry.frames, frame) > 0;
  });
  return found != known.end() ? &*found : nullptr;
}

std::string known_failures_text(const CheckResult& result, ExpectedFailures known) {
  for (const ScenarioResult& entry : result.scenarios) {
    for (ExpectedFailure& expected : known) {
      if (expected.scenario != entry.name) continue;
      std::erase_if(expected.frames, [&](std::uint32_t frame) {
        return std::ranges::count(entry.engine->now_passing, frame) > 0;
      });
    }
    for (const Failure& failure : entry.failures) {
      if (failure.kind != "stale") continue;
      const std::string& edit = entry.frames.at(failure.frame).edit;
      add_expected_failure(known, entry.name, failure.frame,
                           edit.empty() ? "stale" : "stale after an edit to " + edit);
    }
  }
  std::ranges::stable_sort(known, {}, &ExpectedFailure::scenario);
  std::vector<std::string> lines;
  for (const ExpectedFailure& entry : known) {
    if (entry.frames.empty()) continue;
    lines.push_back(fmt::format(R"({}    {{"scenario": {}, "frames": [{}], "reason": {}}})", '\n',
                                json_string(entry.scenario), fmt::join(entry.frames, ", "),
                                json_string(entry.reason)));
  }
  return fmt::format("{{\n  \"version\": {},\n  \"engine\": {},\n  \"known_failures\": [{}\n  ]\n}}\n",
                     KNOWN_FAILURES_VERSION, json_string(result.engine->title()), fmt::join(lines, ","));
}

}  // namespace shadowbench
