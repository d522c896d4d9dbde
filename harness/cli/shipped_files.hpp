#pragma once

#include <filesystem>

namespace shadowbench {

std::filesystem::path this_program();

/// The folder of shipped scenarios, found from where the program stands; their goldens lie beside it.
/// Throws InputError if it is not there.
std::filesystem::path shipped_scenes_folder();

}  // namespace shadowbench
