#include "soak/soak.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "check/coverage.hpp"
#include "check/edit_kinds.hpp"
#include "check/play_limits.hpp"
#include "check/twin.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "scene/load.hpp"
#include "soak/memory_log.hpp"
#include "soak/played_episode.hpp"
#include "soak/tactic_counter.hpp"
#include "stir/stirrer.hpp"

namespace shadowbench {
namespace soak {
namespace {

std::uint64_t wanted_texels(const FrameViews& views) {
  std::uint64_t texels = 0;
  for (const PlacedFace& face : views.faces()) texels += face.wanted ? face.tile.whole().area() : 0;
  return texels;
}

void tally(const shadow_cache::Plan& plan, const shadow_cache::FrameInputs& frame, SoakEntry& entry) {
  using shadow_cache::Operation;
  entry.frames_reused += plan.redraws.empty() ? 1 : 0;
  for (const shadow_cache::Redraw& redraw : plan.redraws) {
    if (redraw.operation == Operation::redraw_static) continue;
    entry.texels_redrawn += redraw.rect.area();
    entry.partial_redraws += redraw.rect != view_of(frame, redraw.light, redraw.face).window ? 1 : 0;
    entry.restores += redraw.operation == Operation::restore ? 1 : 0;
  }
}

/// The first turn that failed.
struct FailedTurn {
  std::size_t contender = 0;
  Failure failure;
};

class Soak {
 public:
  Soak(Graphics& graphics, const SoakOptions& options)
      : graphics_(graphics),
        options_(options),
        comparer_(graphics),
        result_{.seed = options.seed, .largest_face = options.shape.largest_face} {
    if (options.check.fault != nullptr) result_.blind = options.check.fault->name;
    for (const PolicySource& policy : options.check.policies) {
      for (const RecorderKind recorder : options.check.recorders) add_contender(policy, recorder);
    }
    if (options.scene) {
      prepare_to_stir();
    } else {
      for (const std::string_view kind : playable_kinds(options.shape)) result_.edits[std::string(kind)] = 0;
    }
  }

  SoakResult run() {
    if (!result_.untested.empty()) return std::move(result_);
    std::unique_ptr<PlayedEpisode> episode;
    std::optional<FailedTurn> failed;
    while (!failed && (result_.frames == 0 || share_done() < 1)) {
      episode = next_episode();
      try {
        failed = play(episode->load());
      } catch (const DeviceError& error) {
        throw DeviceError(with_saved_episode(error, *episode));
      } catch (const PolicyError& error) {
        // From asking a plug-in for its memory, which `check` never does.
        throw PolicyError(with_saved_episode(error, *episode));
      }
    }
    result_.seconds = clock_.seconds();
    result_.memory = memory_.finish(result_.frames, result_.seconds);
    if (failed) result_.failure = investigate(*episode, *failed);
    if (result_.changed_faces == 0) result_.untested = "it ended before any map had changed";
    return std::move(result_);
  }

 private:
  void add_contender(const PolicySource& policy, RecorderKind recorder) {
    const PolicySource played = options_.check.fault != nullptr ? options_.check.fault->wrap(policy) : policy;
    contenders_.push_back({played, recorder});
    result_.entries.push_back({.cache = policy.name, .recorder = std::string(recorder_name(recorder))});
  }

  void prepare_to_stir() {
    const WorldState first = World(options_.scene).state();
    refuse_oversized_twin(graphics_, *options_.scene, first, contenders_);
    result_.scene = options_.scene->file.string();
    result_.largest_face = largest_face(first.atlas);
    const Stirrer& stirrer = stirrer_.emplace(options_.scene, options_.check.overrides.allow_outside_files);
    if (!stirrer.lights_see_anything())
      result_.untested =
          "there is nothing to stir: on the scene's last frame, " + why_nothing_is_seen(stirrer.state());
  }

  [[nodiscard]] std::string episode_name() const {
    return fmt::format("episode {} of seed {}", result_.episodes, options_.seed);
  }

