#pragma once

#include <map>
#include <string>
#include <utility>

namespace shadowbench {

/// CI systems drop or refuse a second row of the same name.
class UniqueNames {
 public:
  explicit UniqueNames(std::string separator = " #") : separator_(std::move(separator)) {}

  /// The name itself the first time, then "name #2" and so on.
  std::string claim(const std::string& name) {
    std::string unique = name;
    while (!copies_.try_emplace(unique, 1).second)
      unique = name + separator_ + std::to_string(++copies_[name]);
    return unique;
  }

 private:
  std::string separator_;
  /// Each name given out, with the highest number put after it.
  std::map<std::string, int> copies_;
};

}  // namespace shadowbench
