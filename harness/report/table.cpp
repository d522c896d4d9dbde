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

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_figure(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

std::string time_figure(double us) {
  if (us == 0) return "0 µs";
  return us < 999.5 ? figure(us) + " µs" : figure(us / 1000) + " ms";
}

std::string bytes_figure(std::uint64_t bytes) {
  auto size = static_cast<double>(bytes);
  for (const char* unit : {" bytes", " KiB", " MiB"}) {
    if (size < 1024) return count_figure(size) + unit;
    size /= 1024;
  }
  return count_figure(size) + " GiB";
}

std::string percent(double share) {
  const bool near_end = (share > 0 && share < 0.0095) || (share > 0.9905 && share < 1);
  return near_end ? fmt::format("{:.1f}%", std::clamp(100 * share, 0.1, 99.9))
                  : count_figure(std::round(100 * share)) + "%";
}

std::string list_text(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items)
    text += (&item == &items.front() ? "" : &item == &items.back() ? " and " : ", ") + item;
  return text;
}

}  // namespace shadowbench
