// Users' text in HTML, SVG and XML.
#pragma once

#include <string>
#include <string_view>

#include "report/table.hpp"

namespace shadowbench {

/// Safe in an element and in a quoted attribute. Control characters other than newlines are spelt out, as
/// XML cannot hold them.
std::string escaped(std::string_view text);

/// `<tag>text</tag>`, with the text escaped.
std::string element(std::string_view tag, std::string_view text);

std::string html_table(const Table& table);
std::string html_passages(const Passages& passages);

}  // namespace shadowbench
