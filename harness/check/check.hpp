// Playing scenarios against the twin, their expectations and their goldens.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/faults/faults.hpp"
#include "check/goldens/proposal.hpp"
#include "render/graphics.hpp"
#include "results/check_result.hpp"
#include "results/recorder_kind.hpp"
#include "scene/load.hpp"

namespace shadowbench {

inline constexpr std::string_view CHECKED_POLICIES = "scene,precise,layered";

/// Told how much is done, from 0 to 1, and the scenario that is playing.
using CheckProgress = std::function<void(double done, std::string_view scenario)>;

enum class GoldenUse : std::uint8_t {
  ignore,
  compare,
  /// Propose new ones for those that would fail, except on frames that fail the twin.
  approve,
};

struct CheckOptions {
  std::vector<PolicySource> policies;
  std::vector<RecorderKind> recorders = {RecorderKind::indirect};
  /// Planted in every policy.
  const PlantedFault* fault = nullptr;
  /// By default `golden` beside each scenario's folder.
  std::optional<std::filesystem::path> golden_folder;
  GoldenUse goldens = GoldenUse::compare;
  /// What --size and --frames changed in the scenarios, which must not harm their goldens.
  LoadOptions overrides;
  /// Whether a scenario that --size resizes is held to the twin and its cookies alone, since its goldens and
  /// other expectations were made for its own size.
  bool skip_what_size_changes = false;
  /// Whether scenarios that need it are stirred. Their files are then read again.
  bool stir = false;
  std::optional<Shard> shard;
  /// Images of failures go below it.
  std::filesystem::path out = "out";
  /// How a failure's commands name the program, as a shell word.
  std::string program = "shadowbench";
  /// What those commands need beyond the scenario, policy, recorder, fault and folders: shell words, each
  /// after a space.
  std::string flags;
  /// More of them, which describe or change the scene. A saved scenario needs none.
  std::string scene_flags;
  CheckProgress progress;
  /// Told of each cookie fill that is refused.
  std::function<void(const std::string&)> warn;
  /// Called with each scenario's results as soon as they are known.
  std::function<void(std::span<const ScenarioResult>)> finished;
  /// With GoldenUse::approve, called with what would change in each scenario's goldens.
  std::function<void(const Proposal&)> proposed;
};

/// A path as a command's word that cannot be taken for a flag.
std::string path_word(const std::filesystem::path& path);

/// One entry per scenario, policy and recorder, in that order, with a scene's stirred entries after its own.
/// A policy that fails on the scene's own frames is not stirred. A PolicyError fails its entry alone. Throws
/// InputError for a corrupt golden, and before anything is played for a scenario that is too large.
CheckResult check_scenarios(Graphics& graphics, std::span<const std::shared_ptr<const Scenario>> scenarios,
                            const CheckOptions& options);

}  // namespace shadowbench
