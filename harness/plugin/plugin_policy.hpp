#pragma once

#include <string>

#include "plugin/host.hpp"
#include "plugin/policy_source.hpp"

namespace shadowbench {

/// The policies of a shared library. Throws InputError, naming the file, unless it is a plug-in of this
/// version.
PolicySource plugin_policy(const std::string& file, const PluginOptions& options = {});

}  // namespace shadowbench
