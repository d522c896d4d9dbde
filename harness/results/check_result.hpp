// All that `check` and `approve` report, as plain data.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/ages.hpp"
#include "results/budgets.hpp"
#include "results/engine_result.hpp"
#include "results/environment.hpp"

namespace shadowbench {

/// Faces of one light, by name and in face order. A light with none is left out of its list.
struct LightFaces {
  std::string light;
  std::vector<std::string> faces;

  bool operator==(const LightFaces&) const = default;
};

/// The faces of one light that were redrawn for one cause.
struct RedrawCause {
  std::string light;
  std::vector<std::string> faces;
  /// Such as "instance moved".
  std::string reason;
  /// By name, such as "crate" or "hedge.alpha_cutoff". Empty if the reason has none.
  std::string culprit;
  std::uint64_t texels = 0;
  /// Where the culprit is a mesh that only one instance draws: that instance. Else empty.
  std::string object;
};

/// What a policy redrew in the atlas, against what changed in the twin's.
struct Waste {
  std::uint64_t faces_redrawn = 0;
  std::uint64_t faces_changed = 0;
  std::uint64_t texels_redrawn = 0;
  std::uint64_t texels_changed = 0;
  /// The area of each face's smallest rectangle around its changed texels.
  std::uint64_t texels_bounded = 0;

  Waste& operator+=(const Waste& other) {
    faces_redrawn += other.faces_redrawn;
    faces_changed += other.faces_changed;
    texels_redrawn += other.texels_redrawn;
    texels_changed += other.texels_changed;
    texels_bounded += other.texels_bounded;
    return *this;
  }
};

struct CookieLayerResult {
  std::uint32_t layer = 0;
  std::string state;
  bool filled = false;
  std::string reason;
};

struct FrameResult {
  std::uint32_t frame = 0;
  /// What this frame's step edits. Empty if there is none.
  std::string edit;
  std::vector<LightFaces> redrawn;
  std::vector<RedrawCause> causes;
  /// Where the twin's map, as users see it, differs from its previous frame.
  std::vector<LightFaces> changed;
  /// Where the cached map differs from the twin's.
  std::vector<LightFaces> stale;
  std::vector<CookieLayerResult> cookies;
  Waste waste;
  /// Those of `stale` that are within the allowed age.
  std::vector<LightFaces> late;
  /// The highest age of a texel, if any is allowed.
  std::uint32_t age = 0;
  /// Absent unless the policy was held to a budget.
  std::optional<Spending> spent;
  std::vector<TileEvent> tiles;
};

/// Paths of PNGs that a person can read, of one size if all three exist. One that was not written is empty.
struct FailureImages {
  /// What they show: a light's name, or "view".
  std::string subject;
  std::string expected;
  std::string actual;
  std::string difference;
};

/// What became of a map that broke the allowed age.
struct Staleness {
  static constexpr std::string_view LATE = "late";
  static constexpr std::string_view NEVER_REPAIRED = "never repaired";
  static constexpr std::string_view WRONG = "wrong";

  /// One of the three, or empty if it is not known.
  std::string verdict;
  /// For a late map: the age that it reached, and the least that lets the scenario pass, or 0 if none does.
  std::uint32_t late_by = 0;
  std::uint32_t enough_age = 0;
};

struct Failure {
  /// "stale", "promise", "expectation", "golden" or "policy".
  std::string kind;
  std::uint32_t frame = 0;
  /// One line that names the scenario and the frame. Users' names in it are already printable.
  std::string message;
  /// A shell command that fails in the same way.
  std::string reproduce;
  /// A shell command that accepts the new picture, for a golden. Else empty.
  std::string approve;
  std::vector<FailureImages> images;
  /// For a failure on a stirred frame, the small scenario file that `reproduce` plays. Else empty.
  std::string scenario;
  Staleness staleness;
  /// The kinds of the last edits before it, as ScenarioResult::edits names them.
  std::vector<std::string> edits;
};

/// One scenario under one policy and recorder.
struct ScenarioResult {
  std::string name;
  /// Empty for a scene that flags describe.
  std::string file;
  std::string cache;
  std::string recorder;
  std::uint64_t triangles = 0;
  /// Every light that had a map on some frame, in the order in which they got one.
  std::vector<std::string> lights;
  /// Every frame, unless the policy failed to answer: then those before.
  std::vector<FrameResult> frames;
  /// The sum over the frames after the first, which every policy draws whole.
  Waste waste;
  std::vector<Failure> failures;
  /// The time to play the scenario, split evenly among the policies that played it together.
  double seconds = 0;
  /// Why it tested nothing: no map changed after frame 0, and no expectation or golden was judged. Empty if
  /// it tested something.
  std::string untested;
  /// What the scenario holds and this run left out, such as steps that --frames cuts off. One line each.
  std::vector<std::string> skipped;
  /// By kind of edit, the frames on which one was made and a map changed.
  std::map<std::string, std::uint64_t> edits;
  std::uint64_t expectations_judged = 0;
  std::uint64_t goldens_judged = 0;
  /// For the entry that goes on past a scene's own frames with seeded edits: that scene's name. Else empty.
  std::string stirred_from;
  /// The first of those frames, or 0. `waste` and `edits` leave out the frames before it, which the scene's
  /// own entry counts.
  std::uint32_t first_stirred_frame = 0;
  /// Absent if no age is allowed.
  std::optional<AgeSummary> ages;
  /// The last of `frames`, on which the scene stood still after its script.
  std::uint32_t still_frames = 0;
  /// The scenario limits the work of a frame, and the policy does not claim to keep to that.
  bool ignores_budget = false;
  /// The most views of one frame that were drawn uncached for a plug-in that does not declare views.
  std::uint64_t uncached_views = 0;
  /// Set if `cache` names a real engine, whose redraws and waste are not known.
  std::optional<EngineEntry> engine;

  /// No failure, which an entry that tested nothing has too.
  [[nodiscard]] bool passed() const { return failures.empty(); }
  [[nodiscard]] bool tested() const { return untested.empty(); }
};

/// Part `index` of `count`, from 1.
struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
};

struct CheckResult {
  Environment environment;
  /// The planted fault. Empty if there is none.
  std::string blind;
  std::optional<Shard> shard;
  std::vector<ScenarioResult> scenarios;
  std::optional<EngineInfo> engine;

  [[nodiscard]] bool passed() const {
    for (const ScenarioResult& scenario : scenarios) {
      if (!scenario.passed()) return false;
    }
    return true;
  }
  [[nodiscard]] bool tested() const { return std::ranges::any_of(scenarios, &ScenarioResult::tested); }
};

struct Approval {
  std::filesystem::path golden_folder;
  std::vector<std::filesystem::path> added;
  std::vector<std::filesystem::path> replaced;
  /// Taken off the manifest. Their files stay, as orphans.
  std::vector<std::filesystem::path> dropped;
  std::vector<std::filesystem::path> refused;
};

}  // namespace shadowbench
