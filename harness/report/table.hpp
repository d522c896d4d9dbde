#pragma once

#include <cstddef>
#include <string>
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

}  // namespace shadowbench
