// Timing a file's scene with --movers and --moving-lights.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "cli/arguments.hpp"
#include "measure/workload.hpp"
#include "stir/level_movers.hpp"

namespace shadowbench {

/// The scene flags that were given, but for the two that a file takes too.
Arguments without_movers(const Arguments& arguments);

/// The one operand, if it is a file and the scene flags describe no other scene.
std::optional<std::filesystem::path> timed_file(const Arguments& arguments);

/// A file's scene, and the workloads that the two flags make of it.
class TimedLevel {
 public:
  explicit TimedLevel(std::shared_ptr<const Scenario> scenario) : scenario_(std::move(scenario)) {}

  /// The scene as it plays or, with either flag, held still but for so many movers.
  std::shared_ptr<const Scenario> under(const Arguments& arguments);
  /// They are looked for only when first asked for, which takes a while in a large level.
  const LevelMovers& movers();

 private:
  std::shared_ptr<const Scenario> scenario_;
  std::optional<LevelMovers> movers_;
};

/// The one operand's scene under the two flags or, without an operand, the generated scene.
Workload selected_workload(const Arguments& arguments);

}  // namespace shadowbench
