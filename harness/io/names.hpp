// Telling what a name that a user typed or stored refers to.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shadowbench {

/// Whether the name contains the pattern, or matches it whole as a shell's wildcards would.
bool name_matches(const std::string& name, const std::string& pattern);

/// Such as "libmine.so" or "build/libmine.so.2".
bool is_library_name(const std::filesystem::path& file);

/// Whether a policy's name is a plug-in's path, and not a built-in policy's.
bool names_plugin(std::string_view policy);

/// A plug-in's file name, which is the same however its path is typed. A built-in policy's name is unchanged.
std::string short_policy_name(const std::string& policy);

/// Those of the `stored` names that mean this policy, with its own spelling first. For a plug-in they are the
/// paths that lead to its file. Without one, they are the paths that lead nowhere from the current folder, as
/// when they were stored in another, and end most like its own: in the same file name, at least.
std::vector<std::string> names_of_policy(const std::string& policy, std::span<const std::string> stored);

}  // namespace shadowbench
