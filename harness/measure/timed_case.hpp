// A scenario timed frame by frame, which `bench`, `gate` and the Google Benchmark programs share.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "plugin/policy_source.hpp"
#include "render/playback.hpp"
#include "results/bench_result.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

/// What is timed unless the user lists others.
inline const std::string TIMED_POLICIES = fmt::to_string(fmt::join(shadow_cache::POLICY_NAMES, ","));
inline const std::string TIMED_RECORDERS = fmt::to_string(fmt::join(RECORDER_NAMES, ","));

struct CaseSpec {
  PolicySource policy;
  RecorderKind recorder = RecorderKind::direct;
};

CaseId case_id(const std::string& workload, const CaseSpec& spec);

/// Each policy with each recorder.
std::vector<CaseSpec> all_cases(const std::vector<PolicySource>& policies,
                                const std::vector<RecorderKind>& recorders);

/// One policy and recorder playing a scenario, with a world and device resources of their own.
class TimedCase {
 public:
  TimedCase(Graphics& graphics, std::shared_ptr<const Scenario> scenario, CaseSpec spec, Execution execution);

  /// Plays the next frame. A script that has ended starts again from nothing. `added_work` spins inside the
  /// timed span for that fraction of the frame's own time: a slowdown of known size, to try the gate with.
  FrameSample play_frame(double added_work = 0);

  /// Plays past frame 0, if that is next.
  FrameSample play_counted_frame(double added_work = 0);

  /// Draws the latest frame again, untimed, for as long as a cache may take to catch up.
  void play_still_frames();

  /// Moves on a frame and times a bare loop of as many draw calls as `none` with `direct` makes, in
  /// microseconds. Nothing is submitted, so keep a case for this alone.
  double time_bare_draws();

  [[nodiscard]] const CaseSpec& spec() const { return spec_; }
  [[nodiscard]] const WorldState& state() const { return playback_->state(); }
  [[nodiscard]] const Playback& playback() const { return *playback_; }
  [[nodiscard]] const ShadowMaps& maps() const { return *maps_; }
  [[nodiscard]] std::size_t policy_bytes() const { return maps_->policy().bytes_kept(); }
  [[nodiscard]] bool has_static_layer() const { return has_static_layer_; }

 private:
  void start();
  void advance();

  Graphics* graphics_;
  std::shared_ptr<const Scenario> scenario_;
  CaseSpec spec_;
  Execution execution_;
  bool is_plugin_;
  bool has_static_layer_;
  PolicyMaker make_policy_;
  std::unique_ptr<Playback> playback_;
  std::unique_ptr<ShadowMaps> maps_;
};

void add_counters(CounterMeans& totals, const FrameCounters& frame);

/// The draw calls of a frame that `direct` draws in full.
std::uint64_t direct_draws_per_frame(const WorldState& state);

}  // namespace shadowbench
