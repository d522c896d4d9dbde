// The parsed form behind JsonDocument.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "io/json_reader.hpp"

namespace shadowbench {

/// Nodes lie in file order, so a container's children follow it and nothing recurses.
struct JsonTree {
  struct Node {
    /// Also a boolean, as 0 or 1.
    double number = 0;
    std::uint32_t parent = 0;
    /// The node after this one's last descendant.
    std::uint32_t end = 0;
    std::uint32_t children = 0;
    /// An index into `strings`; for an item of an array, its position.
    std::uint32_t key = 0;
    /// An index into `strings`.
    std::uint32_t text = 0;
    JsonKind kind = JsonKind::null;
    bool is_item = false;
  };

  std::string name;
  std::deque<Node> nodes;
  std::deque<std::string> strings{""};

  [[nodiscard]] std::string path(std::uint32_t node) const;
  [[nodiscard]] std::string place(std::uint32_t node) const;
};

JsonTree parse_json_tree(std::string_view text, std::string_view name, std::string_view unread_key);

struct JsonMistake {
  /// Of the byte to mend.
  std::size_t offset = 0;
  std::string cause;
};

/// Names what a person got wrong, where the parser only says what it expected.
/// `stop` is the offset of the last byte that the parser read, or the text's size if it ran out. `container`
/// is the kind of the innermost open value, and null outside of any.
std::optional<JsonMistake> find_json_mistake(std::string_view text, std::size_t stop, JsonKind container);

}  // namespace shadowbench
