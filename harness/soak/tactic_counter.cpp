#include "soak/tactic_counter.hpp"

#include <set>
#include <utility>

namespace shadowbench::soak {

void TacticCounter::count(const shadow_cache::FrameInputs& frame,
                          std::span<const shadow_cache::Tactic> tactics, TacticCounts& counts) {
  const auto before = std::exchange(before_, {});
  std::set<std::string_view> used;
  std::set<std::pair<std::string_view, std::string_view>> changes;
  const std::uint32_t lights = frame.lights.count;
  for (std::uint32_t index = 0; index < std::min<std::size_t>(tactics.size(), lights + frame.views.count);
       ++index) {
    const bool is_view = index >= lights;
    if (is_view ? frame.views.entries[index - lights].wanted == 0 : !frame.owns_row(index)) continue;
    const std::pair key(is_view, is_view ? frame.views.entries[index - lights].id : frame.lights.ids[index]);
    const std::string_view now = shadow_cache::TACTIC_NAMES.at(static_cast<std::size_t>(tactics[index]));
    used.insert(before_[key] = now);
    if (const auto was = before.find(key); was != before.end() && was->second != now)
      changes.emplace(was->second, now);
  }
  for (const std::string_view tactic : used) ++counts.frames[std::string(tactic)];
  for (const auto& [from, to] : changes) ++counts.changes[std::string(from)][std::string(to)];
}

}  // namespace shadowbench::soak
