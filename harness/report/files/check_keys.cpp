#include "report/files/result_keys.hpp"
#include "report/sections/check_report.hpp"

namespace shadowbench {
namespace {

void waste_keys(Keys& keys, Waste& waste) {
  keys.value("faces_redrawn", waste.faces_redrawn);
  keys.value("faces_changed", waste.faces_changed);
  keys.value("texels_redrawn", waste.texels_redrawn);
  keys.value("texels_changed", waste.texels_changed);
  keys.value("texels_bounded", waste.texels_bounded);
}

void cause_keys(Keys& keys, RedrawCause& cause) {
  keys.value("light", cause.light, REQUIRED);
  keys.value("faces", cause.faces, REQUIRED);
  keys.value("reason", cause.reason, REQUIRED);
  keys.value("culprit", cause.culprit);
  keys.value("object", cause.object, OMITTED_IF_EMPTY);
  keys.value("texels", cause.texels);
}

void cookie_keys(Keys& keys, CookieLayerResult& layer) {
  keys.value("state", layer.state, REQUIRED);
  keys.value("filled", layer.filled, REQUIRED);
  keys.value("reason", layer.reason);
}

void spending_keys(Keys& keys, Spending& spent) {
  keys.value("faces", spent.faces);
  keys.value("draws", spent.draws);
  keys.value("waiting", spent.waiting);
  keys.value("overran", spent.overran);
}

void tile_event_keys(Keys& keys, TileEvent& event) {
  keys.value("light", event.light, REQUIRED);
  keys.value("event", event.event, REQUIRED);
  keys.value("size", event.size);
}

void frame_keys(Keys& keys, FrameResult& frame) {
  keys.value("frame", frame.frame, REQUIRED);
  keys.value("edit", frame.edit);
  keys.labelled("redrawn", frame.redrawn, &LightFaces::light, &LightFaces::faces, nullptr, REQUIRED);
  keys.labelled("changed", frame.changed, &LightFaces::light, &LightFaces::faces, nullptr, REQUIRED);
  keys.labelled("stale", frame.stale, &LightFaces::light, &LightFaces::faces, nullptr, REQUIRED);
  keys.labelled("cookies", frame.cookies, &CookieLayerResult::layer, std::identity(), cookie_keys);
  keys.labelled("late", frame.late, &LightFaces::light, &LightFaces::faces, nullptr, OMITTED_IF_EMPTY);
  keys.value("age", frame.age, OMITTED_IF_EMPTY);
  keys.object("spent", frame.spent, spending_keys, OMITTED_IF_EMPTY);
  keys.object("tiles", frame.tiles, tile_event_keys, OMITTED_IF_EMPTY);
  keys.object("causes", frame.causes, cause_keys);
  keys.object("waste", frame.waste, waste_keys);
}

void image_keys(Keys& keys, FailureImages& images) {
  keys.value("subject", images.subject);
  keys.value("expected", images.expected);
  keys.value("actual", images.actual);
  keys.value("difference", images.difference);
}

void scenario_keys(Keys& keys, ScenarioResult& entry) {
  bool passed = entry.passed();
  bool tested = entry.tested();  // Results of 0.1.0 do not say, and are taken as tested.
  keys.value("name", entry.name, REQUIRED);
  keys.value("file", entry.file);
  keys.value("cache", entry.cache, REQUIRED);
  keys.value("recorder", entry.recorder);
  keys.value("passed", passed, REQUIRED);
  keys.value("tested", tested);
  keys.value("untested", entry.untested);
  keys.value("skipped", entry.skipped);
  keys.value("uncached_views", entry.uncached_views, OMITTED_IF_EMPTY);
  keys.value("stirred_from", entry.stirred_from, NULL_IF_EMPTY);
  keys.value("first_stirred_frame", entry.first_stirred_frame, NULL_IF_EMPTY);
  keys.value("edits", entry.edits);
  keys.value("expectations_judged", entry.expectations_judged);
  keys.value("goldens_judged", entry.goldens_judged);
  keys.value("triangles", entry.triangles);
  keys.value("seconds", entry.seconds, ROUNDED);
  keys.value("lights", entry.lights);
  keys.object("waste", entry.waste, waste_keys);
  age_keys(keys, entry.ages);
  keys.value("still_frames", entry.still_frames, OMITTED_IF_EMPTY);
  keys.value("ignores_budget", entry.ignores_budget, OMITTED_IF_EMPTY);
  keys.object("engine", entry.engine, engine_entry_keys, OMITTED_IF_EMPTY);
  keys.object("failures", entry.failures, failure_keys);
  keys.object("frames", entry.frames, frame_keys, REQUIRED);
  if (tested != entry.tested()) entry.untested = tested ? "" : "the result does not say why";
  if (!passed && entry.passed())
    entry.failures.push_back({.kind = "failed", .message = "the result says that it failed, and not why"});
}

void shard_keys(Keys& keys, Shard& shard) {
  if (const auto& json = keys.source())
    static_cast<void>(json->at("index").integer(1U, json->at("count").integer(1U)));
  keys.value("index", shard.index);
  keys.value("count", shard.count);
}

void fault_keys(Keys& keys, FaultDescription& fault) {
  keys.value("name", fault.name, REQUIRED);
  keys.value("description", fault.description);
  keys.value("cache", fault.policy);
  keys.value("can_stale", fault.can_stale);
  keys.value("breaks_promise", fault.breaks_promise, OMITTED_IF_EMPTY);
}

void catch_keys(Keys& keys, FaultCatch& caught) {
  keys.value("scenario", caught.scenario);
  keys.value("frame", caught.frame);
  std::string by = caught.by_stale_texel ? "stale"
                   : caught.by_golden    ? "golden"
                   : caught.by_promise   ? "promise"
                                         : "expectation";
  keys.value("by", by);
  caught.by_stale_texel = by == "stale";
  caught.by_golden = by == "golden";
  caught.by_promise = by == "promise";
  keys.value("detail", caught.detail);
}

void fault_result_keys(Keys& keys, FaultResult& entry) {
  fault_keys(keys, entry.fault);
  keys.object("caught", entry.caught, catch_keys);
}

}  // namespace

void age_keys(Keys& keys, std::optional<AgeSummary>& ages) {
  AgeSummary* summary = keys.group(ages, "max_age");
  if (summary == nullptr) return;
  keys.value("max_age", summary->allowed);
  keys.value("worst_age", summary->worst);
  keys.value("mean_age", summary->mean, ROUNDED);
  keys.value("late_texels", summary->late_texels);
}

void failure_keys(Keys& keys, Failure& failure) {
  keys.value("kind", failure.kind, REQUIRED);
  keys.value("frame", failure.frame);
  keys.value("message", failure.message, REQUIRED);
  keys.value("reproduce", failure.reproduce);
  keys.value("approve", failure.approve);
  keys.object("images", failure.images, image_keys);
  keys.value("scenario", failure.scenario);
  keys.value("edits", failure.edits, OMITTED_IF_EMPTY);
  keys.value("verdict", failure.staleness.verdict, OMITTED_IF_EMPTY);
  keys.value("late_by", failure.staleness.late_by, OMITTED_IF_EMPTY);
  keys.value("enough_age", failure.staleness.enough_age, OMITTED_IF_EMPTY);
}

void check_keys(Keys& keys, CheckResult& check) {
  environment_keys(keys, check.environment);
  keys.derived("passed", check.passed() && check.tested());
  keys.derived("tested", check.tested());
  keys.value("blind", check.blind, NULL_IF_EMPTY);
  keys.object("engine", check.engine, engine_info_keys, OMITTED_IF_EMPTY);
  keys.object("shard", check.shard, shard_keys);
  keys.object("scenarios", check.scenarios, scenario_keys, REQUIRED);
}

void selftest_keys(Keys& keys, SelftestResult& selftest) {
  keys.object("device", selftest.environment, device_keys);
  keys.derived("passed", selftest.passed());
  keys.value("unsound", selftest.unsound);
  keys.object("faults", selftest.faults, fault_result_keys, REQUIRED);
}

std::string check_json(const CheckResult& result) {
  return json_of(result, check_keys);
}

std::string selftest_json(const SelftestResult& result) {
  return json_of(result, selftest_keys);
}

std::string fault_list_json(std::span<const FaultDescription> faults) {
  return json_of(std::vector(faults.begin(), faults.end()),
                 [](Keys& keys, auto& listed) { keys.object("faults", listed, fault_keys); });
}

std::string approval_json(std::span<const Approval> approvals, std::span<const std::filesystem::path> orphans,
                          bool passed) {
  JsonOutput object = {{"schema", RESULT_SCHEMA}, {"passed", passed}};
  for (const char* key : {"added", "replaced", "dropped", "refused", "orphaned"})
    object[key] = JsonOutput::array();
  const auto list = [&object](const char* key, std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files) object[key].push_back(file.string());
  };
  for (const Approval& approval : approvals) {
    list("added", approval.added);
    list("replaced", approval.replaced);
    list("dropped", approval.dropped);
    list("refused", approval.refused);
  }
  list("orphaned", orphans);
  return json_file_text(object);
}

std::string diff_json(const DiffResult& result) {
  return json_file_text({{"schema", RESULT_SCHEMA},
                         {"passed", result.mismatch.empty() && result.untested.empty()},
                         {"tested", result.untested.empty()},
                         {"untested", result.untested},
                         {"message", result.mismatch},
                         {"wrong", result.wrong},
                         {"forgiven", result.forgiven},
                         {"largest", result.largest},
                         {"images", with_keys({}, result.images, image_keys)}});
}

}  // namespace shadowbench
