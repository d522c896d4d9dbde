// Naming what a person got wrong in a JSON file, where the parser only says what it expected.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "io/json_reader.hpp"

namespace shadowbench {

struct JsonMistake {
  /// Of the byte to mend.
  std::size_t offset = 0;
  std::string cause;
};

/// `stop` is the offset of the last byte that the parser read, or the text's size if it ran out. `container`
/// is the kind of the innermost open value, and null outside of any.
std::optional<JsonMistake> find_json_mistake(std::string_view text, std::size_t stop, JsonKind container);

}  // namespace shadowbench
