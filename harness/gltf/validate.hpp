#pragma once

#include <string>
#include <vector>

#include "io/json_reader.hpp"

namespace shadowbench::gltf {

/// Checks the version, the required extensions, and the type, range and target of each core field that the
/// import reads. Gives those fields alone as plain JSON, which tinygltf then cannot misread: left to itself
/// it drops a field of the wrong type, `2.0` for an index included, without a word. Names, URIs, buffers,
/// images and most extensions are left out, to be read from the original.
std::string validated_json(const JsonValue& root);

/// The extensions that the file uses, that the import does not read, and that may do more than change
/// colours.
std::vector<std::string> unread_extensions(const JsonValue& root);

/// A value that is an index into the `count` entries of `array`.
std::uint32_t checked_index(const JsonValue& value, std::size_t count, std::string_view array);

}  // namespace shadowbench::gltf