  std::unique_ptr<PlayedEpisode> next_episode() {
    const std::uint32_t number = ++result_.episodes;
    if (stirrer_) return played_episode(stirrer_->episode(options_.seed, number, options_.shape.frames));
    RandomEpisode made = random_episode(options_.seed, number, options_.shape);
    invented_edits_ = std::move(made.edits);
    // An episode's own limits give way to an age of 0, which they would contradict.
    const BudgetFlags& flags = options_.check.overrides.budget;
    made.episode.budget = overridden(flags.max_age == 0U ? Budget() : made.episode.budget, flags);
    return played_episode(std::move(made.episode), episode_name());
  }

  void count_edits(const Twin& twin, EditWatcher& watcher) {
    const WorldState& state = twin.world().state();
    for (auto [edit, end] = invented_edits_.equal_range(state.frame); edit != end; ++edit)
      ++result_.edits[std::string(edit->second)];
    const std::set<std::string_view> kinds = stirrer_ ? watcher.next(state) : std::set<std::string_view>();
    const std::vector<LightFaces> changed = visible_changes(twin.previous_maps(), twin.maps());
    if (state.frame == 0 || changed.empty()) return;
    for (const LightFaces& light : changed) result_.changed_faces += light.faces.size();
    for (const std::string_view kind : kinds) ++result_.edits[std::string(kind)];
  }

  [[nodiscard]] double share_done() const {
    const double of_frames =
        options_.frames ? static_cast<double>(result_.frames) / static_cast<double>(*options_.frames) : 0;
    return std::max(of_frames, options_.seconds ? clock_.seconds() / *options_.seconds : 0);
  }

  std::optional<FailedTurn> play(const std::shared_ptr<const Scenario>& scenario) {
    const std::string name = episode_name();
    Twin twin(graphics_, comparer_, scenario, contenders_,
              stirrer_ || result_.changed_faces == 0 ? Readback::every_frame : Readback::never);
    EditWatcher watcher(*scenario);
    tactic_counters_.assign(contenders_.size(), {});
    for (std::uint32_t frame = 0; frame < scenario->frames; ++frame) {
      twin.step();
      memory_.note(++result_.frames, clock_.seconds());
      result_.texels += wanted_texels(twin.uncached().views());
      count_edits(twin, watcher);
      if (std::optional<FailedTurn> failed = judge(twin, name)) return failed;
      if (share_done() >= 1) break;
      if (options_.check.progress)
        options_.check.progress(share_done(), fmt::format("{} frames, {}", result_.frames, name));
    }
    for (twin.end_script(); twin.frame() + 1 < twin.frames();) {
      twin.step();
      if (std::optional<FailedTurn> failed = judge(twin, name)) return failed;
    }
    return close_policies(twin, name);
  }

  /// A plug-in can still fail as it is destroyed.
  std::optional<FailedTurn> close_policies(Twin& twin, const std::string& episode_name) const {
    for (std::size_t contender = 0; contender < contenders_.size(); ++contender) {
      const std::optional<std::string> error = twin.close(contender);
      if (!error) continue;
      const std::string message =
          printable(fmt::format("{}: {} failed: {}", episode_name, result_.entries[contender].cache, *error));
      return FailedTurn{contender,
                        {.kind = "policy", .frame = twin.world().state().frame, .message = message}};
    }
    return std::nullopt;
  }

  std::optional<FailedTurn> judge(const Twin& twin, const std::string& episode_name) {
    std::optional<FailedTurn> first;
    const WorldState& state = twin.world().state();
    for (std::size_t contender = 0; contender < contenders_.size(); ++contender) {
      const Turn& turn = twin.turn(contender);
      SoakEntry& entry = result_.entries[contender];
      if (const std::uint32_t allowed = twin.ages(contender).allowed; allowed > 0) {
        entry.ages = entry.ages.value_or(AgeSummary()) += {allowed};
        entry.ages->add(turn.lateness.late, turn.lateness.age_sum, turn.lateness.oldest);
      }
      if (twin.playing(contender) && !twin.is_still()) {
        const shadow_cache::FrameInputs frame = turn.views->pass_inputs();
        tally(*turn.plan, frame, entry);
        entry.uncached_views = std::max(entry.uncached_views, turn.uncached_views);
        const shadow_cache::Policy& policy = twin.shadows(contender).policy();
        entry.policy_bytes = std::max<std::uint64_t>(entry.policy_bytes, policy.bytes_kept());
        tactic_counters_[contender].count(frame, policy.tactics(), entry.tactics);
      }
      if (first || failure_kind(turn).empty()) continue;
      const std::string cause = turn.error             ? "failed: " + *turn.error
                                : turn.failing.empty() ? turn.broken_promise
                                                       : "is stale";
      first = {contender,
               {.kind = std::string(failure_kind(turn)),
                .frame = state.frame,
                .message = printable(
                    fmt::format("{}: frame {}, {} {}", episode_name, state.frame, entry.cache, cause))}};
    }
    return first;
  }

