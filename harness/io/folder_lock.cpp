#include "io/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <cerrno>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (!error) {
    descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) == 0) return;
    error.assign(errno, std::generic_category());
    if (descriptor_ >= 0) close(descriptor_);
  }
  throw OutputError(fmt::format("{}: cannot write: {}", printable(folder.string()), error.message()));
}

FolderLock::~FolderLock() {
  close(descriptor_);
}

}  // namespace shadowbench
