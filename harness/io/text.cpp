#include "io/text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shadowbench {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("_-+./,:@%").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string quoted = "'";
  for (const char byte : text)
    quoted += byte == '\'' ? std::string_view("'\\''") : std::string_view(&byte, 1);
  return quoted + "'";
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    shown += std::iscntrl(code) != 0 ? fmt::format("\\x{:02x}", code) : std::string(1, byte);
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t MAX_SHOWN = 100;
  if (text.size() <= MAX_SHOWN) return fmt::format("\"{}\"", printable(text));
  std::size_t cut = MAX_SHOWN;
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80U) --cut;  // Inside a letter.
  return fmt::format("\"{}...\"", printable(text.substr(0, cut)));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  return lower;
}

std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t MAX_COMPARED_LENGTH = 64;
  const std::string typed = lower_case(word.substr(0, MAX_COMPARED_LENGTH));
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  std::optional<std::string_view> nearest;
  for (const std::string_view& name : known) {
    const std::size_t distance = edit_distance(typed, lower_case(name.substr(0, MAX_COMPARED_LENGTH)));
    if (distance < std::min(least, name.size())) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t MAX_LISTED = 16;
  if (known.empty()) return "there are none";
  if (const auto nearest = nearest_word(word, known))
    return fmt::format("did you mean \"{}\"?", printable(*nearest));
  const auto listed = known.first(std::min(known.size(), MAX_LISTED));
  return printable(fmt::format("expected one of {}{}", fmt::join(listed, ", "),
                               listed.size() < known.size() ? ", ..." : ""));
}

}  // namespace shadowbench
