#include "testing/public_models.hpp"

#include <array>
#include <fstream>
#include <sstream>

#include "testing/folders.hpp"

namespace shadowbench {

std::vector<PublicModel> public_models() {
  enum Column : std::uint8_t { name, file, features = 7, triangles };
  std::ifstream manifest(public_files() / "gltf/MANIFEST.tsv");
  std::vector<PublicModel> models;
  std::string line;
  for (std::getline(manifest, line); std::getline(manifest, line);) {
    std::istringstream row(line);
    std::array<std::string, triangles + 1> cells;
    for (std::string& cell : cells) std::getline(row, cell, '\t');
    models.push_back({public_files() / "gltf" / cells[name] / cells[file], cells[features],
                      std::stoull(cells[triangles])});
  }
  return models;
}

}  // namespace shadowbench
