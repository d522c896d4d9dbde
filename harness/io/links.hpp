#pragma once

#include <filesystem>
#include <optional>

namespace shadowbench {

/// Where a chain of symbolic links ends, whether or not a file is there. Nothing if it leads to a stream that
/// is already open, as /dev/stdout does.
std::optional<std::filesystem::path> end_of_links(std::filesystem::path path);

}  // namespace shadowbench
