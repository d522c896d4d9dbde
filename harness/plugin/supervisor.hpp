// A timed plug-in runs in the program's own process, because a round trip to a host would cost more than the
// frame being measured. So that process is watched from outside, and started again if a plug-in takes it
// down.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "plugin/library.hpp"

namespace shadowbench {

/// Stands for one plug-in on one workload, in every start of the program. Never 0.
using PluginCaseId = std::uint64_t;

/// Forks, and returns in the child alone. If the child crashes after a PluginCallMark, or exits or hangs
/// within one, that case is noted as failed, and this returns again in a new child. Otherwise the process
/// ends as the child did. Call it before opening a device or writing any result.
void continue_under_supervisor(double timeout_seconds);

/// What the case's plug-in did to an earlier child, in words that follow the plug-in's name.
std::optional<std::string> earlier_failure(PluginCaseId case_id);

/// Tells the supervisor, if there is one, that a plug-in has control. It costs a few stores.
class PluginCallMark {
 public:
  PluginCallMark(PluginCaseId case_id, PluginCall call);
  PluginCallMark(const PluginCallMark&) = delete;
  PluginCallMark& operator=(const PluginCallMark&) = delete;
  ~PluginCallMark();
};

}  // namespace shadowbench
