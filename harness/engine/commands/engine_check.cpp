#include "engine/commands/engine_check.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "check/audits/lateness.hpp"
#include "check/coverage.hpp"
#include "check/goldens/proposal.hpp"
#include "check/play_limits.hpp"
#include "check/stirring.hpp"
#include "engine/playing/fault_pictures.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"

namespace shadowbench {
namespace {

/// Leaves out of the stirring what the adapter lacks.
Stirring stirring_in(const EngineInfo& engine, const std::shared_ptr<const Scenario>& scenario,
                     const CheckOptions& options) {
  if (!options.stir) return {scenario};
  Stirring stirring = stirring_for(scenario, options.overrides.allow_outside_files);
  if (!stirring.scene) return stirring;
  keep_to_declared_fields(*stirring.scene, engine);
  try {
    stirring.played = stirring.scene->load();
  } catch (const InputError& error) {
    return {scenario, std::nullopt, printable(fmt::format("not stirred: {}", error.what()))};
  }
  const std::vector<std::string> lacks = unmet_needs(scenario_needs(stirring.played), engine);
  if (lacks.empty()) return stirring;
  return {scenario, std::nullopt,
          fmt::format("not stirred, as the adapter lacks {}", fmt::join(lacks, ", "))};
}

class EngineScenarioCheck {
 public:
  EngineScenarioCheck(Engine& engine, const std::shared_ptr<const Scenario>& scenario,
                      const EngineCheckOptions& options)
      : engine_(engine), scenario_(scenario), options_(options), stirring_{scenario} {}

  [[nodiscard]] ScenarioResult unplayed_entry(std::string why = "") const {
    return {.name = scenario_->name,
            .file = scenario_->file.string(),
            .cache = engine_.name(),
            .untested = std::move(why),
            .engine = EngineEntry()};
  }

  std::vector<ScenarioResult> run() {
    // What an earlier run left must not be shown as this one's.
    std::error_code ignored;
    remove_all(failure_folder(options_.check.out, scenario_->name), ignored);
    if (std::vector<std::string> lacks = unmet_needs(scenario_needs(scenario_), engine_.info());
        !lacks.empty()) {
      ScenarioResult entry = unplayed_entry(fmt::format("the adapter lacks {}", fmt::join(lacks, ", ")));
      entry.engine->lacks = std::move(lacks);
      return {entry};
    }
    const Stopwatch clock;
    stirring_ = stirring_in(engine_.info(), scenario_, options_.check);
    play_ = engine_.play(stirring_.played, {});

    std::vector<ScenarioResult> entries = {unplayed_entry()};
    entries.front().skipped = cut_off_parts(*scenario_);
    if (!stirring_.skipped.empty()) entries.front().skipped.push_back(stirring_.skipped);
    judge(entries.front(), stirring_.scene ? scenario_->frames : UINT32_MAX);
    if (stirring_.scene && entries.front().passed()) {
      ScenarioResult& entry = entries.emplace_back(unplayed_entry());
      entry.name = stirring_.played->name;
      entry.stirred_from = scenario_->name;
      entry.first_stirred_frame = scenario_->frames;
      judge(entry, UINT32_MAX);
      if (!entry.passed()) save_stirred(entry.failures.front());
    }
    entries.back().seconds = clock.seconds();
    return entries;
  }

 private:
  /// From the entry's first stirred frame up to `end`.
  void judge(ScenarioResult& entry, std::uint32_t end) {
    const Survey& survey = play_.survey;
    if (scenario_->budget.max_age > 0) entry.ages = AgeSummary{.allowed = scenario_->budget.max_age};
    entry.triangles = survey.triangles;
    for (const auto& [id, name] : survey.lights) entry.lights.push_back(name);
    const std::size_t frames =
        play_.frames.empty() && !play_.error ? survey.frames.size() : play_.frames.size();
    for (std::uint32_t frame = 0; frame < std::min<std::size_t>(frames, end); ++frame) {
      const EngineFrame found = frame < play_.frames.size() ? play_.frames[frame] : EngineFrame();
      entry.frames.push_back(frame < survey.frames.size() ? survey.frames[frame]
                                                          : FrameResult{.frame = frame});
      entry.frames.back().stale = found.stale;
      if (!found.fault) entry.frames.back().late = found.stale;
      entry.frames.back().age = found.ages.worst;
      entry.still_frames += frame < survey.frames.size() ? 0 : 1;
      if (frame >= entry.first_stirred_frame) judge_frame(entry, frame, found);
    }
    if (play_.error && frames < end) {
      entry.failures.push_back(failure_on(entry, "policy", static_cast<std::uint32_t>(frames), ""));
      entry.failures.back().message += *play_.error;
    }
    const EngineEntry& found = *entry.engine;
    if (found.steps > found.untested_frames.size() ||
        play_.faulty_frame(entry.first_stirred_frame).value_or(end) < end)
      return;
    entry.untested = !entry.passed()   ? "the engine failed before a shadow changed"
                     : found.steps > 0 ? "the harness's own maps changed, and no shadow in the engine did"
                     : survey.untested.empty() ? "no map changed on its own frames"
                                               : survey.untested.substr(0, survey.untested.find(';'));
  }

