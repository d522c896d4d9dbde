#include "report/markup.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/text.hpp"

namespace shadowbench {

std::string escaped(std::string_view text) {
  std::string safe;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (std::string_view("&<>\"'\n").find(byte) != std::string_view::npos) {
      safe += byte == '&'   ? "&amp;"
              : byte == '<' ? "&lt;"
              : byte == '>' ? "&gt;"
                            : fmt::format("&#{};", int{byte});
    } else if (static_cast<unsigned char>(byte) < ' ') {
      safe += printable(text.substr(at, 1));
    } else if (const std::string_view next = text.substr(at, 3); next == "\uFFFE" || next == "\uFFFF") {
      safe += "\uFFFD";
      at += 2;
    } else {
      safe += byte;
    }
  }
  return safe;
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, escaped(text));
}

std::string html_table(const Table& table) {
  constexpr std::size_t MOST_NAMING = 3;
  constexpr std::size_t MOST_LETTERS = 24;
  // The columns that name a row are one cell, which stays in sight while the rest scroll.
  const std::size_t naming = table.word_columns >= table.headings.size()
                                 ? 1
                                 : std::clamp<std::size_t>(table.word_columns, 1, MOST_NAMING);
  std::vector<std::size_t> letters(naming);
  const auto widen = [&](const std::vector<std::string>& cells) {
    for (std::size_t column = 0; column < std::min(letters.size(), cells.size()); ++column)
      letters[column] = std::max(letters[column], std::min(cells[column].size(), MOST_LETTERS) + 1);
  };
  widen(table.headings);
  std::ranges::for_each(table.rows, widen);
  const auto row = [&](std::string_view tag, const std::vector<std::string>& cells) {
    std::string html = fmt::format(R"(<tr><th scope="{}"><div>)", tag == "th" ? "col" : "row");
    for (std::size_t column = 0; column < std::min(naming, cells.size()); ++column)
      html += fmt::format(R"(<span style="--width:{}">{}</span> )", letters[column], escaped(cells[column]));
    html += "</div></th>";
    for (std::size_t column = naming; column < cells.size(); ++column)
      html += fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag,
                          column < table.word_columns ? "words" : "number", escaped(cells[column]));
    return html + "</tr>\n";
  };
  std::string html = "<div class=\"scroll\" tabindex=\"0\"><table>\n" + row("th", table.headings);
  for (const std::vector<std::string>& cells : table.rows) html += row("td", cells);
  return html + "</table></div>\n";
}

std::string html_passages(const Passages& passages) {
  std::string html;
  for (const Passage& passage : passages) {
    html += element("p", passage.text) + (passage.table.rows.empty() ? "" : html_table(passage.table));
  }
  return html;
}

}  // namespace shadowbench
