// What is reported of a real engine, beyond what a policy's results hold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/environment.hpp"

namespace shadowbench {

/// What an adapter says of itself.
struct EngineInfo {
  std::string name;
  std::string version;
  std::string driver;
  std::vector<std::string> fields;
  std::optional<std::uint32_t> max_lights;

  bool operator==(const EngineInfo&) const = default;
  /// Such as "Godot 3.2.3".
  [[nodiscard]] std::string title() const { return name + " " + version; }
};

struct KnownFailure {
  std::uint32_t frame = 0;
  std::string message;
  /// As the file of known failures gives it.
  std::string reason;
};

/// An engine's part of a ScenarioResult.
struct EngineEntry {
  /// What the scenario needs and the adapter lacks. With any, it was not played.
  std::vector<std::string> lacks;
  /// Frames on which a map of the harness's own twin changed.
  std::uint32_t steps = 0;
  /// Those of them on which nothing changed in the engine's shadows.
  std::vector<std::uint32_t> untested_frames;
  /// Failures that were expected, and so fail nothing.
  std::vector<KnownFailure> known_failures;
  /// Frames that were expected to fail, were tested, and passed.
  std::vector<std::uint32_t> now_passing;
};

/// An engine's part of a SoakResult.
struct EngineSoakTally {
  EngineInfo info;
  /// As in EngineEntry.
  std::uint64_t steps = 0;
  std::uint64_t untested_steps = 0;
};

/// Means over the frames after the warm-up.
struct ShadowDrawCount {
  std::string workload;
  /// The engine as it was named, the same followed by " invalidated", or a built-in policy.
  std::string cache;
  double draws = 0;
  std::uint32_t frames = 0;
};

struct EngineBenchResult {
  Environment environment;
  EngineInfo engine;
  std::vector<ShadowDrawCount> counts;
  /// A sentence for each thing that the counts do not tell.
  std::vector<std::string> unmeasured;
  /// A line for each workload on which the engine was stale, or failed.
  std::vector<std::string> problems;
  /// Whether the engine has a row for every workload.
  bool counted = true;
};

struct AdapterCheck {
  std::string name;
  /// Empty if it passed.
  std::string problem;
  /// Why it could not be made. Empty if it was.
  std::string skipped;
};

struct AdapterSelftestResult {
  Environment environment;
  EngineInfo engine;
  std::vector<AdapterCheck> checks;

  [[nodiscard]] bool passed() const {
    return std::ranges::all_of(checks, [](const AdapterCheck& check) { return check.problem.empty(); });
  }
};

}  // namespace shadowbench
