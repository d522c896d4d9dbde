// The ways to get a Scenario. Each throws InputError with the file, the place and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "scene/packing.hpp"
#include "scene/scenario.hpp"

namespace shadowbench {

namespace gltf {
struct Model;
}

struct LoadOptions {
  /// Replaces the face size of both atlases.
  std::optional<std::uint32_t> size;
  std::optional<std::uint32_t> frames;
  /// Lets a glTF model read files outside its own folder.
  bool allow_outside_files = false;
  BudgetFlags budget;
  PackingFlags packing;
  /// For scenarios that the user did not name: what `size` or `budget` would contradict gives way.
  bool adapt_to_overrides = false;
};

/// Whether its name says that it is a glTF model.
bool is_model_file(const std::filesystem::path& file);

/// Reads a scenario `.json`, a `.gltf` or a `.glb`.
std::shared_ptr<const Scenario> load_scenario(const std::filesystem::path& file,
                                              const LoadOptions& options = {});

/// Reads scenario text as if it stood in `file`.
std::shared_ptr<const Scenario> parse_scenario(std::string_view text, const std::filesystem::path& file,
                                               const LoadOptions& options = {});

/// Plays a model as if it stood in `file`.
std::shared_ptr<const Scenario> model_scenario(gltf::Model model, const std::filesystem::path& file,
                                               const LoadOptions& options = {});

/// The scene that the scene flags describe, named after its preset.
std::shared_ptr<const Scenario> generate_scenario(const GenerateOptions& scene,
                                                  const LoadOptions& options = {});

}  // namespace shadowbench
