// A command leaves a mark beside each result that it is to write, and takes it away when it ends with a
// verdict. So an earlier result is never lost, and never passes for that of a command that broke off.
#pragma once

#include <filesystem>
#include <string_view>

namespace shadowbench {

inline constexpr std::string_view UNFINISHED_SUFFIX = ".unfinished";

/// The result's own path with the suffix, after following symbolic links.
std::filesystem::path unfinished_mark(const std::filesystem::path& result);

/// Does nothing for a device or a pipe, or where it cannot write: writing the result will then say why.
void mark_unfinished(const std::filesystem::path& result);
void mark_finished(const std::filesystem::path& result);

}  // namespace shadowbench
