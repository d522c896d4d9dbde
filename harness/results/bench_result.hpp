#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/ages.hpp"
#include "results/effect.hpp"
#include "results/environment.hpp"
#include "results/policy_names.hpp"
#include "results/statistics.hpp"
#include "scene/generate.hpp"

namespace shadowbench {

inline constexpr std::array<std::string_view, 4> COUNTER_NAMES = {"draws", "faces", "texels", "commands"};
/// In the order of COUNTER_NAMES.
using CounterMeans = std::array<double, COUNTER_NAMES.size()>;

struct CaseId {
  std::string workload;
  std::string cache;
  std::string recorder;

  /// Such as "still/precise/indirect".
  [[nodiscard]] std::string name() const { return workload + "/" + cache + "/" + recorder; }
  [[nodiscard]] bool is_uncached() const { return cache == UNCACHED_POLICY; }
  /// Speed-ups are measured against this case.
  [[nodiscard]] bool is_reference() const { return is_uncached() && recorder == "direct"; }
  bool operator==(const CaseId&) const = default;
};

/// The 99th percentile of each figure over the timed frames.
struct Percentiles {
  double cpu_us = 0;
  std::optional<double> gpu_us;
  double draws = 0;
  double faces = 0;
};

/// Figures are per frame.
struct CaseResult {
  CaseId id;
  std::uint32_t frames = 0;
  TimeSummary cpu_us;
  std::optional<TimeSummary> gpu_us;
  /// Of median CPU time over `none` with `direct`, if that was timed: the cache's and recorder's gain
  /// together.
  std::optional<double> speedup;
  CounterMeans counters{};
  std::uint64_t policy_bytes = 0;
  /// Texels of the last frame's atlas that differ from an uncached redraw, after the still frames that an
  /// allowed age asks for. Absent if nothing was submitted.
  std::optional<std::uint64_t> stale_texels;
  /// For a stale atlas, a shell command that fails in the same way.
  std::string reproduce;
  /// From an untimed run. Absent if no age is allowed, or nothing was submitted.
  std::optional<AgeSummary> ages;
  /// How that run broke the allowed age, if it did. `stale_texels` is then not 0.
  std::string staleness;
  /// The most that the atlases took, and beside them the policy's static layer. 0 in results of 0.1.0.
  std::uint64_t atlas_bytes = 0;
  std::uint64_t static_layer_bytes = 0;
  /// The frames that one pass of a script times. 0 for a workload that does not end.
  std::uint32_t script_frames = 0;
  /// The most views of one frame that were drawn uncached for a plug-in that does not declare views.
  std::uint64_t uncached_views = 0;
  /// Absent in the results of version 0.1.0.
  std::optional<Percentiles> p99;

  /// Null for GPU time if no frame was submitted.
  [[nodiscard]] const TimeSummary* times(TimeKind time) const {
    if (time == TimeKind::cpu) return &cpu_us;
    return gpu_us ? &*gpu_us : nullptr;
  }
  [[nodiscard]] bool has_ages() const { return ages.has_value(); }
  [[nodiscard]] bool ended_stale() const { return stale_texels.value_or(0) > 0; }
};

/// A case whose policy crashed, hung or gave a plan that cannot be carried out. It has no figures.
struct FailedCase {
  CaseId id;
  std::string message;
  std::string reproduce;
};

/// One case's mean times over another's. A ratio is absent if either time is, or if it would divide by 0.
struct TimeRatios {
  std::optional<double> cpu;
  std::optional<double> gpu;
};

struct WorkTimes {
  std::uint32_t samples = 0;
  TimeSummary cpu_us;
  TimeSummary gpu_us;
};

/// The work that is no part of the shadow pass, and so of no case's figures.
struct ViewTimes {
  std::optional<WorkTimes> lit_pass;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Rasterizing and copying one cookie: the mean over the scene's `fills`.
  std::optional<WorkTimes> fill;
  std::uint64_t fills = 0;
};

/// A file's scene, held on its first frame while some of its casters and lights go round.
struct HeldScene {
  std::uint32_t movers = 0;
  std::uint32_t moving_lights = 0;
  /// The casters that its lights see, which are the first to move.
  std::uint32_t seen_casters = 0;
  /// The first few movers.
  std::vector<std::string> names;

  bool operator==(const HeldScene&) const = default;
};

/// The directional lights that have maps.
struct SunSummary {
  std::uint32_t count = 0;
  /// The most that one has.
  std::uint32_t cascades = 0;
  std::uint32_t size = 0;
  /// Whether the camera, which cascades follow, ever moves.
  bool camera_moves = false;

  bool operator==(const SunSummary&) const = default;
};

/// What results say of their scene, on frame 0.
struct SceneSummary {
  std::string name;
  std::optional<GenerateOptions> generated;
  std::uint32_t meshes = 0;
  std::uint64_t triangles = 0;
  /// The lights that have a map.
  std::uint32_t point_lights = 0;
  std::uint32_t spot_lights = 0;
  std::uint32_t point_size = 0;
  std::uint32_t spot_size = 0;
  /// Each is 0 where the scene has no such thing.
  std::uint32_t packed_size = 0;
  std::uint32_t budget_faces = 0;
  std::uint32_t budget_draws = 0;
  std::uint32_t max_age = 0;
  std::optional<HeldScene> held;
  std::optional<SunSummary> sun;

  bool operator==(const SceneSummary&) const = default;
};

/// One value of a swept scene flag.
struct SweepPoint {
  /// A whole number, or a preset's name.
  std::string value;
  /// The name that its rows have.
  std::string workload;
  SceneSummary scene;
  double floor_us = 0;
};

inline constexpr std::size_t MAX_SWEPT_VALUES = 100;

struct Sweep {
  /// The scene flag, as a scenario spells it, such as "point_lights".
  std::string key;
  std::vector<SweepPoint> points;
};

/// Whether the sweep varies a budget's limit or its age.
bool is_budget_sweep(const Sweep& sweep);

struct BenchResult {
  Environment environment;
  SceneSummary scene;
  bool record_only = false;
  double floor_us = 0;
  std::optional<double> bare_loop_us;
  std::vector<CaseResult> cases;
  std::vector<FailedCase> errors;
  ViewTimes view;
  /// The frames at the end of a script that the run was too short to reach.
  std::uint32_t unplayed_frames = 0;
  /// With one, `scene`, `floor_us` and `bare_loop_us` are those of its first point.
  std::optional<Sweep> sweep;
  /// The path of a PNG of the scene. Empty if none was written.
  std::string picture;

  /// Null if it was not timed.
  [[nodiscard]] const CaseResult* find(const CaseId& id) const;
  /// Null without a sweep.
  [[nodiscard]] const SweepPoint* point_of(const CaseId& id) const;
  [[nodiscard]] const SceneSummary& scene_of(const CaseId& id) const;

  /// The cache's own effect: `none` with the same workload and recorder over `row`, if that was timed.
  [[nodiscard]] std::optional<TimeRatios> saving(const CaseResult& row) const;
  /// The recorder's own effect: `none` with `direct` over `row`, if `row` is `none` with another recorder.
  [[nodiscard]] std::optional<TimeRatios> recorder_gain(const CaseResult& row) const;

  [[nodiscard]] bool passed() const {
    for (const CaseResult& result : cases) {
      if (result.ended_stale()) return false;
    }
    return errors.empty();
  }
};

}  // namespace shadowbench
