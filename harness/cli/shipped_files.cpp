#include "cli/shipped_files.hpp"

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {

std::filesystem::path this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path shipped_scenes_folder() {
  const std::filesystem::path above = this_program().parent_path().parent_path();
  const std::filesystem::path installed = above / "share/shadowbench/scenes";
  const std::filesystem::path checkout = above / "scenes";
  for (const std::filesystem::path& folder : {installed, checkout}) {
    if (std::filesystem::is_directory(folder)) return folder;
  }
  throw InputError(fmt::format("the shipped scenarios are in neither {} nor {}",
                               printable(installed.string()), printable(checkout.string())));
}

}  // namespace shadowbench