  [[nodiscard]] SoakCase save(const PlayedEpisode& episode, const std::string& stem) const {
    return episode.save(options_.check.out / (stem + ".json"));
  }

  /// It names the scene, so that soaking a saved failure does not write over that file.
  [[nodiscard]] std::string stem_start() const {
    return options_.scene ? "soak-" + safe_file_name(options_.scene->name) : "soak";
  }

  [[nodiscard]] std::string with_saved_episode(const std::exception& error,
                                               const PlayedEpisode& episode) const {
    const SoakCase saved =
        save(episode, fmt::format("{}-{}-{}", stem_start(), options_.seed, result_.episodes));
    return fmt::format("{}\nThe episode that was playing is in {}", error.what(), printable(saved.file));
  }

  /// What `check` makes of the file, as it stands on disk.
  std::optional<Failure> checked_failure(const std::filesystem::path& file, std::size_t contender) {
    CheckOptions options = options_.check;
    options.policies = {options.policies[contender / options.recorders.size()]};
    options.recorders = {contenders_[contender].recorder};
    const std::array scenarios = {load_scenario(file, options.overrides)};
    const CheckResult checked = check_scenarios(graphics_, scenarios, options);
    const std::vector<Failure>& failures = checked.scenarios.front().failures;
    if (failures.empty()) return std::nullopt;
    // A broken promise often comes a few frames before the stale map that it leads to, which says more.
    const auto stale = std::ranges::find(failures, "stale", &Failure::kind);
    return stale != failures.end() ? *stale : failures.front();
  }

  SoakFailure investigate(PlayedEpisode& episode, const FailedTurn& failed) {
    const SoakEntry& entry = result_.entries[failed.contender];
    SoakFailure failure{.cache = entry.cache, .recorder = entry.recorder, .episode = result_.episodes};
    const std::string stem = fmt::format(
        "{}-{}{}{}-{}-{}", stem_start(), safe_file_name(std::filesystem::path(entry.cache).stem().string()),
        result_.blind.empty() ? "" : "-", result_.blind, options_.seed, failure.episode);
    episode.end_after(failed.failure.frame);
    // Saved first, so that the case outlives a run that is stopped while it shrinks.
    failure.original = save(episode, stem + "-original");

    const Stopwatch clock;
    const auto may_go_on = [&] {
      const double spent = clock.seconds();
      if (spent >= options_.shrink_seconds) return false;
      if (options_.check.progress)
        options_.check.progress(spent / options_.shrink_seconds, "shrinking " + stem);
      return true;
    };
    const ScenarioTrial fails = [&](const std::shared_ptr<const Scenario>& smaller) {
      return first_failing_frame(graphics_, comparer_, smaller, contenders_[failed.contender],
                                 failed.failure.kind);
    };
    const ShrinkOutcome shrunk = episode.shrink(fails, may_go_on);
    failure.shrunk = save(episode, stem);
    failure.trials = shrunk.trials;
    failure.minimal = shrunk.minimal;

    const std::optional<Failure> checked = checked_failure(failure.shrunk.file, failed.contender);
    failure.confirmed = checked.has_value();
    failure.detail = checked.value_or(failed.failure);
    return failure;
  }

  Graphics& graphics_;
  const SoakOptions& options_;
  AtlasComparer comparer_;
  std::vector<Contender> contenders_;
  /// By contender, of the episode that is playing.
  std::vector<TacticCounter> tactic_counters_;
  std::optional<Stirrer> stirrer_;
  /// Of the invented episode that is playing.
  std::multimap<std::uint32_t, std::string_view> invented_edits_;
  MemoryLog memory_;
  SoakResult result_;
  Stopwatch clock_;
};

}  // namespace
}  // namespace soak

SoakResult run_soak(Graphics& graphics, const SoakOptions& options) {
  return soak::Soak(graphics, options).run();
}

}  // namespace shadowbench
