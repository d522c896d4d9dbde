#pragma once

#include <set>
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
    for (int copy = 2; !taken_.insert(unique).second; ++copy)
      unique = name + separator_ + std::to_string(copy);
    return unique;
  }

 private:
  std::string separator_;
  std::set<std::string> taken_;
};

}  // namespace shadowbench
