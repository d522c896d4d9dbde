#include "check/check.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "check/audits/lateness.hpp"
#include "check/coverage.hpp"
#include "check/edit_kinds.hpp"
#include "check/frame_report.hpp"
#include "check/goldens/golden_check.hpp"
#include "check/pictures.hpp"
#include "check/play_limits.hpp"
#include "check/stirring.hpp"
#include "check/twin.hpp"
#include "check/view_check.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"
#include "scene/script.hpp"

namespace shadowbench {
namespace {

std::vector<Contender> checked_contenders(const CheckOptions& options) {
  std::vector<Contender> contenders;
  for (const PolicySource& policy : options.policies) {
    for (const RecorderKind recorder : options.recorders) {
      contenders.push_back({options.fault != nullptr ? options.fault->wrap(policy) : policy, recorder});
    }
  }
  return contenders;
}

/// Plays one scenario under every contender.
class ScenarioCheck {
 public:
  ScenarioCheck(Graphics& graphics, AtlasComparer& comparer, GoldenStores& stores,
                const std::shared_ptr<const Scenario>& scenario, const CheckOptions& options)
      : graphics_(graphics),
        comparer_(comparer),
        scenario_(*scenario),
        options_(options),
        resized_(options.skip_what_size_changes && scenario->script->resized),
        stirring_(options.stir && options.goldens != GoldenUse::approve
                      ? stirring_for(scenario, options.overrides.allow_outside_files)
                      : Stirring{scenario}),
        contenders_(checked_contenders(options)),
        twin_(graphics, comparer, stirring_.played, contenders_, Readback::every_frame),
        watcher_(*stirring_.played),
        view_(graphics, twin_, scenario_.name, options.warn, options.fault) {
    const std::vector<std::string> skipped = skipped_parts();
    for (const Contender& contender : contenders_) {
      entries_.push_back({.name = scenario_.name,
                          .file = scenario_.file.string(),
                          .cache = contender.policy.name,
                          .recorder = std::string(recorder_name(contender.recorder)),
                          .triangles = triangle_count(twin_.world().state()),
                          .skipped = skipped,
                          .ages = no_ages_yet()});
    }
    if (options.goldens == GoldenUse::approve ||
        (options.goldens == GoldenUse::compare && !scenario_.golden_frames.empty() && !resized_)) {
      goldens_.emplace(scenario_, options, stores, graphics.info());
    }
    if (options.warn)
      std::ranges::for_each(unapplied_expectations(scenario_, options.policies), options.warn);
    // What an earlier run left must not be shown, or approved, as this one's.
    std::error_code ignored;
    remove_all(failure_folder(options.out, scenario_.name), ignored);
  }

  [[nodiscard]] std::uint32_t frames() const { return twin_.frames(); }

  void play_frame() {
    if (played_++ == scenario_.frames && stirring_.scene) start_stirring();
    twin_.step();
    const Step* step = twin_.is_still() ? nullptr : step_on(*stirring_.played, frame());
    if (!twin_.is_still()) view_.step(step != nullptr ? step->expect : Expectation{});
    for (const LightMap& map : twin_.maps()) {
      if (std::ranges::count(lights_, map.light.name) == 0) lights_.push_back(map.light.name);
    }

    const std::vector<LightFaces> changed = visible_changes(twin_.previous_maps(), twin_.maps());
    const std::set<std::string_view> edits =
        twin_.is_still() ? std::set<std::string_view>() : watcher_.next(twin_.world().state());
    if (!edits.empty()) edits_by_frame_[frame()].assign(edits.begin(), edits.end());
    const bool has_goldens = std::ranges::binary_search(scenario_.golden_frames, frame());
    bool passed_twin = !view_.misled();
    for (std::size_t contender = 0; contender < entries_.size(); ++contender) {
      const Turn& turn = twin_.turn(contender);
      passed_twin = passed_twin && twin_.playing(contender) && turn.failing.empty();
      if (turn.error) fail_policy(contender, *turn.error);
      if (!twin_.playing(contender)) continue;

      FrameResult report = report_turn(turn, twin_.world());
      report.frame = frame();
      report.edit = step != nullptr ? step->summary : "";
      report.changed = changed;
      report.cookies = view_.layers();
      report.waste += needed_redraws(twin_.changes());
      if (!turn.failing.empty()) fail_if_first_stale(contender);
      if (!turn.broken_promise.empty()) fail_if_first_broken_promise(contender);
      if (has_goldens && turn.stale.empty() && !hold_view_to_twin(contender)) passed_twin = false;
      if (step != nullptr) hold_to_expectation(contender, step->expect, report);
      entries_[contender].uncached_views = std::max(entries_[contender].uncached_views, turn.uncached_views);
      if (frame() > 0) entries_[contender].waste += report.waste;
      if (!changed.empty()) {
        for (const std::string_view kind : edits) ++entries_[contender].edits[std::string(kind)];
      }
      add_frame(entries_[contender], std::move(report), turn.lateness);
    }
    if (goldens_ && has_goldens) hold_to_goldens(passed_twin);
  }

