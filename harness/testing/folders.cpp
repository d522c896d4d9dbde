#include "testing/folders.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "io/files.hpp"

namespace shadowbench {

std::filesystem::path source_folder() {
  return SOURCE_FOLDER;
}

std::filesystem::path build_folder() {
  return BUILD_FOLDER;
}

std::filesystem::path public_files() {
  return source_folder().parent_path() / "shared";
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "shadowbench-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view bytes) const {
  write_file(path_ / name, bytes);
  return path_ / name;
}

}  // namespace shadowbench
