#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace shadowbench {

/// The bytes of a regular file. Throws InputError, naming the file, if it is missing, unreadable, not a
/// regular file or longer than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);

/// Writes the file whole or not at all, making its folder first. Throws OutputError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A user's name as one file name that stays in its folder. Plain names are unchanged, and different names
/// stay different.
std::string safe_file_name(std::string_view name);

}  // namespace shadowbench