  std::vector<ScenarioResult> finish() {
    for (std::size_t contender = 0; contender < entries_.size(); ++contender) {
      if (const std::optional<std::string> error = twin_.close(contender)) fail_policy(contender, *error);
    }
    if (goldens_) goldens_->hand_over_proposal();
    complete_entries();
    for (std::size_t contender = 0; contender < entries_.size(); ++contender) {
      if (stirring_.scene && !finished_[contender].passed()) continue;
      if (stirring_.scene && !entries_[contender].passed()) save_failure(contender);
      finished_.push_back(std::move(entries_[contender]));
    }
    return std::move(finished_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::uint32_t frame() const { return twin_.frame(); }

  void add_frame(ScenarioResult& entry, FrameResult report, const Lateness& lateness) const {
    entry.ignores_budget = scenario_.budget.defers() && !report.spent;
    entry.frames.push_back(std::move(report));
    entry.still_frames += twin_.is_still() ? 1 : 0;
    if (entry.ages) entry.ages->add(lateness.late, lateness.age_sum, lateness.oldest);
  }

  [[nodiscard]] std::optional<AgeSummary> no_ages_yet() const {
    const std::uint32_t allowed = scenario_.budget.max_age;
    return allowed > 0 ? std::optional(AgeSummary{allowed}) : std::nullopt;
  }

  [[nodiscard]] std::vector<std::string> skipped_parts() const {
    std::vector<std::string> lines = cut_off_parts(scenario_);
    const bool has_goldens = !scenario_.golden_frames.empty();
    if (has_goldens && options_.goldens == GoldenUse::ignore)
      lines.emplace_back("goldens, under --no-goldens");
    if (resized_ && (has_goldens || !scenario_.steps.empty())) {
      lines.push_back(
          fmt::format("goldens, expect.changes and expect.redrawn, which were not made for --size {}",
                      options_.overrides.size.value_or(0)));
    }
    if (scenario_.rebudgeted &&
        std::ranges::any_of(scenario_.steps, [](const Step& step) { return !step.expect.redrawn.empty(); }))
      lines.emplace_back("expect.redrawn, which was not made for this budget");
    if (!stirring_.skipped.empty()) lines.push_back(stirring_.skipped);
    return lines;
  }

  void complete_entries() {
    const Clock::time_point start = std::exchange(start_, Clock::now());
    std::optional<std::string> cause;
    for (ScenarioResult& entry : entries_) {
      entry.lights = lights_;
      entry.seconds =
          std::chrono::duration<double>(start_ - start).count() / static_cast<double>(entries_.size());
      if (tested_anything(entry, std::max(entry.first_stirred_frame, 1U))) continue;
      if (!cause)
        cause =
            untested_cause(entry.stirred_from.empty() ? scenario_ : *stirring_.played, twin_.world().state());
      entry.untested = entry.frames.size() < frame() + 1 ? "the policy failed before a map changed" : *cause;
    }
  }

  /// The policies play on as they are, under new entries.
  void start_stirring() {
    complete_entries();
    finished_ = entries_;
    for (std::size_t contender = 0; contender < entries_.size(); ++contender) {
      ScenarioResult& entry = entries_[contender];
      if (!entry.passed()) twin_.retire(contender);
      entry.name = stirring_.played->name;
      entry.stirred_from = scenario_.name;
      entry.first_stirred_frame = scenario_.frames;
      entry.waste = {};
      entry.ages = no_ages_yet();
      entry.untested.clear();
      entry.skipped.clear();
      entry.edits.clear();
    }
  }

  void save_failure(std::size_t contender) {
    ScenarioResult& entry = entries_[contender];
    Failure& failure = entry.failures.front();
    const std::filesystem::path folder = picture_folder(entry);
    const std::filesystem::path file = folder / (safe_file_name(scenario_.name) + "-stirred.json");
    failure.scenario = file.string();
    failure.reproduce = check_command(file, entry) +
                        (options_.overrides.allow_outside_files ? " --allow-outside-files" : "") +
                        options_.flags;
    save_stirred_failure(graphics_, comparer_, stirring_.scene.value(), contenders_[contender], failure);
  }

  [[nodiscard]] std::string check_command(const std::filesystem::path& file,
                                          const ScenarioResult& entry) const {
    std::string command = options_.program + " check";
    if (!file.empty()) command += " " + path_word(file);
    command += fmt::format(" --cache {} --recorder {}", shell_word(entry.cache), entry.recorder);
    if (options_.fault != nullptr) command += fmt::format(" --blind {}", options_.fault->name);
    return command;
  }

  [[nodiscard]] std::string reproduce_command(const ScenarioResult& entry) const {
    // Naming the file would hold it to the goldens and expectations of its own size.
    const std::string command = resized_
                                    ? check_command({}, entry) + " --filter " + shell_word(scenario_.name)
                                    : check_command(scenario_.file, entry);
    return command + golden_words() + options_.scene_flags + options_.flags;
  }

  [[nodiscard]] std::string golden_words() const {
    return options_.golden_folder ? " --golden " + path_word(*options_.golden_folder) : "";
  }

  [[nodiscard]] std::filesystem::path picture_folder(const ScenarioResult& entry) const {
    return failure_folder(options_.out, scenario_.name) /
           fmt::format("{}-{}",
                       safe_file_name(std::filesystem::path(entry.cache).lexically_normal().string()),
                       entry.recorder);
  }

  /// `age` is how long ago the cause lies.
  Failure& fail(std::size_t contender, const char* kind, std::string_view cause, std::uint32_t age = 0) {
    std::string message =
        fmt::format("{}: frame {}, {}", printable(entries_[contender].name), frame(), cause);
    if (const Step* edit =
            last_edit_by(*stirring_.played, std::min(frame() - age, twin_.world().state().frame)))
      message += fmt::format(", after frame {}'s edit to {}", edit->frame, printable(edit->summary));
    const auto after = edits_by_frame_.upper_bound(frame() - age);
    // Member by member: GCC 12 destroys a nested aggregate twice when a later initializer throws.
    Failure& failure = entries_[contender].failures.emplace_back();
    failure.kind = kind;
    failure.frame = frame();
    failure.message = std::move(message);
    failure.reproduce = reproduce_command(entries_[contender]);
    if (after != edits_by_frame_.begin()) failure.edits = std::prev(after)->second;
    return failure;
  }

  void fail_policy(std::size_t contender, const std::string& error) {
    fail(contender, "policy", printable(fmt::format("{} failed: {}", entries_[contender].cache, error)));
  }

  /// A stale texel stays, so later frames are listed in the result but make no more failures.
  void fail_if_first_stale(std::size_t contender) {
    const ScenarioResult& entry = entries_[contender];
    if (std::ranges::count(entry.failures, "stale", &Failure::kind) > 0) return;
    const Turn& turn = twin_.turn(contender);
    const std::uint64_t texels = texel_count(turn.failing);
    const std::vector<LightFaces> faces = named_faces(turn.failing, twin_.world().state());
    Failure& failure = fail(contender, "stale",
                            fmt::format("{} is first stale in light {} ({} {})", printable(entry.cache),
                                        faces_text(faces), texels, texels == 1 ? "texel" : "texels"),
                            turn.lateness.wrong > 0 ? 0 : scenario_.budget.max_age);
    failure.staleness = diagnose(graphics_, comparer_, stirring_.played, contenders_[contender], frame());
    failure.message += staleness_text(failure.staleness, scenario_.budget.max_age);

    constexpr std::size_t MOST_PICTURED_LIGHTS = 64;
    const std::vector<LightMap> cached = read_light_maps(twin_.shadows(contender));
    const std::vector<LightMap> expected = read_light_maps(twin_.expected(contender));
    for (const LightFaces& stale : std::span(faces).first(std::min(faces.size(), MOST_PICTURED_LIGHTS))) {
      const auto index =
          std::ranges::find_if(cached, [&](const LightMap& map) { return map.light.name == stale.light; }) -
          cached.begin();
      const std::filesystem::path stem =
          picture_folder(entry) / fmt::format("{}-{}", frame(), safe_file_name(stale.light));
      failure.images.push_back(
          write_difference_pictures(stale_map_pictures(expected[index], cached[index]), stale.light, stem));
    }
    // Scripts find them right after the first light's.
    const std::vector<FailureImages> views = view_.write_pictures(contender, picture_folder(entry));
    failure.images.insert(failure.images.begin() + 1, views.begin(), views.end());
  }

  void fail_if_first_broken_promise(std::size_t contender) {
    const ScenarioResult& entry = entries_[contender];
    if (std::ranges::count(entry.failures, "promise", &Failure::kind) > 0) return;
    fail(contender, "promise",
         fmt::format("{} {}", printable(entry.cache), twin_.turn(contender).broken_promise));
  }

  /// With equal maps, views can differ only if the lit pass reads what no light owns.
  bool hold_view_to_twin(std::size_t contender) {
    const std::string difference = view_.difference(contender);
    if (difference.empty()) return true;
    const std::string cause = fmt::format("under {} {}", printable(entries_[contender].cache), difference);
    fail(contender, "stale", cause).images =
        view_.write_pictures(contender, picture_folder(entries_[contender]));
    return false;
  }

  void hold_to_expectation(std::size_t contender, Expectation expect, const FrameResult& report) {
    if (resized_) expect = {.cookies = expect.cookies};
    if (scenario_.rebudgeted) expect.redrawn.clear();
    ScenarioResult& entry = entries_[contender];
    entry.expectations_judged += expectations_of(expect, entry.cache);
    for (const std::string& broken :
         {broken_changes(expect, report), broken_redrawn(expect, entry.cache, report),
          view_.broken_cookies(expect)}) {
      if (!broken.empty()) fail(contender, "expectation", broken);
    }
  }

  /// Goldens are the twin's, so a mismatch fails every entry.
  void hold_to_goldens(bool passed_twin) {
    std::vector<GoldenPicture> pictures =
        map_pictures(twin_.maps(), twin_.world().state(), graphics_.info().sub_pixel_bits);
    if (std::optional<GoldenPicture> view = view_.golden_picture()) pictures.push_back(std::move(*view));
    for (ScenarioResult& entry : entries_) entry.goldens_judged += pictures.size();
    for (Failure& failure : goldens_->compare(frame(), pictures, passed_twin)) {
      if (passed_twin && goldens_->can_be_approved()) {
        failure.approve = fmt::format("{} approve --from {} {}{}", options_.program, path_word(options_.out),
                                      path_word(scenario_.file), golden_words());
      }
      for (ScenarioResult& entry : entries_) {
        failure.reproduce = reproduce_command(entry);
        entry.failures.push_back(failure);
      }
    }
  }

  Clock::time_point start_ = Clock::now();
  Graphics& graphics_;
  AtlasComparer& comparer_;
  const Scenario& scenario_;
  const CheckOptions& options_;
  bool resized_;
  Stirring stirring_;
  std::vector<Contender> contenders_;
  Twin twin_;
  EditWatcher watcher_;
  ViewCheck view_;
  std::optional<GoldenCheck> goldens_;
  std::uint32_t played_ = 0;
  /// By contender: the entries being played, and the scene's own once stirring has begun.
  std::vector<ScenarioResult> entries_;
  std::vector<ScenarioResult> finished_;
  std::vector<std::string> lights_;
  /// The kinds of edit of each frame that had any.
  std::map<std::uint32_t, std::vector<std::string>> edits_by_frame_;
};

}  // namespace

std::string path_word(const std::filesystem::path& path) {
  return shell_word(path.string().starts_with('-') ? ("." / path).string() : path.string());
}

CheckResult check_scenarios(Graphics& graphics, std::span<const std::shared_ptr<const Scenario>> scenarios,
                            const CheckOptions& options) {
  CheckResult result{.environment = current_environment(graphics),
                     .blind = std::string(options.fault != nullptr ? options.fault->name : "")};
  for (const std::shared_ptr<const Scenario>& scenario : scenarios)
    refuse_oversized_twin(graphics, *scenario, World(scenario).state(), checked_contenders(options));
  AtlasComparer comparer(graphics);
  GoldenStores stores;
  double played = 0;
  for (const std::shared_ptr<const Scenario>& scenario : scenarios) {
    ScenarioCheck check(graphics, comparer, stores, scenario, options);
    for (std::uint32_t frame = 0; frame < check.frames(); ++frame) {
      const double done =
          (played + static_cast<double>(frame) / check.frames()) / static_cast<double>(scenarios.size());
      if (options.progress) options.progress(done, scenario->name);
      check.play_frame();
    }
    std::vector<ScenarioResult> entries = check.finish();
    if (options.finished) options.finished(entries);
    std::ranges::move(entries, std::back_inserter(result.scenarios));
    ++played;
  }
  return result;
}

}  // namespace shadowbench
