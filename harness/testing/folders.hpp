#pragma once

#include <filesystem>
#include <string_view>

namespace shadowbench {

std::filesystem::path source_folder();
std::filesystem::path build_folder();

/// Public test files that are kept beside the checkout. A test skips, saying so, if they are absent.
std::filesystem::path public_files();

/// A new, empty folder that is removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  /// Gives the new file's path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace shadowbench
