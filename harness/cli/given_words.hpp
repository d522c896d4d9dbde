#pragma once

#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace shadowbench {

using Words = std::vector<std::string>;

/// Those of `flags` that were given, as words for another command line.
inline Words given_words(const Arguments& arguments, const std::vector<Flag>& flags) {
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

/// The same, and then the operands.
inline Words given_words_and_operands(const Arguments& arguments, const std::vector<Flag>& flags) {
  Words words = given_words(arguments, flags);
  for (const std::string& file : arguments.operands(0, SIZE_MAX)) {
    words.push_back(file.starts_with('-') ? "./" + file : file);
  }
  return words;
}

}  // namespace shadowbench
