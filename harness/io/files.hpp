#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace shadowbench {

/// The bytes of a regular file. Throws InputError, naming the file, if it is missing, unreadable, not a
/// regular file, longer than `max_bytes` or a Git LFS pointer.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);

/// Writes the file whole or not at all, making its folder first. A symbolic link stays one, and a file that
/// is replaced keeps its permissions. Throws OutputError, also for a read-only file or a protected input.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Where a chain of symbolic links ends, whether or not a file is there. Nothing if it leads to a stream that
/// is already open, as /dev/stdout does.
std::optional<std::filesystem::path> end_of_links(std::filesystem::path path);

/// The files that this thread reads while one lives are never written by this process.
class ProtectedInputs {
 public:
  ProtectedInputs();
  ProtectedInputs(const ProtectedInputs&) = delete;
  ProtectedInputs& operator=(const ProtectedInputs&) = delete;
  ~ProtectedInputs();
};

/// Makes programs that read, change and write back a folder's files take turns. It leaves no file behind, and
/// ends with its process however that ends.
class FolderLock {
 public:
  /// Makes the folder if need be, and waits for its turn. Throws OutputError.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_ = -1;
};

/// FNV-1a: unlike std::hash it is the same in every build, as what is stored must be.
std::uint64_t stable_hash(std::string_view text);

/// A user's name as one file name that stays in its folder. Plain names are unchanged, and different names
/// stay different.
std::string safe_file_name(std::string_view name);

}  // namespace shadowbench
