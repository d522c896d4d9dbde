#include "cli/sweep_flag.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cli/common_flags.hpp"
#include "cli/level_flags.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "scene/scene_flags.hpp"

namespace shadowbench {
namespace {

[[noreturn]] void refuse_sweep(std::string_view cause) {
  throw InputError(fmt::format("--sweep: {}", cause));
}

/// These override a file's own, and so can be swept over any scene.
constexpr std::array<std::string_view, 4> OVERRIDING_FLAGS = {"budget-faces", "budget-draws", "max-age",
                                                              "atlas-size"};

/// The key may be spelt as a flag or as in a scenario.
std::string swept_flag(std::string key) {
  key.erase(0, key.find_first_not_of(" -"));
  key.erase(key.find_last_not_of(' ') + 1);
  std::ranges::replace(key, '_', '-');
  std::vector<std::string> flags = {"preset"};
  for (const SceneCount& count : SCENE_COUNTS) {
    if (!count.is_switch) flags.push_back(count.flag());
  }
  flags.insert(flags.end(), OVERRIDING_FLAGS.begin(), OVERRIDING_FLAGS.end());
  return flags[choose("sweep", key, std::vector<std::string_view>(flags.begin(), flags.end()))];
}

/// Null for the preset.
const SceneCount* count_of_flag(const std::string& flag) {
  const auto* const count = std::ranges::find(SCENE_COUNTS, flag, &SceneCount::flag);
  return count != SCENE_COUNTS.end() ? count : nullptr;
}

void add_generated(SweptWorkloads& swept, const Arguments& flags, const SceneCount* count) {
  const GenerateOptions scene = generate_options(flags);
  const std::string value = count != nullptr ? fmt::to_string(count->value(scene)) : scene.preset;
  if (std::ranges::count(swept.sweep.points, value, &SweepPoint::value) == 0)
    swept.add(value, scene, load_options(flags));
}

void add_overridden(SweptWorkloads& swept, const Arguments& flags, const std::string& value) {
  if (std::ranges::count(swept.sweep.points, value, &SweepPoint::value) > 0) return;
  const std::string name = swept.sweep.key + "=" + value;
  swept.workloads.push_back({name, selected_scenario(flags)});
  swept.sweep.points.push_back({value, name});
}

std::vector<std::string> listed_values(std::string_view list) {
  std::vector<std::string> values = comma_separated(list);
  if (values.empty()) refuse_sweep("the list is empty");
  if (values.size() > MAX_SWEPT_VALUES)
    refuse_sweep(fmt::format("{} values are more than the limit of {}", values.size(), MAX_SWEPT_VALUES));
  for (const std::string& value : values) {
    if (value.size() == 3 && value.starts_with('0') && value[1] != '.')
      refuse_sweep(fmt::format("{} looks like the end of a larger number; write that without commas",
                               in_quotes(value)));
  }
  return values;
}

SweptWorkloads level_sweep(const std::string& file, const SceneCount* count,
                           const std::vector<std::string>& values, const Arguments& arguments) {
  const std::string flag = count != nullptr ? count->flag() : "preset";
  if (flag != "movers" && flag != "moving-lights" && flag != "size") {
    refuse_sweep(fmt::format(
        "{} varies a generated scene, so it cannot go with {}; movers, moving-lights and size can", flag,
        printable(file)));
  }
  TimedLevel level(scenario_from_file(file, without_movers(arguments)));
  SweptWorkloads swept{{std::string(count->key)}};
  for (const std::string& typed : values) {
    Words words = given_words(arguments, scene_flags());
    words.push_back(fmt::format("--{}={}", flag, typed));
    try {
      const Arguments flags(scene_flags(), words);
      const std::string value = std::to_string(flags.whole_number(flag, 0, UINT32_MAX).value());
      if (std::ranges::count(swept.sweep.points, value, &SweepPoint::value) > 0) continue;
      if (flag == "size") level = TimedLevel(load_scenario(file, load_options(flags)));
      swept.add(value, level.under(flags));
    } catch (const InputError& error) {
      refuse_sweep(fmt::format("at {}={}: {}", flag, printable(typed), error.what()));
    }
  }
  return swept;
}

}  // namespace

Flag sweep_flag() {
  return {"sweep", "KEY=LIST",
          "one workload for each value of a scene flag, as in movers=0,1,10,50 or budget-faces=8,32,none"};
}

std::optional<SweptWorkloads> selected_sweep(const Arguments& arguments) {
  const std::optional<std::string> given = arguments.text("sweep");
  if (!given) return std::nullopt;
  const std::size_t equals = given->find('=');
  if (equals == std::string::npos)
    refuse_sweep(fmt::format("expected KEY=LIST, such as movers=0,1,10,50, and got {}", in_quotes(*given)));
  const std::string flag = swept_flag(given->substr(0, equals));
  const bool overrides = std::ranges::count(OVERRIDING_FLAGS, std::string_view(flag)) > 0;
  if (arguments.has(flag)) refuse_sweep(fmt::format("it sets --{} itself, so leave that flag out", flag));
  if (const std::vector<std::string>& files = arguments.operands(0, 1); !files.empty() && !overrides)
    return level_sweep(files.front(), count_of_flag(flag),
                       listed_values(std::string_view(*given).substr(equals + 1)), arguments);

  SweptWorkloads swept{{flag}};
  std::ranges::replace(swept.sweep.key, '-', '_');
  for (const std::string& typed : listed_values(std::string_view(*given).substr(equals + 1))) {
    Words words = given_words_and_operands(arguments, scene_flags());
    words.insert(words.begin(), fmt::format("--{}={}", flag, typed));
    try {
      const Arguments flags(scene_flags(), words);
      overrides ? add_overridden(swept, flags, typed) : add_generated(swept, flags, count_of_flag(flag));
    } catch (const InputError& error) {
      refuse_sweep(fmt::format("at {}={}: {}", flag, printable(typed), error.what()));
    }
  }
  return swept;
}

}  // namespace shadowbench
