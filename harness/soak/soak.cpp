#include "soak/soak.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>
#include <shadow_cache/faces.hpp>

#include "check/coverage.hpp"
#include "check/edit_kinds.hpp"
#include "check/play_limits.hpp"
#include "check/twin.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "scene/load.hpp"
#include "soak/edits.hpp"
#include "soak/memory_log.hpp"
#include "soak/played_episode.hpp"
#include "stir/stirrer.hpp"

namespace shadowbench {
namespace soak {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::uint64_t owned_texels(const WorldState& state) {
  std::uint64_t texels = 0;
  for (const LightState& light : state.lights) {
    const std::uint64_t size = state.atlas.face_size(light.kind);
    if (light.has_map()) texels += size * size * shadow_cache::face_count(light.kind);
  }
  return texels;
}

void tally(const shadow_cache::Plan& plan, const WorldState& state, SoakEntry& entry) {
  using shadow_cache::Operation;
  entry.frames_reused += plan.redraws.empty() ? 1 : 0;
  for (const shadow_cache::Redraw& redraw : plan.redraws) {
    if (redraw.operation == Operation::redraw_static) continue;
    const std::uint64_t size = state.atlas.face_size(state.lights[redraw.light].kind);
    entry.texels_redrawn += redraw.rect.area();
    entry.partial_redraws += redraw.rect.area() < size * size ? 1 : 0;
    entry.restores += redraw.operation == Operation::restore ? 1 : 0;
  }
}

/// The first turn that failed.
struct Sighting {
  std::size_t seat = 0;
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
      for (const RecorderKind recorder : options.check.recorders) add_seat(policy, recorder);
    }
    if (options.scene) {
      prepare_to_stir();
    } else {
      for (const EditKind& kind : edit_kinds()) result_.edits[std::string(kind.name)] = 0;
    }
  }

  SoakResult run() {
    if (!result_.untested.empty()) return std::move(result_);
    std::unique_ptr<PlayedEpisode> episode;
    std::optional<Sighting> sighting;
    while (!sighting && (result_.frames == 0 || share_done() < 1)) {
      episode = next_episode();
      try {
        sighting = play(episode->load());
      } catch (const DeviceError& error) {
        throw DeviceError(with_saved_episode(error, *episode));
      } catch (const PolicyError& error) {
        // From asking a plug-in for its memory, which `check` never does.
        throw PolicyError(with_saved_episode(error, *episode));
      }
    }
    result_.seconds = seconds_since(start_);
    result_.memory = memory_.finish(result_.frames, result_.seconds);
    if (sighting) result_.failure = investigate(*episode, *sighting);
    if (result_.changed_faces == 0) result_.untested = "it ended before any map had changed";
    return std::move(result_);
  }

 private:
  void add_seat(const PolicySource& policy, RecorderKind recorder) {
    const PolicySource played = options_.check.fault != nullptr ? options_.check.fault->wrap(policy) : policy;
    const auto make = [this, seat = contenders_.size(), inner = played.make] {
      PolicyPointer made = inner();
      live_policies_[seat] = made.get();
      return made;
    };
    contenders_.push_back({{played.name, make}, recorder});
    live_policies_.push_back(nullptr);
    result_.entries.push_back({.cache = policy.name, .recorder = std::string(recorder_name(recorder))});
  }

  void prepare_to_stir() {
    const WorldState first = World(options_.scene).state();
    refuse_oversized_twin(graphics_, *options_.scene, first, contenders_);
    result_.scene = options_.scene->file.string();
    result_.largest_face = std::max(first.atlas.point_size, first.atlas.spot_size);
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
    return std::max(of_frames, options_.seconds ? seconds_since(start_) / *options_.seconds : 0);
  }

  std::optional<Sighting> play(const std::shared_ptr<const Scenario>& scenario) {
    const std::string name = episode_name();
    Twin twin(graphics_, comparer_, scenario, contenders_,
              stirrer_ || result_.changed_faces == 0 ? Readback::every_frame : Readback::never);
    EditWatcher watcher(*scenario);
    for (std::uint32_t frame = 0; frame < scenario->frames; ++frame) {
      twin.step();
      memory_.note(++result_.frames, seconds_since(start_));
      result_.texels += owned_texels(twin.world().state());
      count_edits(twin, watcher);
      if (std::optional<Sighting> sighting = judge(twin, name)) return sighting;
      if (share_done() >= 1) break;
      if (options_.check.progress)
        options_.check.progress(share_done(), fmt::format("{} frames, {}", result_.frames, name));
    }
    return close_policies(twin, name);
  }

