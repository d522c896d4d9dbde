#include "cli/check_flags.hpp"

#include <cerrno>
#include <charconv>

#include <fmt/format.h>

#include "cli/common_flags.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view CHECKED_RECORDERS = "indirect";

std::vector<std::string_view> fault_names() {
  std::vector<std::string_view> names;
  for (const PlantedFault& fault : planted_faults()) names.push_back(fault.name);
  return names;
}

/// Found from where the program stands. Their goldens lie beside it.
std::filesystem::path shipped_scenes_folder() {
  const std::filesystem::path above = this_program().parent_path().parent_path();
  const std::filesystem::path installed = above / "share/shadowbench/scenes";
  const std::filesystem::path checkout = above / "scenes";
  for (const std::filesystem::path& folder : {installed, checkout}) {
    if (std::filesystem::is_directory(folder)) return folder;
  }
  throw InputError(fmt::format("the shipped scenarios are in neither {} nor {}",
                               printable(installed.string()), printable(checkout.string())));
}

}  // namespace

std::string flags_to_repeat(const Arguments& arguments, const std::vector<Flag>& flags) {
  std::string words;
  for (const Flag& flag : flags) {
    if (!arguments.has(flag.name)) continue;
    words += " --" + flag.name;
    if (!flag.value.empty()) words += " " + shell_word(*arguments.text(flag.name));
  }
  return words;
}

Flag blind_flag() {
  return {"blind", "INPUT",
          "plant a fault by hiding one input from the policy: models, materials, pixels, or another that "
          "`shadowbench selftest --list` names"};
}

const PlantedFault& fault_named(std::string_view flag, std::string_view name) {
  return planted_faults()[choose(flag, name, fault_names())];
}

const PlantedFault* selected_fault(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.text("blind");
  return name ? &fault_named("blind", *name) : nullptr;
}

Flag filter_flag() {
  return {"filter", "PATTERN", "only scenarios whose name contains this or matches * and ?; repeatable"};
}

ScenarioFiles selected_files(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands(0, SIZE_MAX);
  ScenarioFiles given(operands.begin(), operands.end());
  if (given.empty()) given = {shipped_scenes_folder()};
  return filtered(scenario_files(given), arguments.texts("filter"));
}

std::optional<Shard> selected_shard(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("shard");
  if (!text) return std::nullopt;
  Shard shard{0, 0};
  const char* end = text->data() + text->size();
  const char* rest = std::from_chars(text->data(), end, shard.index).ptr;
  if (*rest == '/') rest = std::from_chars(rest + 1, end, shard.count).ptr;
  if (rest != end || shard.index < 1 || shard.index > shard.count) {
    throw InputError(fmt::format("--shard: {} is not I/N with I from 1 to N, such as 2/4", in_quotes(*text)));
  }
  return shard;
}

Scenarios load_scenarios(const ScenarioFiles& files, const Arguments& arguments) {
  Scenarios scenarios;
  for (const std::filesystem::path& file : files) scenarios.push_back(scenario_from_file(file, arguments));
  return scenarios;
}

Flag no_stir_flag() {
  return {"no-stir", "", "play a model or a still scene as it is, with no edits added to test it"};
}

Flag golden_flag() {
  return {"golden", "DIR", "where goldens live (default: golden, beside the scenario's folder)"};
}

std::vector<Flag> check_flags() {
  return joined_flags({{cache_flag(CHECKED_POLICIES), recorder_flag(CHECKED_RECORDERS), blind_flag(),
                        golden_flag(), out_flag(), json_flag()},
                       scene_flags(),
                       device_flags()});
}

std::function<void(const std::string&)> warning_printer(ProgressLine& line) {
  return [&line](const std::string& message) {
    line.erase();
    fmt::print(stderr, "warning: {}\n", message);
  };
}

CheckOptions check_options(const Arguments& arguments, ProgressLine& line) {
  return {.policies = selected_policies(arguments, CHECKED_POLICIES),
          .recorders = selected_recorders(arguments, CHECKED_RECORDERS),
          .fault = selected_fault(arguments),
          .golden_folder = arguments.text("golden"),
          .overrides = load_options(arguments),
          .stir = !arguments.has("no-stir"),
          .out = out_folder(arguments),
          .program = shell_word(program_invocation_name),
          .flags = flags_to_repeat(arguments, joined_flags({budget_flags(), device_flags()})),
          .scene_flags =
              flags_to_repeat(arguments, joined_flags({scene_flags_without_budget(), {no_stir_flag()}})),
          .progress = [&line](double done, std::string_view scenario) { line.show(done, scenario); },
          .warn = warning_printer(line)};
}

CheckResult check_shard(Graphics& graphics, const Scenarios& scenarios, const CheckOptions& options,
                        std::optional<Shard> shard) {
  mark_proposals_left_over(options.out, shard);
  CheckOptions of_shard = options;
  of_shard.shard = shard;
  CheckResult result = check_scenarios(graphics, scenarios, of_shard);
  result.shard = shard;
  return result;
}

}  // namespace shadowbench
