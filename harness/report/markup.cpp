#include "report/markup.hpp"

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
  const auto row = [&table](std::string_view tag, const std::vector<std::string>& cells) {
    std::string html = "<tr>";
    for (std::size_t column = 0; column < cells.size(); ++column) {
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, column < table.word_columns ? "" : " class=\"number\"",
                          escaped(cells[column]));
    }
    return html + "</tr>\n";
  };
  std::string html = "<div class=\"scroll\"><table>\n" + row("th", table.headings);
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
