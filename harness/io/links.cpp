#include "io/links.hpp"

namespace shadowbench {

std::optional<std::filesystem::path> end_of_links(std::filesystem::path path) {
  constexpr int MAX_LINKS = 40;
  std::error_code ignored;
  for (int links = 0; links < MAX_LINKS && is_symlink(path, ignored); ++links) {
    if (canonical(path.parent_path(), ignored).string().starts_with("/proc/")) return std::nullopt;
    path = path.parent_path() / read_symlink(path);
  }
  return path;
}

}  // namespace shadowbench
