#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "gltf/readers.hpp"
#include "gltf/validate.hpp"
#include "image/color_files.hpp"
#include "io/text.hpp"

namespace shadowbench::gltf {
namespace {

Wrap wrap_from_code(int code) {
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

float transform_number(const JsonValue& value) {
  return static_cast<float>(value.number(-1e30, 1e30));
}

glm::vec2 transform_pair(const JsonValue& array) {
  if (array.size() != 2) array.fail(fmt::format("expected 2 values, found {}", array.size()));
  return {transform_number(array.items()[0]), transform_number(array.items()[1])};
}

void read_texture_transform(const JsonValue& transform, Material& material) {
  if (const auto offset = transform.find("offset")) material.uv_offset = transform_pair(*offset);
  if (const auto scale = transform.find("scale")) material.uv_scale = transform_pair(*scale);
  if (const auto rotation = transform.find("rotation"))
    material.uv_rotation = static_cast<float>(glm::degrees(rotation->number(-1e30, 1e30)));
  if (const auto set = transform.find("texCoord")) material.uv_set = set->integer<std::uint32_t>();
}

Material read_material(Source& source, std::size_t index) {
  const tinygltf::Material& parsed = source.parsed.materials[index];
  const tinygltf::PbrMetallicRoughness& pbr = parsed.pbrMetallicRoughness;
  const JsonValue& json = source.json("materials", index);
  Material material{.name = source.name("materials", index, "material"),
                    .base_color = {pbr.baseColorFactor[0], pbr.baseColorFactor[1], pbr.baseColorFactor[2],
                                   pbr.baseColorFactor[3]},
                    .uv_set = static_cast<std::uint32_t>(pbr.baseColorTexture.texCoord),
                    .alpha_cutoff = static_cast<float>(parsed.alphaCutoff),
                    .roughness = static_cast<float>(std::clamp(pbr.roughnessFactor, 0.0, 1.0))};
  if (parsed.alphaMode != "OPAQUE")
    material.alpha_mode = parsed.alphaMode == "MASK" ? AlphaMode::mask : AlphaMode::blend;
  if (pbr.baseColorTexture.index >= 0) {
    const auto transform =
        find_extension(json.at("pbrMetallicRoughness").at("baseColorTexture"), "KHR_texture_transform");
    if (transform) read_texture_transform(*transform, material);
  } else if (const auto glossy = find_extension(json, "KHR_materials_pbrSpecularGlossiness");
             glossy && material.alpha_mode == AlphaMode::mask) {
    glossy->fail(
        "this cutout takes its alpha from an extension that is not supported; export it as "
        "metallic-roughness");
  }
  return material;
}

class TextureReader {
 public:
  TextureReader(Source& source, Model& model) : source_(source), model_(model) {}

  /// Counts the texture's image against the limit, once, from its header.
  void reserve(std::size_t texture) {
    const int index = source_.parsed.textures[texture].source;
    if (index < 0 || !reserved_.insert(index).second) return;
    const auto [bytes, place] = image_file(index);
    source_.reserve(count_color_pixels(bytes, place) * sizeof(Rgba), source_.json("images", index));
  }

  /// The texture's place in the model, unless it is left out.
  std::optional<std::uint32_t> read(std::size_t index, bool for_cutout) {
    if (places_.contains(index)) return places_[index];
    const tinygltf::Texture& parsed = source_.parsed.textures[index];
    if (parsed.source < 0) {
      const auto extensions = source_.json("textures", index).find("extensions");
      if (for_cutout && extensions && !extensions->members().empty()) {
        extensions->members()[0].fail(
            "a cutout uses this texture, and the extension is not supported; export it as PNG");
      }
      source_.note("textures with no PNG or JPEG image are skipped");
      return std::nullopt;
    }
    if (!for_cutout && !images_.contains(parsed.source) && texels_ >= source_.options.max_plain_texels) {
      source_.note(fmt::format("after {} texels, textures that no cutout uses are skipped",
                               source_.options.max_plain_texels));
      return std::nullopt;
    }
    reserve(index);
    const bool has_own_name =
        source_.json("textures", index).find("name") || !source_.json("images", parsed.source).find("name");
    Texture texture{has_own_name ? source_.name("textures", index, "texture")
                                 : source_.name("images", parsed.source, "image"),
                    image(parsed.source)};
    if (parsed.sampler >= 0) {
      texture.wrap_u = wrap_from_code(source_.parsed.samplers[parsed.sampler].wrapS);
      texture.wrap_v = wrap_from_code(source_.parsed.samplers[parsed.sampler].wrapT);
    }
    model_.textures.push_back(std::move(texture));
    return places_[index] = static_cast<std::uint32_t>(model_.textures.size() - 1);
  }

 private:
  /// The file's bytes, and its place for messages.
  std::pair<std::string, std::string> image_file(std::size_t index) {
    const JsonValue& json = source_.json("images", index);
    if (const std::optional<JsonValue> view = json.find("bufferView"))
      return {
          std::string(source_.view(checked_index(*view, source_.parsed.bufferViews.size(), "bufferViews"))),
          json.place()};
    return {source_.read_uri(json.at("uri")),
            fmt::format("{}: {}", json.place(), in_quotes(json.at("uri").text()))};
  }

  std::shared_ptr<const ColorImage> image(std::size_t index) {
    if (images_.contains(index)) return images_[index];
    const auto [bytes, place] = image_file(index);
    const auto pixels = std::make_shared<const ColorImage>(decode_color_image(bytes, place));
    texels_ += pixels->pixels.size();
    return images_[index] = pixels;
  }

  Source& source_;
  Model& model_;
  std::map<std::size_t, std::uint32_t> places_;
  std::map<std::size_t, std::shared_ptr<const ColorImage>> images_;
  std::set<int> reserved_;
  std::uint64_t texels_ = 0;
};

}  // namespace

void read_materials(Source& source, Model& model) {
  TextureReader textures(source, model);
  // No cutout's texture can be left out, so a model with too many is refused before one is decoded.
  for (const tinygltf::Material& material : source.parsed.materials) {
    const int texture = material.pbrMetallicRoughness.baseColorTexture.index;
    if (texture >= 0 && material.alphaMode == "MASK") textures.reserve(texture);
  }
  for (std::size_t index = 0; index < source.parsed.materials.size(); ++index) {
    Material material = read_material(source, index);
    const int texture = source.parsed.materials[index].pbrMetallicRoughness.baseColorTexture.index;
    if (texture >= 0) material.texture = textures.read(texture, material.alpha_mode == AlphaMode::mask);
    model.materials.push_back(std::move(material));
  }
}

}  // namespace shadowbench::gltf
