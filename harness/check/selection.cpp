#include "check/selection.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/names.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

bool looks_like_scenario(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return !file.filename().string().starts_with('.') &&
         (extension == ".json" || extension == ".gltf" || extension == ".glb");
}

ScenarioFiles files_in_folder(const std::filesystem::path& folder) {
  ScenarioFiles files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (looks_like_scenario(entry.path()) && !entry.is_directory()) files.push_back(entry.path());
  }
  if (files.empty()) {
    throw InputError(fmt::format("{}: {}", printable(folder.string()),
                                 error ? error.message() : "the folder holds no .json, .gltf or .glb file"));
  }
  std::ranges::sort(files, {},
                    [](const std::filesystem::path& file) { return std::pair(file.stem(), file); });
  return files;
}

}  // namespace

ScenarioFiles scenario_files(std::span<const std::filesystem::path> files_and_folders) {
  ScenarioFiles files;
  std::map<std::filesystem::path, std::filesystem::path> by_name;
  std::error_code ignored;  // Loading says what is wrong with a file.
  for (const std::filesystem::path& given : files_and_folders) {
    for (const auto& file : is_directory(given, ignored) ? files_in_folder(given) : ScenarioFiles{given}) {
      const auto [first, is_new] = by_name.emplace(file.stem(), file);
      if (is_new) {
        files.push_back(file);
      } else if (first->second != file && !equivalent(first->second, file, ignored)) {
        throw InputError(
            printable(fmt::format("{} and {} have one name, so their results and goldens would mix",
                                  first->second.string(), file.string())));
      }
    }
  }
  return files;
}

ScenarioFiles filtered(const ScenarioFiles& files, std::span<const std::string> patterns) {
  if (patterns.empty()) return files;
  for (const std::filesystem::path& file : files) {
    // The filter could drop it before loading says so.
    if (!exists(file)) throw InputError(printable(file.string()) + ": No such file or directory");
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(files, [&](const auto& file) { return name_matches(file.stem(), pattern); })) {
      throw InputError(
          fmt::format("--filter: {} matches none of the {} scenarios", in_quotes(pattern), files.size()));
    }
  }
  ScenarioFiles kept = files;
  std::erase_if(kept, [&](const std::filesystem::path& file) {
    return std::ranges::none_of(patterns,
                                [&](const auto& pattern) { return name_matches(file.stem(), pattern); });
  });
  return kept;
}

ScenarioFiles sharded(const ScenarioFiles& files, Shard shard) {
  ScenarioFiles kept;
  for (std::size_t i = shard.index - 1; i < files.size(); i += shard.count) kept.push_back(files[i]);
  if (kept.empty()) {
    throw InputError(fmt::format("--shard: {}/{} is empty, as the selection has only {}", shard.index,
                                 shard.count, files.size()));
  }
  return kept;
}

}  // namespace shadowbench
