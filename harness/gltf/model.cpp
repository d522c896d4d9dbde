#include "gltf/model.hpp"

#include "gltf/accessors.hpp"
#include "gltf/readers.hpp"
#include "io/files.hpp"

namespace shadowbench::gltf {

Model read_model(const std::filesystem::path& file, const ReadOptions& options) {
  return parse_model(read_file(file, is_binary_name(file) ? MAX_FILE_BYTES : MAX_TEXT_BYTES), file, options);
}

Model parse_model(std::string_view bytes, const std::filesystem::path& file, const ReadOptions& options) {
  Source source(bytes, file, options);
  check_accessor_bounds(source);
  check_declared_size(source);
  Model model;
  read_materials(source, model);
  const std::vector<std::uint32_t> node_places = read_nodes(source, model);
  for (std::size_t index = 0; index < source.parsed.animations.size(); ++index)
    model.animations.push_back(read_animation(source, index, node_places, model));
  model.notes = std::move(source.notes);
  return model;
}

}  // namespace shadowbench::gltf
