// Flags of the commands that play scenarios against the twin.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "check/check.hpp"
#include "check/selection.hpp"
#include "cli/arguments.hpp"
#include "cli/progress_line.hpp"

namespace shadowbench {

using Scenarios = std::vector<std::shared_ptr<const Scenario>>;

Flag blind_flag();
/// Null without --blind.
const PlantedFault* selected_fault(const Arguments& arguments);
const PlantedFault& fault_named(std::string_view flag, std::string_view name);

Flag filter_flag();
/// The operands' files and folders, or the shipped scenarios, under --filter.
ScenarioFiles selected_files(const Arguments& arguments);
std::optional<Shard> selected_shard(const Arguments& arguments);
/// Loads them all first, so that a bad file is refused before any is played.
Scenarios load_scenarios(const ScenarioFiles& files, const Arguments& arguments);

/// Those of `flags` that were given, as CheckOptions::flags takes them.
std::string flags_to_repeat(const Arguments& arguments, const std::vector<Flag>& flags);

Flag no_stir_flag();
Flag golden_flag();

/// --cache, --recorder, --blind, --golden, --out and --json, with the scene and device flags.
std::vector<Flag> check_flags();
/// `line` shows the progress, and must outlive the options.
CheckOptions check_options(const Arguments& arguments, ProgressLine& line);
/// `check_scenarios`, with the result marked by its program, machine and shard.
CheckResult check_shard(Graphics& graphics, const Scenarios& scenarios, const CheckOptions& options,
                        std::optional<Shard> shard);

/// Prints to standard error, out of the line's way.
std::function<void(const std::string&)> warning_printer(ProgressLine& line);

}  // namespace shadowbench
