#include "cli/level_flags.hpp"

#include "cli/common_flags.hpp"

namespace shadowbench {

Arguments without_movers(const Arguments& arguments) {
  std::vector<Flag> flags = scene_flags();
  std::erase_if(flags,
                [](const Flag& flag) { return flag.name == "movers" || flag.name == "moving-lights"; });
  return {scene_flags(), given_words(arguments, flags)};
}

std::optional<std::filesystem::path> timed_file(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands(0, SIZE_MAX);
  std::error_code ignored;
  if (operands.size() != 1 || !std::filesystem::is_regular_file(operands.front(), ignored) ||
      describes_scene(without_movers(arguments)))
    return std::nullopt;
  return operands.front();
}

std::shared_ptr<const Scenario> TimedLevel::under(const Arguments& arguments) {
  const std::optional<std::uint32_t> casters = arguments.whole_number("movers", 0, UINT32_MAX);
  const std::optional<std::uint32_t> lights = arguments.whole_number("moving-lights", 0, UINT32_MAX);
  return casters || lights ? movers().scene(casters.value_or(0), lights.value_or(0)) : scenario_;
}

const LevelMovers& TimedLevel::movers() {
  return movers_ ? *movers_ : movers_.emplace(scenario_);
}

Workload selected_workload(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.operands(0, 1);
  if (files.empty()) return workload_of(selected_scenario(arguments));
  return workload_of(
      TimedLevel(scenario_from_file(files.front(), without_movers(arguments))).under(arguments));
}

}  // namespace shadowbench