  void judge_frame(ScenarioResult& entry, std::uint32_t frame, const EngineFrame& found) {
    EngineEntry& tally = *entry.engine;
    if (entry.ages) *entry.ages += found.ages;
    const bool is_untested = play_.is_step(frame) && !found.shown;
    if (is_untested) tally.untested_frames.push_back(frame);
    if (play_.is_step(frame)) ++tally.steps;
    if (play_.is_step(frame) && found.shown) {
      for (const std::string_view kind : play_.survey.edit_kinds[frame]) ++entry.edits[std::string(kind)];
    }
    const ExpectedFailure* expected = expected_failure(options_.known, entry.name, frame);
    if (!found.fault) {
      if (expected != nullptr && !is_untested && !play_.frames.empty()) tally.now_passing.push_back(frame);
      return;
    }
    Failure failure = failure_on(entry, "stale", frame, printable(engine_.name()) + " " + found.fault->cause);
    const bool is_late =
        !found.fault->survives_invalidation && found.fault->staleness.verdict != Staleness::WRONG;
    name_last_edit(failure, frame - std::min(frame, is_late ? scenario_->budget.max_age : 0));
    failure.staleness = found.fault->staleness;
    failure.message += staleness_text(failure.staleness, scenario_->budget.max_age);
    if (expected != nullptr) {
      tally.known_failures.push_back({frame, failure.message, expected->reason});
      return;
    }
    if (entry.passed()) {
      failure.images = write_fault_pictures(engine_, stirring_.played, *found.fault, frame, picture_folder());
    }
    entry.failures.push_back(std::move(failure));
  }

  [[nodiscard]] std::filesystem::path picture_folder() const {
    return failure_folder(options_.check.out, scenario_->name) / "engine";
  }

  [[nodiscard]] std::string check_command(const std::filesystem::path& file) const {
    return fmt::format("{} check{}{}", options_.check.program, file.empty() ? "" : " " + path_word(file),
                       options_.check.flags);
  }

  [[nodiscard]] Failure failure_on(const ScenarioResult& entry, const char* kind, std::uint32_t frame,
                                   const std::string& cause) const {
    Failure failure{.kind = kind, .frame = frame};
    failure.message = fmt::format("{}: frame {}, {}", printable(entry.name), frame, cause);
    failure.reproduce = check_command(scenario_->file) + options_.check.scene_flags;
    return failure;
  }

  void name_last_edit(Failure& failure, std::uint32_t until) const {
    const Survey& survey = play_.survey;
    const FrameResult* edited = nullptr;
    for (std::size_t frame = 0; frame <= until && frame < survey.frames.size(); ++frame) {
      if (!survey.frames[frame].edit.empty()) edited = &survey.frames[frame];
      if (const auto& kinds = survey.edit_kinds[frame]; !kinds.empty())
        failure.edits.assign(kinds.begin(), kinds.end());
    }
    if (edited != nullptr)
      failure.message += fmt::format(", after frame {}'s edit to {}", edited->frame, printable(edited->edit));
  }

  /// Only a fault from the last step on counts, so that it cannot shrink to an earlier, known one.
  void save_stirred(Failure& failure) {
    constexpr double SECONDS_TO_SHRINK = 30;
    failure.scenario = picture_folder() / (safe_file_name(scenario_->name) + "-stirred.json");
    failure.reproduce = check_command(failure.scenario) +
                        (options_.check.overrides.allow_outside_files ? " --allow-outside-files" : "");
    StirredScene& scene = *stirring_.scene;
    scene.end_after(std::min(failure.frame, scene.frames - 1));
    scene.save(failure.scenario);
    if (failure.kind != "stale") return;
    const Stopwatch clock;
    const auto fails = [this](const std::shared_ptr<const Scenario>& smaller) {
      const std::uint32_t last = smaller->frames - 1;
      return engine_.play(smaller, {}).faulty_frame(last) ? std::optional(last) : std::nullopt;
    };
    shrink(scene, fails, [&clock] { return clock.seconds() < SECONDS_TO_SHRINK; });
    scene.save(failure.scenario);
  }

  Engine& engine_;
  std::shared_ptr<const Scenario> scenario_;
  const EngineCheckOptions& options_;
  Stirring stirring_;
  EnginePlay play_;
};

}  // namespace

CheckResult check_in_engine(Engine& engine, std::span<const std::shared_ptr<const Scenario>> scenarios,
                            const EngineCheckOptions& options) {
  // An engine that hangs on every scenario would otherwise take hours.
  constexpr std::uint32_t MOST_ERRORS_IN_A_ROW = 3;
  CheckResult result{.environment = current_environment(engine.graphics()), .engine = engine.info()};
  for (const std::shared_ptr<const Scenario>& scenario : scenarios)
    refuse_oversized_twin(engine.graphics(), *scenario, World(scenario).state(), {});
  std::uint32_t errors = 0;
  double played = 0;
  for (const std::shared_ptr<const Scenario>& scenario : scenarios) {
    if (options.check.progress)
      options.check.progress(played++ / static_cast<double>(scenarios.size()), scenario->name);
    EngineScenarioCheck check(engine, scenario, options);
    std::vector<ScenarioResult> entries = errors < MOST_ERRORS_IN_A_ROW
                                              ? check.run()
                                              : std::vector{check.unplayed_entry(fmt::format(
                                                    "the engine failed on {} scenarios in a row", errors))};
    if (std::ranges::count(entries.back().failures, "policy", &Failure::kind) > 0) {
      ++errors;
    } else if (entries.back().tested()) {
      errors = 0;
    }
    if (options.check.finished) options.check.finished(entries);
    std::ranges::move(entries, std::back_inserter(result.scenarios));
  }
  return result;
}

}  // namespace shadowbench
