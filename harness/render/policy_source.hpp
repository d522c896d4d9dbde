#pragma once

#include <functional>
#include <memory>
#include <string>

#include <shadow_cache/policy.hpp>

namespace shadowbench {

/// A named way to make fresh policies: a built-in one, a plug-in, or either under a planted fault.
/// A policy from it may throw PolicyError.
struct PolicySource {
  /// As `--cache` takes it.
  std::string name;
  std::function<std::unique_ptr<shadow_cache::Policy>()> make;
};

inline PolicySource built_in_policy(const std::string& name) {
  return {name, [name] { return shadow_cache::make_policy(name); }};
}

}  // namespace shadowbench
