// Flags that several commands share, and what they stand for.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "gpu/device_info.hpp"
#include "plugin/policy_source.hpp"
#include "render/graphics.hpp"
#include "results/recorder_kind.hpp"
#include "scene/load.hpp"

namespace shadowbench {

/// --device, --validate, --labels and --timeout.
std::vector<Flag> device_flags();
DeviceOptions device_options(const Arguments& arguments);

Flag outside_files_flag();
/// What a budget's flag takes in place of a number.
inline constexpr std::string_view NO_LIMIT = "none";
/// --max-age and the limits on work. A scenario that a command saves holds what they say.
std::vector<Flag> budget_flags();
BudgetFlags budget_overrides(const Arguments& arguments);
std::vector<Flag> packing_flags();
PackingFlags packing_overrides(const Arguments& arguments);
/// The flags that describe a generated scene, with those above, --frames and --allow-outside-files.
std::vector<Flag> scene_flags();
std::vector<Flag> scene_flags_without_budget();
/// Those of them that describe a generated scene.
std::vector<Flag> generator_flags();
/// Whether, without a file, the flags ask for a generated scene.
bool describes_scene(const Arguments& arguments);
GenerateOptions generate_options(const Arguments& arguments);
LoadOptions load_options(const Arguments& arguments);
/// Loads one file and says its notes.
std::shared_ptr<const Scenario> scenario_with_notes(const std::filesystem::path& file,
                                                    const LoadOptions& options);
/// The same under the flags. Those that only a generated scene takes are refused.
std::shared_ptr<const Scenario> scenario_from_file(const std::filesystem::path& file,
                                                   const Arguments& arguments);
/// The one operand's file or, without one, the generated scene.
std::shared_ptr<const Scenario> selected_scenario(const Arguments& arguments);

/// `defaults` is a comma-separated list, for the help and for when the flag is absent.
Flag cache_flag(std::string_view defaults);
std::vector<PolicySource> selected_policies(const Arguments& arguments, std::string_view defaults);
/// A command that times policies calls this before it opens a device, to outlive a plug-in that crashes or
/// hangs.
void supervise_timed_plugins(const Arguments& arguments);
Flag recorder_flag(std::string_view defaults);
std::vector<RecorderKind> selected_recorders(const Arguments& arguments, std::string_view defaults);

Flag out_flag();
std::filesystem::path out_folder(const Arguments& arguments);

Flag json_flag();
/// Prints what a person reads: to standard output, or to standard error under `--json -`.
void print_text(const Arguments& arguments, std::string_view text);
/// Writes the result where --json says, if it was given.
void write_json_result(const Arguments& arguments, std::string_view json);

}  // namespace shadowbench
