#include "io/json_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/json_tree.hpp"
#include "io/text.hpp"

namespace shadowbench {

JsonKind JsonValue::kind() const {
  return tree_->nodes[node_].kind;
}

const std::string& JsonValue::key() const {
  const JsonTree::Node& node = tree_->nodes[node_];
  return tree_->strings[node.is_item ? 0 : node.key];
}

std::string JsonValue::path() const {
  return tree_->path(node_);
}

std::string JsonValue::place() const {
  return tree_->place(node_);
}

void JsonValue::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", place(), cause));
}

void JsonValue::require(JsonKind wanted) const {
  static constexpr std::array NAMES = {"null",     "true or false", "a number",
                                       "a string", "an array",      "an object"};
  if (kind() == wanted) return;
  const JsonTree::Node& node = tree_->nodes[node_];
  std::string found(NAMES.at(static_cast<std::size_t>(kind())));
  if (kind() == JsonKind::text) found = "the string " + in_quotes(tree_->strings[node.text]);
  if (kind() == JsonKind::number) found = fmt::format("the number {}", node.number);
  if (kind() == JsonKind::boolean) found = node.number != 0 ? "true" : "false";
  fail(fmt::format("expected {}, found {}", NAMES.at(static_cast<std::size_t>(wanted)), found));
}

bool JsonValue::boolean() const {
  require(JsonKind::boolean);
  return tree_->nodes[node_].number != 0;
}

const std::string& JsonValue::text() const {
  require(JsonKind::text);
  return tree_->strings[tree_->nodes[node_].text];
}

double JsonValue::number(double least, double most) const {
  require(JsonKind::number);
  const double value = tree_->nodes[node_].number;
  if (value < least) fail(fmt::format("{} is out of range: the least is {}", value, least));
  if (value > most) fail(fmt::format("{} is out of range: the most is {}", value, most));
  return value;
}

std::int64_t JsonValue::whole_number(double least, double most) const {
  constexpr double MAX_EXACT = 0x1p53 - 1;
  if (std::trunc(number()) != number()) fail(fmt::format("expected a whole number, found {}", number()));
  return static_cast<std::int64_t>(number(std::max(least, -MAX_EXACT), std::min(most, MAX_EXACT)));
}

std::size_t JsonValue::word(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, std::string_view(lower_case(text())));
  if (found == words.end())
    fail(fmt::format("unknown value {}; {}", in_quotes(text()), suggestion(text(), words)));
  return static_cast<std::size_t>(found - words.begin());
}

std::size_t JsonValue::size() const {
  require(JsonKind::array);
  return tree_->nodes[node_].children;
}

std::vector<JsonValue> JsonValue::children(std::size_t most) const {
  const JsonTree::Node& node = tree_->nodes[node_];
  if (node.children > most) fail(fmt::format("{} entries is past the limit of {}", node.children, most));
  std::vector<JsonValue> values;
  values.reserve(node.children);
  for (std::uint32_t child = node_ + 1; child < node.end; child = tree_->nodes[child].end)
    values.push_back({tree_, child});
  return values;
}

std::vector<JsonValue> JsonValue::items(std::size_t most) const {
  require(JsonKind::array);
  return children(most);
}

std::vector<JsonValue> JsonValue::members(std::size_t most) const {
  require(JsonKind::object);
  return children(most);
}

std::optional<JsonValue> JsonValue::find(std::string_view name) const {
  require(JsonKind::object);
  for (std::uint32_t child = node_ + 1; child < tree_->nodes[node_].end; child = tree_->nodes[child].end) {
    if (const JsonValue member(tree_, child); member.key() == name) return member;
  }
  return std::nullopt;
}

JsonValue JsonValue::at(std::string_view name) const {
  const std::optional<JsonValue> member = find(name);
  if (!member) fail(fmt::format("the key {} is missing", in_quotes(name)));
  return *member;
}

void JsonValue::allow_keys(std::span<const std::string_view> known) const {
  for (const JsonValue& member : members()) {
    if (std::ranges::find(known, std::string_view(member.key())) == known.end()) {
      member.fail("unknown key; " + suggestion(member.key(), known));
    }
  }
}

std::uint32_t JsonValue::format_version(std::string_view name, std::uint32_t newest) const {
  const JsonValue version = at(name);
  if (version.number() > newest) {
    version.fail(
        fmt::format("format version {} is newer than this program reads ({}); use a newer shadowbench",
                    version.number(), newest));
  }
  return version.integer<std::uint32_t>(1, newest);
}

JsonDocument::JsonDocument(std::string_view text, std::string_view name, std::string_view unread_key)
    : tree_(std::make_shared<const JsonTree>(parse_json_tree(text, name, unread_key))) {}

JsonDocument JsonDocument::read(const std::filesystem::path& file, std::uint64_t max_bytes) {
  return {read_file(file, max_bytes), file.string()};
}

}  // namespace shadowbench
