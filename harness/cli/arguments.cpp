#include "cli/arguments.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <cxxopts.hpp>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

[[noreturn]] void refuse_flag(std::string_view flag, std::string_view cause) {
  throw InputError(fmt::format("--{}: {}", flag, cause));
}

/// cxxopts is asked for text alone: it reads "1,5" as 1, and splits lists of paths at commas.
cxxopts::Options parser_of(std::span<const Flag> flags) {
  cxxopts::Options parser("", "");
  for (const Flag& flag : flags) {
    if (flag.value.empty()) {
      parser.add_option("", "", flag.name, flag.help, cxxopts::value<bool>(), "");
    } else {
      parser.add_option("", "", flag.name, flag.help, cxxopts::value<std::string>(), flag.value);
    }
  }
  return parser;
}

/// Says what is wrong with a flag's use more exactly than cxxopts would.
void check_flag_words(std::span<const Flag> flags, std::span<const std::string> words) {
  for (std::size_t i = 0; i < words.size() && words[i] != "--"; ++i) {
    const std::string_view word = words[i];
    if (!word.starts_with('-') || word == "-") continue;
    const std::string_view typed = word.substr(0, word.find('='));
    const std::string_view name = typed.substr(std::min(typed.find_first_not_of('-'), typed.size()));
    const auto flag = std::ranges::find(flags, name, &Flag::name);
    if (flag == flags.end() || typed.size() != name.size() + 2) {
      std::vector<std::string> dashed;
      for (const Flag& known : flags) dashed.push_back("--" + known.name);
      const std::vector<std::string_view> known(dashed.begin(), dashed.end());
      throw InputError(fmt::format("unknown flag {}; {}", in_quotes(typed), suggestion(typed, known)));
    }
    const bool joined = typed.size() < word.size();
    if (flag->value.empty()) {
      if (joined) refuse_flag(name, "takes no value");
      continue;
    }
    if (!joined) ++i;
    if (joined ? typed.size() + 1 == word.size()
               : i == words.size() || words[i].empty() || words[i].starts_with("--")) {
      refuse_flag(name, fmt::format("needs a value: --{} {}", name, flag->value));
    }
  }
}

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace

std::vector<Flag> joined_flags(std::initializer_list<std::vector<Flag>> groups) {
  std::vector<Flag> flags;
  for (const std::vector<Flag>& group : groups) flags.insert(flags.end(), group.begin(), group.end());
  return flags;
}

std::string flags_help(std::span<const Flag> flags) {
  constexpr std::size_t COLUMNS = 100;
  const std::string page = parser_of(flags).custom_help("").set_width(COLUMNS).help();
  return page.substr(page.rfind('\n', page.find("--")) + 1);
}

Arguments::Arguments(std::span<const Flag> flags, std::span<const std::string> words) {
  check_flag_words(flags, words);
  std::vector<const char*> argv = {"shadowbench"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  cxxopts::Options parser = parser_of(flags);
  const cxxopts::ParseResult parsed = parser.parse(static_cast<int>(argv.size()), argv.data());
  for (const cxxopts::KeyValue& given : parsed.arguments()) values_[given.key()].push_back(given.value());
  operands_ = parsed.unmatched();
}

bool Arguments::has(std::string_view flag) const {
  return values_.contains(flag);
}

std::optional<std::string> Arguments::text(std::string_view flag) const {
  const std::vector<std::string> given = texts(flag);
  if (given.empty()) return std::nullopt;
  for (const std::string& other : given) {
    if (other != given.front()) {
      refuse_flag(flag, fmt::format("given twice, as {} and {}", in_quotes(given.front()), in_quotes(other)));
    }
  }
  return given.front();
}

std::vector<std::string> Arguments::texts(std::string_view flag) const {
  const auto found = values_.find(flag);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::vector<std::string> Arguments::list(std::string_view flag) const {
  std::vector<std::string> items;
  for (const std::string& value : texts(flag)) {
    for (std::string& item : comma_separated(value)) {
      if (std::ranges::find(items, item) == items.end()) items.push_back(std::move(item));
    }
  }
  if (items.empty() && has(flag)) refuse_flag(flag, "the list is empty");
  return items;
}

std::optional<double> Arguments::number(std::string_view flag, double min, double max) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  std::string_view digits = without_spaces(*given);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error == std::errc::invalid_argument || end != digits.end() || std::isnan(value)) {
    refuse_flag(flag,
                fmt::format("{} is not a number{}", in_quotes(*given),
                            digits.find(',') == std::string_view::npos ? "" : "; write it without commas"));
  }
  if (error != std::errc() || value < min || value > max) {
    refuse_flag(flag, fmt::format("{} is out of range: expected {} to {}", in_quotes(*given), min, max));
  }
  return value;
}

std::optional<std::uint32_t> Arguments::whole_number(std::string_view flag, std::uint32_t min,
                                                     std::uint32_t max) const {
  const std::optional<double> value = number(flag, min, max);
  if (!value) return std::nullopt;
  if (*value != std::floor(*value)) refuse_flag(flag, fmt::format("{} is not a whole number", *value));
  return static_cast<std::uint32_t>(*value);
}

std::optional<std::size_t> Arguments::choice(std::string_view flag,
                                             std::span<const std::string_view> choices) const {
  const std::optional<std::string> given = text(flag);
  if (!given) return std::nullopt;
  return choose(flag, *given, choices);
}

const std::vector<std::string>& Arguments::operands(std::size_t min, std::size_t max) const {
  if (operands_.size() > max)
    throw InputError(fmt::format("unexpected argument {}", in_quotes(operands_[max])));
  if (operands_.size() < min) {
    throw InputError(fmt::format("expected {}{} file{}, and got {}; see --help",
                                 min == max ? "" : "at least ", min, min == 1 ? "" : "s", operands_.size()));
  }
  return operands_;
}

std::vector<std::string> comma_separated(std::string_view text) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string_view item = without_spaces(text.substr(start, end - start));
    if (!item.empty()) items.emplace_back(item);
    start = end + 1;
  }
  return items;
}

std::size_t choose(std::string_view flag, std::string_view value, std::span<const std::string_view> choices) {
  const auto found = std::ranges::find(choices, lower_case(value), lower_case);
  if (found == choices.end()) {
    refuse_flag(flag, fmt::format("unknown value {}; {}", in_quotes(value), suggestion(value, choices)));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

Words given_words(const Arguments& arguments, const std::vector<Flag>& flags) {
  Words words;
  for (const Flag& flag : flags) {
    if (flag.value.empty()) {
      if (arguments.has(flag.name)) words.push_back("--" + flag.name);
    } else {
      for (const std::string& value : arguments.texts(flag.name))
        words.insert(words.end(), {"--" + flag.name, value});
    }
  }
  return words;
}

Words given_words_and_operands(const Arguments& arguments, const std::vector<Flag>& flags) {
  Words words = given_words(arguments, flags);
  for (const std::string& file : arguments.operands(0, SIZE_MAX)) {
    words.push_back(file.starts_with('-') ? "./" + file : file);
  }
  return words;
}

}  // namespace shadowbench
