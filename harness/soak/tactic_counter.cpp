#include "soak/tactic_counter.hpp"

#include <set>
#include <utility>

namespace shadowbench::soak {

void TacticCounter::count(const WorldState& state, std::span<const shadow_cache::Tactic> tactics,
                          TacticCounts& counts) {
  const auto before = std::exchange(before_, {});
  std::set<std::string_view> used;
  std::set<std::pair<std::string_view, std::string_view>> changes;
  for (std::size_t index = 0; index < std::min(tactics.size(), state.lights.size()); ++index) {
    const LightState& light = state.lights[index];
    if (!light.has_map()) continue;
    const std::string_view now = shadow_cache::TACTIC_NAMES.at(static_cast<std::size_t>(tactics[index]));
    used.insert(before_[light.id] = now);
    if (const auto was = before.find(light.id); was != before.end() && was->second != now)
      changes.emplace(was->second, now);
  }
  for (const std::string_view tactic : used) ++counts.frames[std::string(tactic)];
  for (const auto& [from, to] : changes) ++counts.changes[std::string(from)][std::string(to)];
}

}  // namespace shadowbench::soak
