#include "cli/common_flags.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "plugin/plugin_policy.hpp"
#include "plugin/supervisor.hpp"
#include "scene/limits.hpp"
#include "scene/scene_flags.hpp"

namespace shadowbench {
namespace {

/// --size also overrides a file's own, so it is one of the LoadOptions.
bool is_generator_flag(const SceneCount& count) {
  return count.field != &GenerateOptions::size;
}

/// Empty if there is none.
std::string first_generator_flag(const Arguments& arguments) {
  if (arguments.has("preset")) return "preset";
  for (const SceneCount& count : SCENE_COUNTS) {
    if (is_generator_flag(count) && arguments.has(count.flag())) return count.flag();
  }
  return {};
}

std::optional<std::uint32_t> budget_limit(const Arguments& arguments, std::string_view flag) {
  if (arguments.text(flag) == NO_LIMIT) return 0;
  const std::optional<std::uint32_t> limit = arguments.whole_number(flag, 0, UINT32_MAX);
  if (limit == 0U)
    throw InputError(fmt::format("--{}: a budget of 0 could draw nothing: the least is 1, or {} for no limit",
                                 flag, NO_LIMIT));
  return limit;
}

std::vector<std::string> list_or(const Arguments& arguments, std::string_view flag,
                                 std::string_view defaults) {
  return arguments.has(flag) ? arguments.list(flag) : comma_separated(defaults);
}

}  // namespace

std::vector<Flag> device_flags() {
  return {{"device", "NAME", "a device's index, or part of its name (default: the best one)"},
          {"validate", "", "Khronos and synchronization validation; any message fails the run"},
          {"labels", "", "debug labels per light and face, as there are under RenderDoc"},
          {"timeout", "SECONDS", "the longest wait on a device or plug-in (default 60)"}};
}

DeviceOptions device_options(const Arguments& arguments) {
  return {.selector = arguments.text("device").value_or(""),
          .validate = arguments.has("validate"),
          .labels = arguments.has("labels"),
          .timeout_seconds =
              arguments.number("timeout", 0.001, 86'400).value_or(DeviceOptions{}.timeout_seconds)};
}

Flag outside_files_flag() {
  return {"allow-outside-files", "", "let a glTF model read files outside its own folder"};
}

std::vector<Flag> budget_flags() {
  return {{"max-age", "N", "frames by which a texel may be late (default: the scenario's, or 0)"},
          {"budget-faces", "N", "faces that a cache may redraw on one frame, or none; needs an age"},
          {"budget-draws", "N", "meshes that a cache may draw on one frame, or none; needs an age"}};
}

BudgetFlags budget_overrides(const Arguments& arguments) {
  return {.max_age = arguments.whole_number("max-age", 0, scene_limits::MAX_AGE),
          .faces = budget_limit(arguments, "budget-faces"),
          .draws = budget_limit(arguments, "budget-draws")};
}

std::vector<Flag> packing_flags() {
  return {
      {"atlas", "KIND", "rows, or packed: all maps in one square atlas (default: the scenario's, or rows)"},
      {"atlas-size", "N", "texels along the side of a packed atlas (default 4096)"},
      {"auto-sizes", "", "in a packed atlas, let each light's size follow its size on screen"}};
}

PackingFlags packing_overrides(const Arguments& arguments) {
  PackingFlags flags = {.size = arguments.whole_number("atlas-size", scene_limits::LEAST_PACKED_SIZE,
                                                       scene_limits::PACKED_SIZE),
                        .auto_sizes = arguments.has("auto-sizes")};
  if (const auto kind = arguments.choice("atlas", ATLAS_KINDS))
    flags.packed = ATLAS_KINDS.at(*kind) == "packed";
  if (const std::string cause = not_a_power_of_two(flags.size.value_or(1)); !cause.empty())
    throw InputError("--atlas-size: " + cause);
  if (flags.packed == false && (flags.size || flags.auto_sizes))
    throw InputError(fmt::format("--{} is for a packed atlas, so it cannot go with --atlas rows",
                                 flags.size ? "atlas-size" : "auto-sizes"));
  return flags;
}

std::vector<Flag> scene_flags() {
  return joined_flags({scene_flags_without_budget(), budget_flags()});
}

std::vector<Flag> generator_flags() {
  std::vector<Flag> flags = {
      {"preset", "NAME",
       fmt::format("the generated scene: {} (default yard)", fmt::join(PRESET_NAMES, ", "))}};
  const GenerateOptions yard;
  for (const SceneCount& count : SCENE_COUNTS) {
    if (!is_generator_flag(count)) continue;
    if (count.is_switch) {
      flags.push_back({count.flag(), "", std::string(count.help)});
      continue;
    }
    flags.push_back({count.flag(), count.field != nullptr ? "N" : "X",
                     fmt::format("{} (default {})", count.help, count.value(yard))});
  }
  for (Flag& flag : flags) flag.generates_scene = true;
  return flags;
}

std::vector<Flag> scene_flags_without_budget() {
  return joined_flags({generator_flags(),
                       packing_flags(),
                       {{"size", "N", "texels along a face's side (default: the file's own, or 256)"},
                        {"frames", "N", "frames to play, in place of the scene's own number"},
                        outside_files_flag()}});
}

bool describes_scene(const Arguments& arguments) {
  return !first_generator_flag(arguments).empty() || packing_overrides(arguments).any();
}

GenerateOptions generate_options(const Arguments& arguments) {
  GenerateOptions options =
      preset_defaults(PRESET_NAMES.at(arguments.choice("preset", PRESET_NAMES).value_or(0)),
                      arguments.whole_number("meshes", 0, UINT32_MAX).value_or(GenerateOptions{}.meshes));
  for (const SceneCount& count : SCENE_COUNTS) {
    if (!is_generator_flag(count) || !arguments.has(count.flag())) continue;
    if (count.is_switch) {
      options.*count.field = 1;
    } else if (count.field != nullptr) {
      options.*count.field = *arguments.whole_number(count.flag(), 0, UINT32_MAX);
    } else {
      options.*count.real_field = *arguments.number(count.flag(), 0, UINT32_MAX);
    }
  }
  options.size = load_options(arguments).size.value_or(options.size);
  return options;
}

LoadOptions load_options(const Arguments& arguments) {
  return {.size = arguments.whole_number("size", 1, scene_limits::FACE_SIZE),
          .frames = arguments.whole_number("frames", 1, scene_limits::FRAMES),
          .allow_outside_files = arguments.has("allow-outside-files"),
          .budget = budget_overrides(arguments),
          .packing = packing_overrides(arguments)};
}

std::shared_ptr<const Scenario> scenario_from_file(const std::filesystem::path& file,
                                                   const Arguments& arguments) {
  if (!first_generator_flag(arguments).empty()) {
    throw InputError(fmt::format("--{}: describes a generated scene, so it cannot go with {}",
                                 first_generator_flag(arguments), printable(file.string())));
  }
  LoadOptions options = load_options(arguments);
  options.adapt_to_overrides = arguments.operands(0, SIZE_MAX).empty();
  return scenario_with_notes(file, options);
}

std::shared_ptr<const Scenario> scenario_with_notes(const std::filesystem::path& file,
                                                    const LoadOptions& options) {
  const ProtectedInputs inputs;
  std::shared_ptr<const Scenario> scenario = load_scenario(file, options);
  for (const std::string& note : scenario->notes) fmt::print(stderr, "note: {}\n", printable(note));
  return scenario;
}

std::shared_ptr<const Scenario> selected_scenario(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.operands(0, 1);
  if (!files.empty()) return scenario_from_file(files.front(), arguments);
  return generate_scenario(generate_options(arguments), load_options(arguments));
}

Flag cache_flag(std::string_view defaults) {
  return {"cache", "LIST",
          fmt::format("policies: {}, or a plug-in's path (default {})",
                      fmt::join(shadow_cache::POLICY_NAMES, ", "), defaults)};
}

std::vector<PolicySource> selected_policies(const Arguments& arguments, std::string_view defaults) {
  std::vector<PolicySource> policies;
  for (const std::string& item : list_or(arguments, "cache", defaults)) {
    if (names_plugin(item)) {
      policies.push_back(plugin_policy(item, {.timeout_seconds = device_options(arguments).timeout_seconds}));
      continue;
    }
    const std::string name(shadow_cache::POLICY_NAMES.at(choose("cache", item, shadow_cache::POLICY_NAMES)));
    if (std::ranges::count(policies, name, &PolicySource::name) == 0)
      policies.push_back(built_in_policy(name));
  }
  return policies;
}

void supervise_timed_plugins(const Arguments& arguments) {
  if (std::ranges::any_of(arguments.list("cache"), names_plugin)) {
    continue_under_supervisor(device_options(arguments).timeout_seconds);
  }
}

Flag recorder_flag(std::string_view defaults) {
  return {"recorder", "LIST",
          fmt::format("recorders: {} (default {})", fmt::join(RECORDER_NAMES, ", "), defaults)};
}

std::vector<RecorderKind> selected_recorders(const Arguments& arguments, std::string_view defaults) {
  std::vector<RecorderKind> recorders;
  for (const std::string& item : list_or(arguments, "recorder", defaults)) {
    const auto kind = static_cast<RecorderKind>(choose("recorder", item, RECORDER_NAMES));
    if (std::ranges::count(recorders, kind) == 0) recorders.push_back(kind);
  }
  return recorders;
}

Flag out_flag() {
  return {"out", "DIR", "where images and results go (default out)"};
}

std::filesystem::path out_folder(const Arguments& arguments) {
  return arguments.text("out").value_or("out");
}

Flag json_flag() {
  return {"json", "FILE", "write the result as JSON; - prints that and nothing else"};
}

void print_text(const Arguments& arguments, std::string_view text) {
  std::FILE* const stream = arguments.text("json") == "-" ? stderr : stdout;
  fmt::print(stream, "{}", text);
  std::fflush(stream);
}

void write_json_result(const Arguments& arguments, std::string_view json) {
  const std::optional<std::string> file = arguments.text("json");
  if (file == "-") {
    fmt::print("{}", json);
  } else if (file) {
    write_file(*file, json);
  }
}

}  // namespace shadowbench
