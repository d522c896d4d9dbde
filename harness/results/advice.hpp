// Which cache to use for a timed scene, as plain data. It is worked out from results alone, so a report on a
// run's files gives the same advice as the run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "results/bench_result.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

/// One kind of time under a cache and under `none`, with the same workload and recorder.
struct TimeSaved {
  TimeKind time = TimeKind::cpu;
  TimeSummary cached;
  TimeSummary uncached;
  Effect effect = Effect::level;

  /// Both are of means, and negative for a loss.
  [[nodiscard]] double us() const { return uncached.mean - cached.mean; }
  [[nodiscard]] double share() const { return us() / uncached.mean; }
};

/// What the checks and the timings' last frames showed of one cache.
struct Soundness {
  /// The first way in which it failed. Empty if it never did.
  std::string failure;
  /// Of the scenarios that tested something.
  std::uint64_t scenarios = 0;
  std::uint64_t frames = 0;
  std::uint64_t stirred_frames = 0;
  /// The most frames by which a texel was late, where that was allowed.
  std::uint32_t worst_age = 0;
  /// Whether the timed scene is the only one of them.
  bool only_this_scene = false;
  /// Why a scenario tested nothing, if one did not.
  std::string untested;

  bool operator==(const Soundness&) const = default;
};

struct Candidate {
  std::string cache;
  Soundness soundness;
  /// CPU time, then GPU time if frames were submitted. Empty without times of both it and `none`.
  std::vector<TimeSaved> times;
  std::uint64_t policy_bytes = 0;
  std::uint64_t static_layer_bytes = 0;
  /// Of those of `none`. They are the same on every device.
  double share_of_draws = 1;
  double share_of_texels = 1;

  [[nodiscard]] bool is_usable() const { return soundness.failure.empty() && !times.empty(); }
  [[nodiscard]] bool has(Effect effect) const;
};

/// Where a cache stops saving one kind of time, in a sweep of movers.
struct MoverLimit {
  TimeKind time = TimeKind::cpu;
  /// The most movers at which it clearly saves, before any at which it clearly loses.
  std::optional<double> saves_at;
  /// The next number that was timed. Absent if there is none.
  std::optional<double> next;
  std::optional<double> estimate;
  /// Whether noise hid the effect at `next`, so that the cache may well save there too.
  bool noisy = false;
};

/// An object or a light, with its share of the texels that were redrawn after frame 0.
struct RedrawShare {
  /// Empty for redraws that blame nothing.
  std::string name;
  /// Its main one.
  std::string reason;
  double share = 0;
};

enum class Choice : std::uint8_t {
  cache,
  /// It saves one kind of time, and clearly loses less of the other.
  trade_off,
  no_cache,
  /// No saving stands clear of the noise, which is large enough to hide one.
  too_noisy,
  all_failed,
  /// No cache was timed beside `none`, or `none` had nothing to do.
  not_measured,
};
inline constexpr std::array<std::string_view, 6> CHOICE_NAMES = {"cache",     "trade_off",  "no_cache",
                                                                 "too_noisy", "all_failed", "not_measured"};

struct Advice {
  Choice choice = Choice::not_measured;
  /// The workload that the figures are of: the first in which something moves.
  CaseId uncached;
  SceneSummary scene;
  Environment environment;
  std::uint32_t unplayed_frames = 0;
  std::uint64_t atlas_bytes = 0;
  std::vector<Candidate> candidates;
  /// The one to use or, if there is none, the usable one that came closest.
  std::optional<std::size_t> best;

  /// Of `best`. Empty without a sweep of movers on the scene.
  std::vector<MoverLimit> limits;
  /// The casters that could move in that sweep, and whether its frames were only recorded.
  std::uint32_t swept_casters = 0;
  bool sweep_record_only = false;

  /// The policy whose plans on the scene's own frames gave the two lists. Empty if the scene was not checked.
  std::string blamed_by;
  /// The largest share first.
  std::vector<RedrawShare> objects;
  std::vector<RedrawShare> lights;

  /// Whether the scene is a file's, played as it is.
  [[nodiscard]] bool plays_own_frames() const { return uncached.workload == scene.name && !scene.held; }
  [[nodiscard]] bool is_of_file() const { return plays_own_frames() || !scene.generated; }
  [[nodiscard]] bool recommends_cache() const { return choice <= Choice::trade_off; }
};

/// All that may bear on a cache.
struct Evidence {
  std::vector<const BenchResult*> benches;
  std::span<const CheckResult> checks;
  /// Those found by other commands.
  std::vector<FailedCase> failures;
};

/// `bench` must be one of the evidence's, and have a case or an error.
Advice advise(const BenchResult& bench, const Evidence& evidence);

}  // namespace shadowbench
