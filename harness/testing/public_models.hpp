#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace shadowbench {

/// A row of the public glTF models' MANIFEST.tsv.
struct PublicModel {
  std::filesystem::path file;
  /// Words such as "MASK@0.5", "skin" and "anim-rotation".
  std::string features;
  std::uint64_t triangles = 0;

  [[nodiscard]] bool has(std::string_view feature) const {
    return features.find(feature) != std::string::npos;
  }
};

/// Empty where the public files are absent.
std::vector<PublicModel> public_models();

}  // namespace shadowbench
