#include "report/sections/age_report.hpp"

#include <fmt/format.h>

#include "report/table.hpp"

namespace shadowbench {

std::string ages_text(const AgeSummary& ages) {
  if (ages.late_texels == 0) return fmt::format("never late, with an age of {} allowed", ages.allowed);
  return fmt::format("worst age {} of {} allowed, mean {}", ages.worst, ages.allowed, figure(ages.mean));
}

std::string tile_event_text(const TileEvent& tile) {
  if (tile.event == "refused") return "no room for tiles";
  if (tile.size == 0) return "tiles " + tile.event;
  return fmt::format("tiles {} {} {}", tile.event, tile.event == "resized" ? "to" : "at", tile.size);
}

std::string worst_age_cell(const std::optional<AgeSummary>& ages) {
  return ages ? std::to_string(ages->worst) : "";
}

std::string mean_age_cell(const std::optional<AgeSummary>& ages) {
  if (!ages) return "";
  return ages->late_texels > 0 ? figure(ages->mean) : "-";
}

}  // namespace shadowbench
