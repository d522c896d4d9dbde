#include "io/names.hpp"

#include <fnmatch.h>
#include <algorithm>
#include <cstdint>

namespace shadowbench {
namespace {

std::size_t shared_last_parts(const std::filesystem::path& a, const std::filesystem::path& b) {
  const std::vector<std::filesystem::path> first(a.begin(), a.end());
  const std::vector<std::filesystem::path> second(b.begin(), b.end());
  return std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend()).first - first.rbegin();
}

/// 0 for the name of another policy.
std::size_t likeness(const std::string& policy, const std::string& stored) {
  if (policy == stored) return SIZE_MAX;
  if (!names_plugin(policy) || !names_plugin(stored)) return 0;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(stored, ignored))
    return std::filesystem::equivalent(policy, stored, ignored) ? SIZE_MAX : 0;
  const std::filesystem::path ending = std::filesystem::path(stored).lexically_normal();
  return std::max(shared_last_parts(std::filesystem::absolute(policy, ignored).lexically_normal(), ending),
                  shared_last_parts(std::filesystem::canonical(policy, ignored), ending));
}

}  // namespace

bool name_matches(const std::string& name, const std::string& pattern) {
  return name.find(pattern) != std::string::npos || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool is_library_name(const std::filesystem::path& file) {
  return (file.filename().string() + ".").find(".so.") != std::string::npos;
}

bool names_plugin(std::string_view policy) {
  return policy.find('/') != std::string_view::npos || is_library_name(policy);
}

std::string short_policy_name(const std::string& policy) {
  const std::string name = std::filesystem::path(policy).filename().string();
  // A plug-in called "./precise" must not pass for the built-in policy.
  return names_plugin(policy) && !names_plugin(name) ? "./" + name : name;
}

std::vector<std::string> names_of_policy(const std::string& policy, std::span<const std::string> stored) {
  std::vector<std::string> best;
  std::size_t most = 1;
  for (const std::string& name : stored) {
    const std::size_t found = likeness(policy, name);
    if (found < most) continue;
    if (found > most) best.clear();
    most = found;
    best.insert(name == policy ? best.begin() : best.end(), name);
  }
  return best;
}

}  // namespace shadowbench
