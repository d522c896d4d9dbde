// Plug-ins that are judged and not timed run in a process of their own, the host, which they are free to
// wreck.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <shadow_cache/policy.hpp>

namespace shadowbench {

/// The program's first argument when it is started as a host. The second is the plug-in.
inline constexpr std::string_view HOST_ARGUMENT = "--host-plugin";

struct PluginOptions {
  /// The longest that one call may take.
  double timeout_seconds = 60;
  /// The program that answers to HOST_ARGUMENT.
  std::filesystem::path host = "/proc/self/exe";
};

/// The host's side: obeys calls until the program hangs up.
void serve_plugin(const std::filesystem::path& file);

/// Loads and unloads the plug-in in a host. Throws PolicyError if that goes wrong in any way.
void probe_plugin(const std::string& file, const PluginOptions& options);

/// A new policy in a new host.
std::unique_ptr<shadow_cache::Policy> make_hosted_policy(const std::string& file,
                                                         const PluginOptions& options);

}  // namespace shadowbench
