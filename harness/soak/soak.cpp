#include "soak/soak.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include <fmt/format.h>
#include <shadow_cache/faces.hpp>

#include "check/twin.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "scene/load.hpp"
#include "soak/edits.hpp"
#include "soak/episode_file.hpp"
#include "soak/memory_log.hpp"
#include "soak/shrink.hpp"

namespace shadowbench {
namespace soak {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// "stale" or "policy", as Failure::kind has them, or empty.
std::string_view failure_kind(const Turn& turn) {
  if (turn.error) return "policy";
  return turn.stale.empty() ? "" : "stale";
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
    for (const EditKind& kind : edit_kinds()) result_.edits[std::string(kind.name)] = 0;
    for (const PolicySource& policy : options.check.policies) {
      for (const RecorderKind recorder : options.check.recorders) add_seat(policy, recorder);
    }
  }

  SoakResult run() {
    Episode episode;
    std::optional<Sighting> sighting;
    while (!sighting && (result_.frames == 0 || share_done() < 1)) {
      RandomEpisode made = random_episode(options_.seed, ++result_.episodes, options_.shape);
      try {
        sighting = play(made);
      } catch (const DeviceError& error) {
        throw DeviceError(with_saved_episode(error, made.episode));
      } catch (const PolicyError& error) {
        // From asking a plug-in for its memory, which `check` never does.
        throw PolicyError(with_saved_episode(error, made.episode));
      }
      episode = std::move(made.episode);
    }
    result_.seconds = seconds_since(start_);
    result_.memory = memory_.finish(result_.frames, result_.seconds);
    if (sighting) result_.failure = investigate(std::move(episode), *sighting);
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

  [[nodiscard]] double share_done() const {
    const double of_frames =
        options_.frames ? static_cast<double>(result_.frames) / static_cast<double>(*options_.frames) : 0;
    return std::max(of_frames, options_.seconds ? seconds_since(start_) / *options_.seconds : 0);
  }

  std::optional<Sighting> play(const RandomEpisode& made) {
    const std::string name = fmt::format("episode {} of seed {}", result_.episodes, options_.seed);
    Twin twin(graphics_, comparer_, parse_scenario(episode_file(made.episode).text, name), contenders_);
    for (std::uint32_t frame = 0; frame < made.episode.frames; ++frame) {
      twin.step();
      memory_.note(++result_.frames, seconds_since(start_));
      result_.texels += owned_texels(twin.world().state());
      for (auto [edit, end] = made.edits.equal_range(frame); edit != end; ++edit)
        ++result_.edits[std::string(edit->second)];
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

  /// The first frame on which the contender fails, if it fails as it did before.
  std::optional<std::uint32_t> replay(const std::string& text, const Sighting& sighting) {
    const std::shared_ptr<const Scenario> scenario = parse_scenario(text, "a shrunk episode");
    Twin twin(graphics_, comparer_, scenario, std::span(contenders_).subspan(sighting.seat, 1));
    for (std::uint32_t frame = 0; frame < scenario->frames; ++frame) {
      twin.step();
      const std::string_view kind = failure_kind(twin.turn(0));
      if (!kind.empty()) return kind == sighting.failure.kind ? std::optional(frame) : std::nullopt;
    }
    if (twin.close(0) && sighting.failure.kind == "policy") return scenario->frames - 1;
    return std::nullopt;
  }

  [[nodiscard]] SoakCase save(const Episode& episode, const std::string& stem) const {
    const std::filesystem::path path = options_.check.out / (stem + ".json");
    const EpisodeFile file = episode_file(episode);
    write_file(path, file.text);
    return {path.string(), episode.frames, file.steps, episode.objects()};
  }

  [[nodiscard]] std::string with_saved_episode(const std::exception& error, const Episode& episode) const {
    const SoakCase saved = save(episode, fmt::format("soak-{}-{}", options_.seed, result_.episodes));
    return fmt::format("{}\nThe episode that was playing is in {}", error.what(), printable(saved.file));
  }

  /// What `check` makes of the file, as it stands on disk.
  std::optional<Failure> checked_failure(const std::filesystem::path& file, std::size_t seat) {
    CheckOptions options = options_.check;
    options.policies = {options.policies[seat / options.recorders.size()]};
    options.recorders = {contenders_[seat].recorder};
    const std::array scenarios = {load_scenario(file)};
    const CheckResult checked = check_scenarios(graphics_, scenarios, options);
    const std::vector<Failure>& failures = checked.scenarios.front().failures;
    return failures.empty() ? std::nullopt : std::optional(failures.front());
  }

  SoakFailure investigate(Episode episode, const Sighting& sighting) {
    const SoakEntry& entry = result_.entries[sighting.seat];
    SoakFailure failure{.cache = entry.cache, .recorder = entry.recorder, .episode = result_.episodes};
    const std::string stem =
        fmt::format("soak-{}{}{}-{}-{}", safe_file_name(std::filesystem::path(entry.cache).stem().string()),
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
    const Shrunk shrunk = shrink(
        std::move(episode), [&](const std::string& text) { return replay(text, sighting); }, may_go_on);
    failure.shrunk = save(shrunk.episode, stem);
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
