// Patches to meshes, textures and materials.
#include <algorithm>
#include <map>
#include <numeric>

#include <shadow_cache/material_state.hpp>

#include "image/color_files.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "scene/generating/shapes.hpp"
#include "scene/loading/patch.hpp"

namespace shadowbench {
namespace {

/// The items of a flat array that holds whole groups.
std::vector<JsonValue> flat_items(const JsonValue& array, std::size_t group) {
  if (array.size() % group != 0 || array.size() == 0) {
    array.fail(fmt::format("expected a flat array of one or more groups of {} numbers, found {} values",
                           group, array.size()));
  }
  return array.items();
}

template <int N>
SharedArray<glm::vec<N, float>> read_flat_vectors(const JsonValue& array) {
  const std::vector<JsonValue> items = flat_items(array, N);
  std::vector<glm::vec<N, float>> vectors(items.size() / N);
  for (std::size_t i = 0; i < items.size(); ++i)
    vectors[i / N][static_cast<int>(i % N)] = as::Real{}(items[i]);
  return share(std::move(vectors));
}

template <class Reader>
auto read_flat_scalars(const JsonValue& array, std::size_t group, const Reader& read) {
  std::vector<decltype(read(array))> values;
  for (const JsonValue& item : flat_items(array, group)) values.push_back(read(item));
  return share(std::move(values));
}

void check_mesh(const JsonValue& patch, const MeshEntry& mesh) {
  const std::size_t vertices = mesh.positions->size();
  const auto blame = [&patch](std::string_view key) { return patch.find(key).value_or(patch); };
  if (mesh.in_order && vertices % 3 != 0) {
    blame("positions")
        .fail(fmt::format("{} vertices without \"indices\" do not make whole triangles", vertices));
  }
  if (const std::uint32_t highest = std::ranges::max(*mesh.indices); highest >= vertices) {
    blame("indices").fail(fmt::format("the index {} is past the mesh's {} vertices", highest, vertices));
  }
  if (mesh.uvs && mesh.uvs->size() != vertices)
    blame("uvs").fail(fmt::format("{} uvs for {} vertices", mesh.uvs->size(), vertices));
  if (mesh.alphas && mesh.alphas->size() != vertices) {
    blame("alphas").fail(fmt::format("{} alphas for {} vertices", mesh.alphas->size(), vertices));
  }
}

Rgba read_rgba(std::span<const JsonValue> bytes) {
  return {bytes[0].integer<std::uint8_t>(), bytes[1].integer<std::uint8_t>(),
          bytes[2].integer<std::uint8_t>(), bytes[3].integer<std::uint8_t>()};
}

ColorImage read_inline_pixels(const JsonValue& rgba, glm::uvec2 size) {
  const std::size_t needed = std::size_t{4} * size.x * size.y;
  if (rgba.size() != needed) {
    rgba.fail(
        fmt::format("a size of {} by {} needs {} bytes, found {}", size.x, size.y, needed, rgba.size()));
  }
  const std::vector<JsonValue> bytes = rgba.items();
  ColorImage image(size.x, size.y);
  for (std::size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = read_rgba(std::span(bytes).subspan(4 * i));
  return image;
}

std::uint64_t count_file_texels(const std::filesystem::path& path) {
  return count_color_pixels(read_file(path, MAX_IMAGE_FILE_BYTES), path.string());
}

template <class Reader>
auto read_texture_file(const JsonValue& file, const std::filesystem::path& folder, const Reader& read) {
  const std::filesystem::path path = named_file(file, folder);
  try {
    return read(path);
  } catch (const InputError& error) {
    file.fail(error.what());
  }
}

Pattern patched_pattern(const JsonValue& patch, const std::optional<Pattern>& before) {
  const auto as_kind = [](const JsonValue& value) {
    return static_cast<PatternKind>(value.word(PATTERN_NAMES));
  };
  const auto as_rgba = [](const JsonValue& value) { return read_rgba(fixed_items(value, 4)); };
  if (patch.kind() == JsonKind::text) return {.kind = as_kind(patch)};
  const Pattern defaults;
  Pattern pattern = before.value_or(defaults);
  const Fields fields(patch, {"type", "count", "seed", "color", "background"}, !before);
  fields.required("type", pattern.kind, as_kind);
  fields.optional("count", pattern.count, defaults.count, as::Count{1, scene_limits::TEXTURE_SIZE});
  fields.optional("seed", pattern.seed, defaults.seed, as::Count{});
  fields.optional("color", pattern.color, defaults.color, as_rgba);
  fields.optional("background", pattern.background, {}, as_rgba);
  return pattern;
}

constexpr as::Vector<2, as::Count> AS_TEXTURE_SIZE{{1, scene_limits::TEXTURE_SIZE}};

bool names_pixels(const JsonValue& texture) {
  return texture.find("file") || texture.find("size") || texture.find("rgba") || texture.find("pattern");
}

/// A patch that gives one source of pixels replaces the source that was there.
ColorImage new_pixels(const JsonValue& patch, const Fields& fields, TextureEntry& texture,
                      const std::filesystem::path& folder) {
  constexpr glm::uvec2 DEFAULT_SIZE(64, 64);
  const auto file = fields.given("file");
  const auto rgba = fields.given("rgba");
  const auto pattern = fields.given("pattern");
  if ((file && rgba) || (file && pattern) || (rgba && pattern))
    patch.fail(R"(give only one of "file", "rgba" and "pattern")");
  if (file && fields.given("size")) patch.at("size").fail("a texture from a file has the file's size");

  glm::uvec2 size = texture.pixels ? glm::uvec2(texture.pixels->width, texture.pixels->height) : DEFAULT_SIZE;
  if (rgba && !texture.pixels && !fields.given("size")) patch.fail(R"("rgba" needs a "size")");
  fields.optional("size", size, DEFAULT_SIZE, AS_TEXTURE_SIZE);

  if (pattern) {
    texture.pattern = patched_pattern(*pattern, texture.pattern);
  } else if (file || rgba || fields.names("pattern")) {
    texture.blank |= texture.pattern.has_value();
    texture.pattern.reset();
  }
  if (file || rgba || texture.pattern) {
    texture.blank = false;
    if (file) return read_texture_file(*file, folder, read_color_image);
    return rgba ? read_inline_pixels(*rgba, size) : draw_pattern(*texture.pattern, size.x, size.y);
  }
  texture.blank |= fields.names("file") || fields.names("rgba");
  if (texture.blank) return {size.x, size.y, {255, 255, 255, 255}};
  if (size != glm::uvec2(texture.pixels->width, texture.pixels->height))
    patch.at("size").fail(R"(a new size needs new "rgba" bytes)");
  return *texture.pixels;
}

/// A material's field is read by its type in the library's table.
template <class Field>
auto read_material_field(const JsonValue& value, [[maybe_unused]] SceneBuilder& scene) {
  if constexpr (std::is_same_v<Field, float>) {
    return value.key() == "alpha_cutoff" ? as::AMOUNT(value) : as::Real{}(value);
  }
  if constexpr (std::is_same_v<Field, shadow_cache::Vec2>) return as::Vector<2>{}(value);
  if constexpr (std::is_same_v<Field, shadow_cache::Vec4>) return as::Vector<4>{as::AMOUNT}(value);
  if constexpr (std::is_same_v<Field, std::uint32_t>) return as::Count{}(value);
  if constexpr (std::is_same_v<Field, std::int32_t>) return scene.textures.resolve(value);
  if constexpr (std::is_same_v<Field, AlphaMode>) return value.word({"opaque", "mask", "blend"});
}

}  // namespace

void check_texel_total(const JsonValue& root, const std::filesystem::path& folder) {
  std::map<std::string_view, std::uint64_t> sizes;
  std::uint64_t total = 0;
  for (const JsonValue& texture : all_entry_patches(root, "textures")) {
    std::uint64_t& texels = sizes[texture.key()];
    if (texture.is_null() || texture.find("file") || texture.find("size")) texels = 0;
    if (texture.is_null() || !names_pixels(texture)) continue;
    if (const auto size = texture.find("size"); size && !size->is_null())
      texels = std::uint64_t{AS_TEXTURE_SIZE(*size).x} * AS_TEXTURE_SIZE(*size).y;
    if (const auto file = texture.find("file"); file && !file->is_null())
      texels = read_texture_file(*file, folder, count_file_texels);
    total += texels;
    if (total > scene_limits::TEXELS) refuse_texels(texture.place());
  }
}

MeshEntry patched_mesh(const JsonValue& patch, const MeshEntry* before) {
  // A mesh that takes a built-in's name inherits nothing from it.
  const auto is_built_in = [before](const MeshSlot& built_in) {
    return built_in.positions == before->positions;
  };
  const bool is_new = before == nullptr || std::ranges::any_of(built_in_meshes(), is_built_in);
  MeshEntry mesh = is_new ? MeshEntry{{.name = patch.key()}} : *before;
  const Fields fields(patch, {"positions", "indices", "uvs", "alphas", "in_place"}, is_new);
  fields.optional("in_place", mesh.in_place, false, as::flag);
  fields.required("positions", mesh.positions, read_flat_vectors<3>);
  if (fields.names("positions")) mesh.deformed_by.reset();
  fields.optional("uvs", mesh.uvs, {}, read_flat_vectors<2>);
  fields.optional("alphas", mesh.alphas, {},
                  [](const JsonValue& array) { return read_flat_scalars(array, 1, as::Real{0, 1}); });
  fields.optional("indices", mesh.indices, {},
                  [](const JsonValue& array) { return read_flat_scalars(array, 3, as::Count{}); });
  if (is_new || fields.names("indices")) mesh.in_order = !mesh.indices;
  if (mesh.in_order && (!mesh.indices || mesh.indices->size() != mesh.positions->size())) {
    std::vector<std::uint32_t> indices(mesh.positions->size());
    std::iota(indices.begin(), indices.end(), 0U);
    mesh.indices = share(std::move(indices));
  }
  check_mesh(patch, mesh);
  mesh.bounds = bounds_of(*mesh.positions);
  return mesh;
}

TextureEntry patched_texture(const JsonValue& patch, const TextureEntry* before,
                             const std::filesystem::path& folder, SceneBuilder& scene) {
  TextureEntry texture = before != nullptr ? *before : TextureEntry{};
  const Fields fields(patch, {"file", "size", "rgba", "pattern", "wrap", "filter", "live"});
  fields.optional("live", texture.live, false, as::flag);
  fields.optional("filter", texture.nearest, false,
                  [](const JsonValue& value) { return value.word({"linear", "nearest"}) == 1; });
  if (fields.names("wrap")) {
    fields.optional("wrap", texture.wrap_u, Wrap::repeat,
                    [](const JsonValue& value) { return value.word({"repeat", "clamp", "mirror"}); });
    texture.wrap_v = texture.wrap_u;
  }
  if (before == nullptr || names_pixels(patch)) {
    texture.pixels = std::make_shared<const ColorImage>(new_pixels(patch, fields, texture, folder));
    scene.reserve_texels(texture.pixels->pixels.size(), patch.place());
  }
  if (texture.blank && !texture.live)
    patch.fail(R"(a texture needs a "file", "rgba" bytes, a "pattern" or to be "live")");
  return texture;
}

MaterialSlot patched_material(const JsonValue& patch, const MaterialSlot* before, SceneBuilder& scene) {
  const MaterialSlot defaults;
  MaterialSlot material = before != nullptr ? *before : defaults;
  std::vector keys(shadow_cache::SHADOW_MATERIAL_COLUMNS.begin(),
                   shadow_cache::SHADOW_MATERIAL_COLUMNS.end());
  keys.insert(keys.end(), {"roughness", "cull", "displace"});
  const Fields fields(patch, keys);
  shadow_cache::for_each_material_field([&](std::string_view key, auto member, auto fallback) {
    fields.optional(key, member(material), member(defaults), [&](const JsonValue& value) {
      return read_material_field<decltype(fallback)>(value, scene);
    });
  });
  fields.optional("roughness", material.roughness, defaults.roughness, as::Real{0, 1});
  fields.optional("cull", material.cull, Cull::none,
                  [](const JsonValue& value) { return value.word(CULL_NAMES); });
  fields.optional("displace", material.displace, defaults.displace, as::Vector<3>{});
  return material;
}

}  // namespace shadowbench
