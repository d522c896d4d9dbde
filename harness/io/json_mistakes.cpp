#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "io/json_tree.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view JSON_BLANKS = " \t\r\n";
constexpr std::string_view JSON_MARKS = "{}[]:,";

/// A mark, a string, or a run of anything else. Empty before the first and after the last.
struct TypedToken {
  std::size_t offset = 0;
  std::string_view text;

  [[nodiscard]] std::size_t end() const { return offset + text.size(); }
  [[nodiscard]] bool starts_with_any(std::string_view bytes) const {
    return !text.empty() && bytes.find(text.front()) != std::string_view::npos;
  }
};

std::size_t past_blanks_and_comments(std::string_view text, std::size_t at) {
  while (true) {
    at = std::min(text.find_first_not_of(JSON_BLANKS, at), text.size());
    const bool to_line_end = text.substr(at).starts_with("//");
    if (!to_line_end && !text.substr(at).starts_with("/*")) return at;
    const std::size_t end = to_line_end ? text.find_first_of("\r\n", at) : text.find("*/", at + 2);
    if (end == std::string_view::npos) return to_line_end ? text.size() : at;
    at = to_line_end ? end : end + 2;
  }
}

/// A string that is not closed ends with its line.
TypedToken token_from(std::string_view text, std::size_t at) {
  at = past_blanks_and_comments(text, at);
  if (at == text.size()) return {at};
  std::size_t end = at + 1;
  if (text[at] == '"') {
    while (end < text.size() && text[end] != '"' && text[end] != '\n' && text[end] != '\r')
      end += text[end] == '\\' ? 2 : 1;
    ++end;
  } else if (JSON_MARKS.find(text[at]) == std::string_view::npos) {
    end = text.find_first_of(" \t\r\n{}[]:,;\"/", end);
  }
  return {at, text.substr(at, end - at)};
}

bool holds_any(std::string_view text, std::initializer_list<std::string_view> marks) {
  return std::ranges::any_of(marks, [text](auto mark) { return text.find(mark) != std::string_view::npos; });
}

bool has_curly_quote(std::string_view text) {
  return holds_any(text, {"\u201c", "\u201d", "\u201e", "\u2018", "\u2019", "\u00ab", "\u00bb"});
}

/// What is wrong with a character that no key or value starts with.
std::optional<std::string> stray_character(std::string_view token) {
  if (token.starts_with('"')) return std::nullopt;
  if (token.starts_with('\'')) return "single quotes; JSON needs double quotes (\")";
  if (has_curly_quote(token)) return "a curly quote; JSON needs straight double quotes (\")";
  if (token.starts_with("```")) return "a Markdown code fence; remove this line";
  if (token.starts_with('#')) return "a comment starts with //, not #";
  if (token.starts_with("/*")) return "this comment is never closed";
  if (token.starts_with("\u2212") || token.starts_with("\u2013"))
    return "a typographic dash; write a plain minus (-)";
  if (holds_any(token, {"\u00a0", "\u202f", "\u200b", "\ufeff"}))
    return "a no-break space or an invisible character; replace it with a plain space";
  return std::nullopt;
}

std::optional<std::string> misspelt_value(std::string_view token) {
  const std::string word = lower_case(token.substr(0, 16));
  const std::string_view unsigned_word =
      std::string_view(word).substr(word[0] == '-' || word[0] == '+' ? 1 : 0);
  if (unsigned_word == "nan" || unsigned_word == "inf" || unsigned_word == "infinity")
    return fmt::format("{} is not a JSON number; write a finite one", token);
  if (word == "true" || word == "false" || word == "null") return fmt::format("write {} in lower case", word);
  if (word == "none" || word == "undefined")
    return fmt::format("{} is not JSON; write null, or put it in double quotes", token);
  if (std::isalpha(static_cast<unsigned char>(word[0])) != 0)
    return fmt::format("the text {} needs double quotes", in_quotes(token));
  if (std::isdigit(static_cast<unsigned char>(word[0])) != 0 || word[0] == '-' || word[0] == '+' ||
      word[0] == '.')
    return fmt::format("{} is not a JSON number; write it like 2, -0.5 or 1e-3", in_quotes(token));
  return std::nullopt;
}

