#include "report/files/result_keys.hpp"
#include "report/sections/soak_report.hpp"

namespace shadowbench {
namespace {

void soak_case_keys(Keys& keys, SoakCase& saved) {
  keys.value("file", saved.file);
  keys.value("frames", saved.frames);
  keys.value("steps", saved.steps);
  keys.value("objects", saved.objects);
}

void soak_failure_keys(Keys& keys, SoakFailure& failure) {
  keys.value("cache", failure.cache);
  keys.value("recorder", failure.recorder);
  keys.value("episode", failure.episode);
  keys.object("original", failure.original, soak_case_keys);
  keys.object("shrunk", failure.shrunk, soak_case_keys);
  keys.value("trials", failure.trials);
  keys.value("minimal", failure.minimal);
  keys.value("confirmed", failure.confirmed);
  failure_keys(keys, failure.detail);
}

void soak_entry_keys(Keys& keys, SoakEntry& entry) {
  keys.value("cache", entry.cache);
  keys.value("recorder", entry.recorder);
  keys.value("frames_reused", entry.frames_reused);
  keys.value("texels_redrawn", entry.texels_redrawn);
  keys.value("partial_redraws", entry.partial_redraws);
  keys.value("restores", entry.restores);
  keys.value("uncached_views", entry.uncached_views, OMITTED_IF_EMPTY);
  keys.value("policy_bytes", entry.policy_bytes);
  age_keys(keys, entry.ages);
  keys.value("tactic_frames", entry.tactics.frames);
  keys.value("tactic_changes", entry.tactics.changes);
}

void soak_sample_keys(Keys& keys, SoakSample& sample) {
  keys.value("frames", sample.frames);
  keys.value("seconds", sample.seconds, ROUNDED);
  keys.value("resident_bytes", sample.resident_bytes);
}

}  // namespace

void soak_keys(Keys& keys, SoakResult& soak) {
  keys.derived("passed", !soak.failure && soak.untested.empty());
  keys.derived("tested", soak.untested.empty());
  keys.value("untested", soak.untested);
  keys.value("scene", soak.scene, NULL_IF_EMPTY);
  keys.derived("changed_faces", soak.scene.empty() ? JsonOutput() : JsonOutput(soak.changed_faces));
  keys.object("engine", soak.engine, engine_soak_keys, OMITTED_IF_EMPTY);
  keys.value("seed", soak.seed);
  keys.value("size", soak.largest_face);
  keys.value("blind", soak.blind, NULL_IF_EMPTY);
  keys.value("frames", soak.frames);
  keys.value("episodes", soak.episodes);
  keys.value("seconds", soak.seconds, ROUNDED);
  keys.derived("frames_per_second", soak.frames_per_second(), ROUNDED);
  keys.value("texels", soak.texels);
  keys.object("failure", soak.failure, soak_failure_keys);
  keys.object("policies", soak.entries, soak_entry_keys, OMITTED_IF_EMPTY);
  keys.value("edits", soak.edits);
  keys.object("memory", soak.memory, soak_sample_keys);
}

std::string soak_json(const SoakResult& result, const Environment& environment) {
  return json_file_text(with_keys(with_keys({}, environment, environment_keys), result, soak_keys));
}

}  // namespace shadowbench
