// A scenario after loading: checked, expanded and compiled, so that playing it cannot fail.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/budget.hpp"
#include "scene/generate.hpp"

namespace shadowbench {

struct Expectation {
  std::optional<bool> changes;
  /// Per policy name, exactly the lights that it redraws.
  std::map<std::string, std::vector<std::string>> redrawn;
  /// Per cookie layer, the parts of its status that the step names.
  struct CookieStatus {
    std::optional<std::string> state;
    std::optional<bool> filled;
    /// Text that the reason contains.
    std::optional<std::string> reason;
  };
  std::map<std::uint32_t, CookieStatus> cookies;
};

struct Step {
  std::uint32_t frame = 0;
  /// What the step edits, for messages, such as "objects.crate.position". Empty if it edits nothing.
  std::string summary;
  Expectation expect;
};

/// The first scene and the compiled edits, which only World reads.
struct Script;
struct HeldMotion;

struct Scenario {
  std::string name;
  /// Empty for a scene that flags describe.
  std::filesystem::path file;
  std::optional<GenerateOptions> generated;
  std::uint32_t frames = 2;
  /// In frame order.
  std::vector<Step> steps;
  /// Ascending.
  std::vector<std::uint32_t> golden_frames;
  /// Those that the file lists and LoadOptions::frames cuts off.
  std::vector<std::uint32_t> cut_golden_frames;
  /// Whether steps or an imported animation edit the scene, and not only endless motion.
  bool scripted = false;
  /// If set, the script stops after frame 0, and only this moves.
  std::shared_ptr<const HeldMotion> held;
  /// What loading skipped or assumed, each to be said once.
  std::vector<std::string> notes;
  std::shared_ptr<const Script> script;
  Budget budget;
  /// Whether flags changed what is put off, so that the script's redraws are no longer to be expected.
  bool rebudgeted = false;
};

}  // namespace shadowbench
