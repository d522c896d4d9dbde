// Users' words in messages and commands.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace shadowbench {

/// One word of a POSIX shell command, quoted only if it must be.
std::string shell_word(std::string_view text);

/// Text with its control characters escaped, so that it cannot move a terminal's cursor or start a line.
std::string printable(std::string_view text);

/// Printable text in double quotes, cut short if it is long.
std::string in_quotes(std::string_view text);

/// ASCII letters in lower case; other bytes as they are.
std::string lower_case(std::string_view text);

/// The one of `known` that the word is most likely a misspelling of.
std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> known);

/// What follows "unknown ... 'word'" in a message: `did you mean "x"?` if one of `known` is near, else a
/// short list of them.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace shadowbench
