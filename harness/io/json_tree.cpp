#include "io/json_tree.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

/// The parser's own words, without its prefix and without its echo of the input, which can be any length.
std::string parser_complaint(std::string_view message) {
  constexpr std::size_t MAX_LENGTH = 160;
  const std::size_t dash = message.find(" - ");
  message.remove_prefix(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3);
  return printable(message.substr(0, std::min(message.find("; last read"), MAX_LENGTH)));
}

/// Receives the parser's events.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, std::string_view unread_key, JsonTree& tree)
      : text_(text), unread_key_(unread_key), tree_(tree) {}

  bool null() { return add({.kind = JsonKind::null}); }
  bool boolean(bool value) { return add({.number = value ? 1.0 : 0.0, .kind = JsonKind::boolean}); }
  bool number_integer(std::int64_t value) { return add_number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add_number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*spelling*/) { return add_number(value); }
  bool string(const std::string& value) { return add({.text = keep(value), .kind = JsonKind::text}); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(JsonKind::object); }
  bool start_array(std::size_t /*size*/) { return open(JsonKind::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    key_ = keep(name);
    if (open_.back().is_unread || open_.back().keys.insert(tree_.strings.back()).second) return true;
    null();
    throw InputError(fmt::format("{}: duplicate key", tree_.place(node_count() - 1)));
  }

  [[noreturn]] bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                                const std::exception& error) const {
    const std::size_t stop = std::min(bytes_read - 1, text_.size());
    const std::string complaint = parser_complaint(error.what());
    if (complaint.find("UTF-8") != std::string::npos)
      fail_at(stop, "the text is not UTF-8; save the file as UTF-8");
    if (complaint.starts_with("number overflow")) fail_at(stop, complaint);
    const JsonKind container = open_.empty() ? JsonKind::null : tree_.nodes[open_.back().node].kind;
    if (const auto mistake = find_json_mistake(text_, stop, container))
      fail_at(mistake->offset, mistake->cause);
    fail_at(stop, stop == text_.size()
                      ? "the file ends early: it is empty or truncated, or a bracket is not closed"
                      : "not valid JSON: " + complaint);
  }

  [[noreturn]] void fail_at(std::size_t offset, std::string_view cause) const {
    const std::string_view before = text_.substr(0, offset);
    std::string_view line = before.substr(before.rfind('\n') + 1);
    if (line.starts_with("\ufeff")) line.remove_prefix(3);
    // Editors count letters, not their bytes.
    const auto letters =
        std::ranges::count_if(line, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
    throw InputError(fmt::format("{}: line {}, column {}: {}",
                                 open_.empty() ? tree_.name : tree_.place(open_.back().node),
                                 std::ranges::count(before, '\n') + 1, letters + 1, cause));
  }

 private:
  struct OpenContainer {
    std::uint32_t node = 0;
    bool is_unread = false;
    std::set<std::string_view> keys;
  };

  [[nodiscard]] std::uint32_t node_count() const { return static_cast<std::uint32_t>(tree_.nodes.size()); }

  std::uint32_t keep(const std::string& text) {
    tree_.strings.push_back(text);
    return static_cast<std::uint32_t>(tree_.strings.size() - 1);
  }

  bool add_number(double value) { return add({.number = value, .kind = JsonKind::number}); }

  bool add(JsonTree::Node node) {
    node.key = std::exchange(key_, 0);
    node.end = node_count() + 1;
    if (!open_.empty()) {
      node.parent = open_.back().node;
      JsonTree::Node& parent = tree_.nodes[node.parent];
      node.is_item = parent.kind == JsonKind::array;
      if (node.is_item) node.key = parent.children;
      ++parent.children;
    }
    tree_.nodes.push_back(node);
    return true;
  }

  bool open(JsonKind kind) {
    const bool is_unread = (!open_.empty() && open_.back().is_unread) ||
                           (!unread_key_.empty() && tree_.strings[key_] == unread_key_);
    add({.kind = kind});
    open_.push_back({.node = node_count() - 1, .is_unread = is_unread});
    if (open_.size() <= MAX_JSON_DEPTH) return true;
    throw InputError(
        fmt::format("{}: nesting is past the limit of {}", tree_.place(node_count() - 1), MAX_JSON_DEPTH));
  }

  bool close() {
    tree_.nodes[open_.back().node].end = node_count();
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::string_view unread_key_;
  JsonTree& tree_;
  std::vector<OpenContainer> open_;
  std::uint32_t key_ = 0;
};

std::string path_step(const JsonTree& tree, std::uint32_t node) {
  const std::uint32_t parent = tree.nodes[node].parent;
  if (tree.nodes[node].is_item) return fmt::format("[{}]", tree.nodes[node].key);
  const std::string& key = tree.strings[tree.nodes[node].key];
  const auto plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '-' || byte == '$';
  };
  const std::string shown = in_quotes(key);
  if (key.empty() || shown.size() != key.size() + 2 || !std::ranges::all_of(key, plain))
    return fmt::format("[{}]", shown);
  return parent == 0 ? key : "." + key;
}

}  // namespace

std::string JsonTree::path(std::uint32_t node) const {
  std::string steps;
  for (; node != 0; node = nodes[node].parent) steps.insert(0, path_step(*this, node));
  return steps;
}

std::string JsonTree::place(std::uint32_t node) const {
  return node == 0 ? name : fmt::format("{}: {}", name, path(node));
}

JsonTree parse_json_tree(std::string_view text, std::string_view name, std::string_view unread_key) {
  JsonTree tree{.name = printable(name)};
  TreeBuilder builder(text, unread_key, tree);
  // The parser would take a zero byte for the end, and ignore what follows it.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    builder.fail_at(zero, "a zero byte, as in a binary or UTF-16 file; save it as UTF-8");
  }
  // Counting commas is far quicker than parsing, and allocates nothing.
  if (text.size() > MAX_JSON_VALUES &&
      static_cast<std::size_t>(std::ranges::count(text, ',')) >= MAX_JSON_VALUES) {
    throw InputError(fmt::format("{}: the file is past the limit of {} values", tree.name, MAX_JSON_VALUES));
  }
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder, nlohmann::json::input_format_t::json,
                            /*strict=*/true, /*ignore_comments=*/true);
  return tree;
}

}  // namespace shadowbench
