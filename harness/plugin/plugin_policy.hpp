#pragma once

#include <string>
#include <string_view>

#include "plugin/host.hpp"
#include "render/policy_source.hpp"

namespace shadowbench {

/// Such as "libmine.so" or "build/libmine.so.2".
bool is_library_name(const std::filesystem::path& file);

/// Whether an item of `--cache` is a file, and not a built-in policy's name.
bool names_plugin(std::string_view item);

/// The policies of a shared library. Throws InputError, naming the file, unless it is a plug-in of this
/// version.
PolicySource plugin_policy(const std::string& file, const PluginOptions& options = {});

}  // namespace shadowbench
