#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shadowbench {

struct Flag {
  /// Without the dashes.
  std::string name;
  /// What the help calls its value, such as "DIR". Empty for a switch.
  std::string value;
  std::string help;
  /// Listed by `help scenes`, and not again by each command that takes it.
  bool generates_scene = false;
};

std::vector<Flag> joined_flags(std::initializer_list<std::vector<Flag>> groups);

/// The flags as a help page lists them.
std::string flags_help(std::span<const Flag> flags);

/// A command's parsed words. Whatever is wrong with them is an InputError that names the flag.
class Arguments {
 public:
  Arguments(std::span<const Flag> flags, std::span<const std::string> words);

  [[nodiscard]] bool has(std::string_view flag) const;
  /// For a flag that may be given once.
  [[nodiscard]] std::optional<std::string> text(std::string_view flag) const;
  /// Each value of a flag that may be repeated.
  [[nodiscard]] std::vector<std::string> texts(std::string_view flag) const;
  /// The comma-separated items of each value, without repeats.
  [[nodiscard]] std::vector<std::string> list(std::string_view flag) const;
  [[nodiscard]] std::optional<double> number(std::string_view flag, double min, double max) const;
  [[nodiscard]] std::optional<std::uint32_t> whole_number(std::string_view flag, std::uint32_t min,
                                                          std::uint32_t max) const;
  /// The position in `choices` of the flag's value, in any case.
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view flag,
                                                  std::span<const std::string_view> choices) const;

  /// The words that are not flags, of which there must be from `min` to `max`.
  [[nodiscard]] const std::vector<std::string>& operands(std::size_t min, std::size_t max) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
  std::vector<std::string> operands_;
};

using Words = std::vector<std::string>;

/// Those of `flags` that were given, as words for another command line.
Words given_words(const Arguments& arguments, const std::vector<Flag>& flags);
/// The same, and then the operands.
Words given_words_and_operands(const Arguments& arguments, const std::vector<Flag>& flags);

/// The items of a list, without the spaces around them or empty ones.
std::vector<std::string> comma_separated(std::string_view text);

/// The position in `choices` of one of a flag's values, in any case.
std::size_t choose(std::string_view flag, std::string_view value, std::span<const std::string_view> choices);

}  // namespace shadowbench
