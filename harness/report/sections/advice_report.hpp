// The advice, for people and for scripts.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/results.hpp"
#include "results/advice.hpp"

namespace shadowbench {

/// For the first timings of the results. Nothing without any.
std::optional<Advice> advice_of(const Results& results);

/// A sentence or two on one topic. They can be read without its name.
struct AdviceLine {
  std::string_view topic;
  std::string text;
};

/// At most eight. The first says what to use and why, and the last whether any cache was wrong.
std::vector<AdviceLine> advice_lines(const Advice& advice);

/// The first words of the first line, such as "Use precise".
std::string advice_headline(const Advice& advice);
/// What the figures are of, such as "in yard with one mover".
std::string advice_situation(const Advice& advice);
/// Such as "at about 14 movers (between 10 and 20)", and the same without the brackets. It must have both
/// bounds.
std::string limit_text(const MoverLimit& limit);
std::string short_limit_text(const MoverLimit& limit);

/// The whole of advice.json.
std::string advice_json(const Results& results);

}  // namespace shadowbench
