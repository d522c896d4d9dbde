#include "gltf/model.hpp"

#include <fmt/format.h>

#include "gltf/accessors.hpp"
#include "gltf/readers.hpp"
#include "gltf/validate.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench::gltf {

Model read_model(const std::filesystem::path& file, const ReadOptions& options) {
  return parse_model(read_file(file, is_binary_name(file) ? MAX_FILE_BYTES : MAX_TEXT_BYTES), file, options);
}

Model parse_model(std::string_view bytes, const std::filesystem::path& file, const ReadOptions& options) {
  Source source(bytes, file, options);
  check_accessor_bounds(source);
  check_declared_size(source);
  Model model;
  const std::optional<JsonValue> generator = source.root().at("asset").find("generator");
  model.is_from_blender = generator && generator->kind() == JsonKind::text &&
                          generator->text().find("Blender") != std::string::npos;
  read_materials(source, model);
  read_animations(source, read_nodes(source, model), model);
  for (const std::string& extension : unread_extensions(source.root()))
    source.note(fmt::format("the extension {} is not read, and may affect shadows", in_quotes(extension)));
  model.notes = std::move(source.notes);
  return model;
}

}  // namespace shadowbench::gltf
