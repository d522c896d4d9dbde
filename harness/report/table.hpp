#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shadowbench {

/// Cells are plain text; each format escapes them in its own way.
struct Table {
  std::vector<std::string> headings;
  /// So many columns hold words and are set to the left. The rest hold numbers.
  std::size_t word_columns = 1;
  std::vector<std::vector<std::string>> rows;
};

std::string terminal_table(const Table& table);

/// Plain sentences and, if it has rows, the table that they introduce.
struct Passage {
  std::string text;
  Table table;
};
using Passages = std::vector<Passage>;

std::string terminal_passages(const Passages& passages);

/// Three significant digits or more, with commas between thousands and no exponent.
std::string figure(double value);
/// The same without a fraction of zero.
std::string count_figure(double value);
/// Such as "1 frame" or "1,200 frames".
std::string counted(std::uint64_t count, std::string_view noun);
/// With its unit: µs, or ms from 1,000 of those on.
std::string time_figure(double us);
std::string bytes_figure(std::uint64_t bytes);
/// A whole percentage, with a decimal where that would read as none or all.
std::string percent(double share);

/// Such as "a, b and c".
std::string list_text(const std::vector<std::string>& items);

}  // namespace shadowbench
