#pragma once

#include <optional>
#include <string>

#include "results/ages.hpp"
#include "results/budgets.hpp"

namespace shadowbench {

/// Such as "worst age 3 of 8 allowed, mean 1.42".
std::string ages_text(const AgeSummary& ages);

/// Such as "tiles resized to 64".
std::string tile_event_text(const TileEvent& tile);

/// The cells of the columns "worst age" and "mean age".
std::string worst_age_cell(const std::optional<AgeSummary>& ages);
std::string mean_age_cell(const std::optional<AgeSummary>& ages);

}  // namespace shadowbench
