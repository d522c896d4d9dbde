#pragma once

#include <functional>
#include <memory>
#include <string>

#include <shadow_cache/policy.hpp>

namespace shadowbench {

using PolicyMaker = std::function<std::unique_ptr<shadow_cache::Policy>()>;

/// A policy that can still fail as it ends, which a destructor could not report.
class ClosablePolicy : public shadow_cache::Policy {
 public:
  /// After the last plan. May throw PolicyError.
  virtual void close() = 0;
};

/// Ends any policy after its last plan. May throw PolicyError.
inline void close_policy(shadow_cache::Policy* policy) {
  if (auto* closable = dynamic_cast<ClosablePolicy*>(policy)) closable->close();
}

/// A named way to make fresh policies: a built-in one, a plug-in, or either under a planted fault.
/// A policy from it may throw PolicyError.
struct PolicySource {
  /// As `--cache` takes it.
  std::string name;
  PolicyMaker make;
  /// If set, gives what takes the place of `make` while a workload is timed: a plug-in's `make` keeps its
  /// policies in other processes.
  std::function<PolicyMaker(const std::string& workload)> for_timing;

  [[nodiscard]] PolicyMaker timed_maker(const std::string& workload) const {
    return for_timing ? for_timing(workload) : make;
  }
};

inline PolicySource built_in_policy(const std::string& name) {
  return {name, [name] { return shadow_cache::make_policy(name); }};
}

}  // namespace shadowbench