std::optional<JsonMistake> mistake_in_string(std::string_view text, const TypedToken& string,
                                             std::size_t stop) {
  if (text[stop] == '\n' || text[stop] == '\r') {
    return JsonMistake{string.offset,
                       has_curly_quote(string.text)
                           ? "this string ends with a curly quote; JSON needs a straight one (\")"
                           : "this string is not closed on its line"};
  }
  if (text[stop] == '\t') return JsonMistake{stop, "a tab in a string; write \\t"};
  // The parser gives up on the letter after a backslash, or on one of the four after a backslash and a u.
  const std::size_t slash = text.rfind('\\', stop - 1);
  const bool in_escape = slash != std::string_view::npos && slash > string.offset &&
                         stop - slash <= (text[slash + 1] == 'u' ? 5 : 1);
  if (in_escape && text[stop] != '"')
    return JsonMistake{slash, "a lone backslash in a string; write \\\\, or / in a file name"};
  return std::nullopt;
}

/// What is wrong with `token`, which stands where a comma, a colon or a closing bracket belongs.
std::optional<JsonMistake> mistake_after_item(const TypedToken& item, bool is_key, const TypedToken& token,
                                              JsonKind container) {
  if (has_curly_quote(item.text) && !token.starts_with_any("\"{}[]"))
    return JsonMistake{item.offset, "this string ends with a curly quote; JSON needs a straight one (\")"};
  if (is_key) return JsonMistake{item.end(), "a colon is missing after this key"};
  if (token.starts_with_any(";")) return JsonMistake{token.offset, "a semicolon; JSON needs a comma"};
  if (container == JsonKind::null) return JsonMistake{token.offset, "more text follows the end of the JSON"};
  if (token.starts_with_any(":]}"))
    return JsonMistake{token.offset,
                       fmt::format("expected a comma or {}, found {}; check the brackets before it",
                                   container == JsonKind::array ? ']' : '}', token.text)};
  return JsonMistake{item.end(), "a comma is missing here"};
}

}  // namespace

std::optional<JsonMistake> find_json_mistake(std::string_view text, std::size_t stop, JsonKind container) {
  // The token in which the parser stopped, and the two before it.
  TypedToken earlier;
  TypedToken before;
  TypedToken token = token_from(text, text.starts_with("\ufeff") ? 3 : 0);
  const auto is_whole = [&](const TypedToken& run) {
    // The parser finds a word or a number wanting only at the byte after it.
    const bool is_cut = run.text.ends_with('.') || run.text.ends_with('-') || run.text.ends_with('+') ||
                        (std::isalpha(static_cast<unsigned char>(run.text.back())) != 0 &&
                         run.text != "true" && run.text != "false" && run.text != "null");
    return run.end() < stop || (run.end() == stop && !is_cut);
  };
  while (!token.text.empty() && !token.text.starts_with("/*") && is_whole(token)) {
    earlier = before;
    before = token;
    token = token_from(text, token.end());
  }
  if (token.text.starts_with("/*")) return JsonMistake{token.offset, *stray_character(token.text)};
  if (token.text.empty() || stop >= text.size()) return std::nullopt;

  const bool in_object = container == JsonKind::object;
  const bool follows_item = !before.text.empty() && !before.starts_with_any("{[:,");
  if (token.starts_with_any("\"") && stop > token.offset) {
    if (auto mistake = mistake_in_string(text, token, stop); mistake && !follows_item) return mistake;
  }
  if (auto cause = stray_character(token.text)) return JsonMistake{token.offset, *cause};
  if (follows_item) {
    const bool is_key = in_object && before.starts_with_any("\"") && earlier.starts_with_any("{,");
    return mistake_after_item(before, is_key, token, container);
  }
  if (before.text == "," && token.starts_with_any("]}"))
    return JsonMistake{before.offset,
                       fmt::format("a trailing comma; remove the comma before the {}", token.text)};
  if (token.text == "," && before.text != ":") return JsonMistake{token.offset, "an extra comma; remove it"};
  if (token.starts_with_any(",]}") && before.text == ":")
    return JsonMistake{before.end(), "a value is missing here"};
  if (token.starts_with_any(JSON_MARKS) || token.starts_with_any("\"")) return std::nullopt;
  if (in_object && before.text != ":") {
    const bool is_fraction = before.offset == earlier.end() && token.offset == before.end() &&
                             earlier.starts_with_any("-0123456789") && token.starts_with_any("0123456789");
    if (is_fraction) return JsonMistake{before.offset, "a decimal comma; JSON needs a point"};
    return JsonMistake{token.offset, fmt::format("the key {} needs double quotes", in_quotes(token.text))};
  }
  if (before.text.empty()) return std::nullopt;
  if (auto cause = misspelt_value(token.text)) return JsonMistake{token.offset, *cause};
  return std::nullopt;
}

}  // namespace shadowbench
