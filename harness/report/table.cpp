#include "report/table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/text.hpp"

namespace shadowbench {

std::string terminal_table(const Table& table) {
  std::vector<std::vector<std::string>> lines = {table.headings};
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.headings.size());
  for (std::vector<std::string>& line : lines) {
    for (std::size_t column = 0; column < line.size(); ++column) {
      line[column] = printable(line[column]);
      const auto letters = std::count_if(line[column].begin(), line[column].end(),
                                         [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
      widths[column] = std::max(widths[column], static_cast<std::size_t>(letters));
    }
  }
  std::string text;
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t column = 0; column < line.size(); ++column) {
      text += column < table.word_columns ? fmt::format("{:<{}}  ", line[column], widths[column])
                                          : fmt::format("{:>{}}  ", line[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string terminal_passages(const Passages& passages) {
  std::string text;
  for (const Passage& passage : passages) {
    text += printable(passage.text) + "\n";
    if (!passage.table.rows.empty()) text += "\n" + terminal_table(passage.table) + "\n";
  }
  return text;
}

std::string figure(double value) {
  const double size = std::abs(value);
  std::string text = fmt::format("{:.{}f}", size,
                                 size >= 99.95    ? 0
                                 : size >= 9.995  ? 1
                                 : size >= 0.9995 ? 2
                                                  : 3);
  for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3) text.insert(end - 3, ",");
  return value < 0 ? "-" + text : text;
}

std::string count_figure(double value) {
  std::string text = figure(value);
  if (value == std::floor(value)) text.erase(std::min(text.find('.'), text.size()));
  return text;
}

}  // namespace shadowbench
