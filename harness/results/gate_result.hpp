#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/bench_result.hpp"

namespace shadowbench {

/// From best to worst. `added` is a case that has nothing to be compared with yet.
enum class Verdict : std::uint8_t { added, pass, undecided, slower, vanished, error };
inline constexpr std::array<std::string_view, 6> VERDICT_NAMES = {"added",  "pass",     "undecided",
                                                                  "slower", "vanished", "error"};

constexpr std::string_view verdict_name(Verdict verdict) {
  return VERDICT_NAMES.at(static_cast<std::size_t>(verdict));
}

constexpr bool is_failure(Verdict verdict) {
  return verdict >= Verdict::slower;
}

/// Our time over theirs.
struct PairedTimes {
  double ratio = 1;
  /// Absent while there are too few pairs.
  std::optional<double> low;
  std::optional<double> high;
  /// The highest ratio that passes.
  double limit = 1;
  double ours_us = 0;
  double theirs_us = 0;
  std::uint32_t pairs = 0;
};

/// A counter with the most that a baseline allows, or "speedup" with the least.
struct BudgetUse {
  std::string name;
  double value = 0;
  double limit = 0;
};

struct GateCase {
  CaseId id;
  Verdict verdict = Verdict::undecided;
  std::optional<PairedTimes> times;
  std::vector<BudgetUse> budgets;
  /// What a person should know beyond the figures.
  std::string note;
  /// For a script, whose `times` are of its mean frame: those of its dearest frame.
  std::optional<PairedTimes> dearest;
};

struct GateResult {
  Environment environment;
  /// The other program or policy, or the baseline file.
  std::string against;
  double seconds = 0;
  std::vector<GateCase> cases;

  /// The worst of the cases'.
  [[nodiscard]] Verdict verdict() const {
    Verdict worst = Verdict::pass;
    for (const GateCase& gated : cases) worst = gated.verdict > worst ? gated.verdict : worst;
    return worst;
  }
};

struct BaselineCase {
  CaseId id;
  std::string fingerprint;
  /// The most that passes.
  CounterMeans counters{};
  std::optional<double> least_speedup;
  /// For a script: the counters are over one whole pass, and the speed-up is one of mean times. Version 0.1.0
  /// saved a script's budgets as it did any others.
  bool whole_script = false;
};

struct Baseline {
  std::vector<std::string> scene_flags;
  /// The counters are means over this many frames.
  std::uint32_t frames = 0;
  /// Where the speed-ups were measured. Absent if there are none.
  std::optional<Environment> timed_on;
  std::vector<BaselineCase> cases;
  /// From the baseline's own folder. Empty if the flags describe the scene.
  std::string scene_file;
  /// Where it was read from.
  std::string file;
};

/// How often the gate gave each answer when a program with added work was held against itself.
struct CalibrationLevel {
  /// A fraction of each frame's time.
  double added_work = 0;
  std::uint32_t passed = 0;
  std::uint32_t slower = 0;
  std::uint32_t undecided = 0;
  double seconds = 0;

  [[nodiscard]] std::uint32_t trials() const { return passed + slower + undecided; }
};

struct Calibration {
  Environment environment;
  std::vector<std::string> cases;
  double budget = 0;
  /// The first has no added work.
  std::vector<CalibrationLevel> levels;
  /// The least added work that was missed in no trial, or in at most one of every twenty.
  std::optional<double> smallest_detected;

  [[nodiscard]] double false_alarm_rate() const {
    return double{1} * levels.front().slower / levels.front().trials();
  }
};

}  // namespace shadowbench
