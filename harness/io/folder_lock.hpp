#pragma once

#include <filesystem>

namespace shadowbench {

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

}  // namespace shadowbench
