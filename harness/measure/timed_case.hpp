// The one definition of a timed frame, which `bench`, `gate` and the Google Benchmark programs share.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plugin/policy_source.hpp"
#include "render/shadow_renderer.hpp"
#include "results/bench_result.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

/// What is timed unless the user lists others.
inline constexpr std::string_view TIMED_POLICIES = "none,scene,precise,layered";
inline constexpr std::string_view TIMED_RECORDERS = "direct,indirect";

struct CaseSpec {
  PolicySource policy;
  RecorderKind recorder = RecorderKind::direct;
};

CaseId case_id(const std::string& workload, const CaseSpec& spec);

/// Each policy with each recorder.
std::vector<CaseSpec> all_cases(const std::vector<PolicySource>& policies,
                                const std::vector<RecorderKind>& recorders);

enum class Execution : std::uint8_t { submit, record_only };

struct FrameSample {
  /// Frame 0 fills empty caches, and is never counted.
  std::uint32_t frame = 0;
  /// Gathering the policy's inputs, planning and recording.
  double cpu_us = 0;
  /// Absent if the frame was not submitted, or the device has no timestamps.
  std::optional<double> gpu_us;
  FrameCounters counters;
};

/// One policy and recorder playing a scenario, with a world and device resources of their own.
class TimedCase {
 public:
  TimedCase(Graphics& graphics, std::shared_ptr<const Scenario> scenario, CaseSpec spec, Execution execution);
  TimedCase(TimedCase&&) noexcept;
  ~TimedCase();

  /// Plays the next frame. A script that has ended starts again from nothing. `added_work` spins inside the
  /// timed span for that fraction of the frame's own time: a slowdown of known size, to try the gate with.
  FrameSample play_frame(double added_work = 0);

  /// Plays past frame 0, if that is next.
  FrameSample play_counted_frame(double added_work = 0);

  /// Moves on a frame and times a bare loop of as many draw calls as `none` with `direct` makes, in
  /// microseconds. Nothing is submitted, so keep a case for this alone.
  double time_bare_draws();

  [[nodiscard]] const CaseSpec& spec() const { return spec_; }
  [[nodiscard]] const WorldState& state() const;
  [[nodiscard]] const SceneResources& resources() const;
  [[nodiscard]] const ShadowRenderer& renderer() const;
  [[nodiscard]] std::size_t policy_bytes() const;

 private:
  struct Playthrough;
  void begin_frame();

  Graphics* graphics_;
  std::shared_ptr<const Scenario> scenario_;
  CaseSpec spec_;
  Execution execution_;
  PolicyMaker make_policy_;
  std::unique_ptr<Playthrough> play_;
};

void add_counters(CounterMeans& totals, const FrameCounters& frame);

/// The draw calls of a frame that `direct` draws in full.
std::uint64_t direct_draws_per_frame(const WorldState& state);

}  // namespace shadowbench