  /// A plug-in can still fail as it is destroyed.
  std::optional<Sighting> close_policies(Twin& twin, const std::string& episode_name) const {
    for (std::size_t seat = 0; seat < contenders_.size(); ++seat) {
      const std::optional<std::string> error = twin.close(seat);
      if (!error) continue;
      const std::string message =
          printable(fmt::format("{}: {} failed: {}", episode_name, result_.entries[seat].cache, *error));
      return Sighting{seat, {.kind = "policy", .frame = twin.world().state().frame, .message = message}};
    }
    return std::nullopt;
  }

  std::optional<Sighting> judge(const Twin& twin, const std::string& episode_name) {
    std::optional<Sighting> first;
    const WorldState& state = twin.world().state();
    for (std::size_t seat = 0; seat < contenders_.size(); ++seat) {
      const Turn& turn = twin.turn(seat);
      SoakEntry& entry = result_.entries[seat];
      if (twin.playing(seat)) {
        tally(*turn.plan, state, entry);
        entry.policy_bytes = std::max<std::uint64_t>(entry.policy_bytes, live_policies_[seat]->bytes_kept());
      }
      if (first || failure_kind(turn).empty()) continue;
      const std::string cause = turn.error ? "failed: " + *turn.error : "is stale";
      first = {seat,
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
  std::optional<Failure> checked_failure(const std::filesystem::path& file, std::size_t seat) {
    CheckOptions options = options_.check;
    options.policies = {options.policies[seat / options.recorders.size()]};
    options.recorders = {contenders_[seat].recorder};
    const std::array scenarios = {load_scenario(file, options.overrides)};
    const CheckResult checked = check_scenarios(graphics_, scenarios, options);
    const std::vector<Failure>& failures = checked.scenarios.front().failures;
    return failures.empty() ? std::nullopt : std::optional(failures.front());
  }

  SoakFailure investigate(PlayedEpisode& episode, const Sighting& sighting) {
    const SoakEntry& entry = result_.entries[sighting.seat];
    SoakFailure failure{.cache = entry.cache, .recorder = entry.recorder, .episode = result_.episodes};
    const std::string stem = fmt::format(
        "{}-{}{}{}-{}-{}", stem_start(), safe_file_name(std::filesystem::path(entry.cache).stem().string()),
        result_.blind.empty() ? "" : "-", result_.blind, options_.seed, failure.episode);
    episode.end_after(sighting.failure.frame);
    // Saved first, so that the case outlives a run that is stopped while it shrinks.
    failure.original = save(episode, stem + "-original");

    const Clock::time_point start = Clock::now();
    const auto may_go_on = [&] {
      const double spent = seconds_since(start);
      if (spent >= options_.shrink_seconds) return false;
      if (options_.check.progress)
        options_.check.progress(spent / options_.shrink_seconds, "shrinking " + stem);
      return true;
    };
    const ScenarioTrial fails = [&](const std::shared_ptr<const Scenario>& smaller) {
      return first_failing_frame(graphics_, comparer_, smaller, contenders_[sighting.seat],
                                 sighting.failure.kind);
    };
    const ShrinkOutcome shrunk = episode.shrink(fails, may_go_on);
    failure.shrunk = save(episode, stem);
    failure.trials = shrunk.trials;
    failure.minimal = shrunk.minimal;

    const std::optional<Failure> checked = checked_failure(failure.shrunk.file, sighting.seat);
    failure.confirmed = checked.has_value();
    failure.detail = checked.value_or(sighting.failure);
    return failure;
  }

  Graphics& graphics_;
  const SoakOptions& options_;
  AtlasComparer comparer_;
  std::vector<Contender> contenders_;
  /// Each seat's latest policy, which its twin owns.
  std::vector<const shadow_cache::Policy*> live_policies_;
  std::optional<Stirrer> stirrer_;
  /// Of the invented episode that is playing.
  std::multimap<std::uint32_t, std::string_view> invented_edits_;
  MemoryLog memory_;
  SoakResult result_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace
}  // namespace soak

SoakResult run_soak(Graphics& graphics, const SoakOptions& options) {
  return soak::Soak(graphics, options).run();
}

}  // namespace shadowbench
