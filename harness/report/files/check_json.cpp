#include <cmath>

#include "report/check_report.hpp"
#include "report/files/json_output.hpp"
#include "report/files/result_schema.hpp"

namespace shadowbench {
namespace {

JsonOutput array_of(const auto& items, auto convert) {
  JsonOutput array = JsonOutput::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

JsonOutput light_faces_object(const std::vector<LightFaces>& lights) {
  JsonOutput object = JsonOutput::object();
  for (const LightFaces& light : lights) object[light.light] = light.faces;
  return object;
}

JsonOutput waste_object(const Waste& waste) {
  return {{"faces_redrawn", waste.faces_redrawn},
          {"faces_changed", waste.faces_changed},
          {"texels_redrawn", waste.texels_redrawn},
          {"texels_changed", waste.texels_changed},
          {"texels_bounded", waste.texels_bounded}};
}

JsonOutput cause_object(const RedrawCause& cause) {
  return {{"light", cause.light},
          {"faces", cause.faces},
          {"reason", cause.reason},
          {"culprit", cause.culprit},
          {"texels", cause.texels}};
}

JsonOutput frame_object(const FrameResult& frame) {
  JsonOutput cookies = JsonOutput::object();
  for (const CookieLayerResult& layer : frame.cookies) {
    cookies[std::to_string(layer.layer)] = {
        {"state", layer.state}, {"filled", layer.filled}, {"reason", layer.reason}};
  }
  return {{"frame", frame.frame},
          {"edit", frame.edit},
          {"redrawn", light_faces_object(frame.redrawn)},
          {"changed", light_faces_object(frame.changed)},
          {"stale", light_faces_object(frame.stale)},
          {"cookies", cookies},
          {"causes", array_of(frame.causes, cause_object)},
          {"waste", waste_object(frame.waste)}};
}

JsonOutput failure_images_object(const FailureImages& images) {
  return {{"subject", images.subject},
          {"expected", images.expected},
          {"actual", images.actual},
          {"difference", images.difference}};
}

JsonOutput checked_scenario_object(const ScenarioResult& entry) {
  return {{"name", entry.name},
          {"file", entry.file},
          {"cache", entry.cache},
          {"recorder", entry.recorder},
          {"passed", entry.passed()},
          {"tested", entry.tested()},
          {"untested", entry.untested},
          {"skipped", entry.skipped},
          {"stirred_from", entry.stirred_from.empty() ? JsonOutput() : JsonOutput(entry.stirred_from)},
          {"first_stirred_frame",
           entry.stirred_from.empty() ? JsonOutput() : JsonOutput(entry.first_stirred_frame)},
          {"edits", entry.edits},
          {"expectations_judged", entry.expectations_judged},
          {"goldens_judged", entry.goldens_judged},
          {"triangles", entry.triangles},
          {"seconds", std::round(entry.seconds * 1000) / 1000},
          {"lights", entry.lights},
          {"waste", waste_object(entry.waste)},
          {"failures", array_of(entry.failures, failure_object)},
          {"frames", array_of(entry.frames, frame_object)}};
}

JsonOutput fault_object(const FaultDescription& fault) {
  return {{"name", fault.name},
          {"description", fault.description},
          {"cache", fault.policy},
          {"can_stale", fault.can_stale}};
}

JsonOutput hunted_fault_object(const FaultResult& entry) {
  JsonOutput object = fault_object(entry.fault);
  JsonOutput& caught = object["caught"];
  if (entry.caught) {
    caught = {{"scenario", entry.caught->scenario},
              {"frame", entry.caught->frame},
              {"by", entry.caught->by_stale_texel ? "stale"
                     : entry.caught->by_golden    ? "golden"
                                                  : "expectation"},
              {"detail", entry.caught->detail}};
  }
  return object;
}

}  // namespace

JsonOutput failure_object(const Failure& failure) {
  return {{"kind", failure.kind},        {"frame", failure.frame},
          {"message", failure.message},  {"reproduce", failure.reproduce},
          {"approve", failure.approve},  {"images", array_of(failure.images, failure_images_object)},
          {"scenario", failure.scenario}};
}

std::string check_json(const CheckResult& result) {
  JsonOutput object = result_heading(result.environment);
  object["passed"] = result.passed() && result.tested();
  object["tested"] = result.tested();
  object["blind"] = result.blind.empty() ? JsonOutput() : JsonOutput(result.blind);
  object["shard"] = result.shard ? JsonOutput{{"index", result.shard->index}, {"count", result.shard->count}}
                                 : JsonOutput();
  object["scenarios"] = array_of(result.scenarios, checked_scenario_object);
  return json_file_text(object);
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

std::string fault_list_json(std::span<const FaultDescription> faults) {
  return json_file_text({{"schema", RESULT_SCHEMA}, {"faults", array_of(faults, fault_object)}});
}

std::string selftest_json(const SelftestResult& result) {
  return json_file_text(
      {{"schema", RESULT_SCHEMA},
       {"device", {{"name", result.environment.device}, {"driver", result.environment.driver}}},
       {"passed", result.passed()},
       {"unsound", result.unsound},
       {"faults", array_of(result.faults, hunted_fault_object)}});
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
                         {"images", failure_images_object(result.images)}});
}

}  // namespace shadowbench
