// All that `soak` reports, as plain data.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/check_result.hpp"

namespace shadowbench {

/// By the names of shadow_cache::TACTIC_NAMES. What never happened has no entry, and a policy that names no
/// tactics has none.
struct TacticCounts {
  using ByTactic = std::map<std::string, std::uint64_t>;

  /// The frames on which some light was under the tactic.
  ByTactic frames;
  /// From one tactic, then to another: the frames on which some light made that change.
  std::map<std::string, ByTactic> changes;

  bool operator==(const TacticCounts&) const = default;
};

/// What one policy and recorder did. It shows whether the soak made the cache work.
struct SoakEntry {
  std::string cache;
  std::string recorder;
  std::uint64_t frames_reused = 0;
  /// Rectangles that were less than a face.
  std::uint64_t partial_redraws = 0;
  /// Rectangles copied from a static layer.
  std::uint64_t restores = 0;
  /// In the atlas, and not the static layer.
  std::uint64_t texels_redrawn = 0;
  /// The most that the policy said it kept.
  std::uint64_t policy_bytes = 0;
  TacticCounts tactics;
  /// Absent if no episode allowed an age.
  std::optional<AgeSummary> ages;
  /// The most views of one frame that were drawn uncached for a plug-in that does not declare views.
  std::uint64_t uncached_views = 0;
};

struct SoakSample {
  std::uint64_t frames = 0;
  double seconds = 0;
  std::uint64_t resident_bytes = 0;
};

struct SoakCase {
  std::string file;
  std::uint32_t frames = 0;
  std::uint32_t steps = 0;
  /// Objects and the instances of blocks.
  std::uint32_t objects = 0;
};

struct SoakFailure {
  std::string cache;
  std::string recorder;
  std::uint32_t episode = 0;
  /// Up to the frame that failed.
  SoakCase original;
  SoakCase shrunk;
  std::uint32_t trials = 0;
  /// False if shrinking ran out of time.
  bool minimal = false;
  /// Whether `check` fails on the shrunk file. If not, the failure depends on more than the scenario.
  bool confirmed = false;
  /// What `check` says of the shrunk file or, unless confirmed, what the soak saw.
  Failure detail;
};

struct SoakResult {
  std::uint32_t seed = 0;
  std::uint32_t largest_face = 0;
  /// The file that was stirred. Empty if the scenes were invented.
  std::string scene;
  /// The planted fault. Empty if there is none.
  std::string blind;
  std::uint32_t episodes = 0;
  std::uint64_t frames = 0;
  /// Without shrinking.
  double seconds = 0;
  /// What the twin drew, and each entry was compared on.
  std::uint64_t texels = 0;
  std::vector<SoakEntry> entries;
  /// Faces that differ from the frame before, as users see them. Invented scenes are only looked at until the
  /// end of the first episode that has one, since reading maps back is slow.
  std::uint64_t changed_faces = 0;
  /// Why it tested nothing. Empty if a map changed.
  std::string untested;
  /// Edits played, by kind, with every kind listed. Of a stirred scene, as ScenarioResult::edits.
  std::map<std::string, std::uint64_t> edits;
  /// At evenly spaced frames, and the last.
  std::vector<SoakSample> memory;
  std::optional<SoakFailure> failure;
  /// Set, in place of `texels`, `entries` and `memory`, if a real engine was soaked.
  std::optional<EngineSoakTally> engine;

  [[nodiscard]] double frames_per_second() const {
    return seconds > 0 ? static_cast<double>(frames) / seconds : 0;
  }
};

}  // namespace shadowbench
