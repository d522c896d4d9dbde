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

/// The import samples level 0, where the magnifying filter applies.
bool is_nearest(const JsonValue& sampler) {
  std::optional<JsonValue> filter = sampler.find("magFilter");
  if (!filter) filter = sampler.find("minFilter");
  const double code = filter && filter->kind() == JsonKind::number ? filter->number() : 0;
  return code == TINYGLTF_TEXTURE_FILTER_NEAREST || code == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST ||
         code == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR;
}

/// `info` is such as a `baseColorTexture`. Gives the texture's index in the file.
std::uint32_t read_texture_info(const Source& source, const JsonValue& info, Material& material) {
  if (const auto set = info.find("texCoord")) material.uv_set = set->integer<std::uint32_t>();
  if (const auto transform = find_extension(info, "KHR_texture_transform"))
    read_texture_transform(*transform, material);
  return checked_index(info.at("index"), source.parsed.textures.size(), "textures");
}

void read_diffuse(const Source& source, const JsonValue& glossy, Material& material) {
  if (const auto factor = glossy.find("diffuseFactor")) {
    if (factor->size() != 4) factor->fail(fmt::format("expected 4 values, found {}", factor->size()));
    for (int i = 0; i < 4; ++i)
      material.base_color[i] = static_cast<float>(factor->items()[i].number(0, 1e30));
  }
  if (const auto info = glossy.find("diffuseTexture"))
    material.texture = read_texture_info(source, *info, material);
}

/// Its `texture` is still an index in the file.
Material read_material(Source& source, std::size_t index) {
  const tinygltf::Material& parsed = source.parsed.materials[index];
  const tinygltf::PbrMetallicRoughness& pbr = parsed.pbrMetallicRoughness;
  const JsonValue& json = source.json("materials", index);
  Material material{.name = source.name("materials", index, "material"),
                    .base_color = {pbr.baseColorFactor[0], pbr.baseColorFactor[1], pbr.baseColorFactor[2],
                                   pbr.baseColorFactor[3]},
                    .alpha_cutoff = static_cast<float>(parsed.alphaCutoff),
                    .roughness = static_cast<float>(std::clamp(pbr.roughnessFactor, 0.0, 1.0))};
  if (parsed.alphaMode != "OPAQUE")
    material.alpha_mode = parsed.alphaMode == "MASK" ? AlphaMode::mask : AlphaMode::blend;
  if (pbr.baseColorTexture.index >= 0) {
    material.texture =
        read_texture_info(source, json.at("pbrMetallicRoughness").at("baseColorTexture"), material);
  } else if (const auto glossy = find_extension(json, "KHR_materials_pbrSpecularGlossiness");
             glossy && (material.alpha_mode == AlphaMode::mask || source.options.version > 1)) {
    read_diffuse(source, *glossy, material);
  }
  if (material.alpha_mode == AlphaMode::blend || find_extension(json, "KHR_materials_transmission"))
    source.note("see-through materials", material.name, "cast solid shadows; only MASK cuts holes");
  return material;
}

class TextureReader {
 public:
  TextureReader(Source& source, Model& model) : source_(source), model_(model) {}

  /// Counts a cutout's image against the limit, once, from its header.
  void reserve_cutout(std::size_t texture) {
    const std::optional<std::size_t> index = image_of(texture);
    if (!index) {
      const auto extensions = source_.json("textures", texture).find("extensions");
      if (!extensions || extensions->members().empty()) return;
      const JsonValue extension = extensions->members()[0];
      extension.fail(
          extension.key() == "KHR_texture_basisu"
              ? ktx_refusal()
              : "a cutout uses this texture, and the extension is not supported; export it as PNG");
    }
    if (reserved_.contains(*index)) return;
    const ImageFile file = image_file(*index);
    if (file.bytes.starts_with("\xABKTX 20")) source_.json("images", *index).fail(ktx_refusal());
    reserve(*index, file);
  }

  /// The texture's place in the model, unless it is left out.
  std::optional<std::uint32_t> read(std::size_t index, bool for_cutout) {
    if (places_.contains(index)) return places_[index];
    const std::optional<std::size_t> image = image_of(index);
    const bool has_own_name = !image || source_.json("textures", index).find("name") ||
                              !source_.json("images", *image).find("name");
    Texture texture{has_own_name ? source_.name("textures", index, "texture")
                                 : source_.name("images", *image, "image")};
    if (image && !for_cutout && !images_.contains(*image) && texels_ >= source_.options.max_plain_texels) {
      source_.note(fmt::format("after {} texels, textures that no cutout uses are skipped",
                               source_.options.max_plain_texels));
      return std::nullopt;
    }
    const bool is_extension = source_.parsed.textures[index].source < 0;
    if (image && (for_cutout || !is_extension || source_.options.version > 1))
      texture.pixels = pixels(*image, for_cutout);
    if (!texture.pixels) {
      source_.note("textures with no image in a format that is read", texture.name, "are skipped");
      return std::nullopt;
    }
    if (const int sampler = source_.parsed.textures[index].sampler; sampler >= 0)
      read_sampler(sampler, texture);
    model_.textures.push_back(std::move(texture));
    return places_[index] = static_cast<std::uint32_t>(model_.textures.size() - 1);
  }

 private:
  struct ImageFile {
    std::string bytes;
    /// For messages.
    std::string place;
  };

  [[nodiscard]] std::string ktx_refusal() const {
    std::filesystem::path converted = source_.path;
    converted.replace_filename(source_.path.stem().string() + "-png.glb");
    return fmt::format(
        "a cutout uses this KTX2 texture, which cannot be decoded here. With KTX-Software installed, convert "
        "it: npx @gltf-transform/cli ktxdecompress {} {}",
        printable(shell_word(source_.path.string())), printable(shell_word(converted.string())));
  }

  /// Its PNG or JPEG, else its WebP.
  std::optional<std::size_t> image_of(std::size_t texture) {
    if (const int core = source_.parsed.textures[texture].source; core >= 0) return core;
    const auto webp = find_extension(source_.json("textures", texture), "EXT_texture_webp");
    if (!webp || !webp->find("source")) return std::nullopt;
    return checked_index(webp->at("source"), source_.root().at("images").size(), "images");
  }

  void read_sampler(std::size_t index, Texture& texture) {
    texture.wrap_u = wrap_from_code(source_.parsed.samplers[index].wrapS);
    texture.wrap_v = wrap_from_code(source_.parsed.samplers[index].wrapT);
    if (!is_nearest(source_.json("samplers", index))) return;
    texture.nearest = source_.options.version > 1;
    if (!texture.nearest)
      source_.note("textures with a nearest filter", texture.name, "are filtered bilinearly");
  }

  ImageFile image_file(std::size_t index) {
    const JsonValue& json = source_.json("images", index);
    const std::optional<JsonValue> view = json.find("bufferView");
    const std::optional<JsonValue> name = json.find("name");
    const bool is_embedded = view || json.at("uri").text().starts_with("data:");
    const std::optional<JsonValue> label = is_embedded ? name : json.at("uri");
    ImageFile file;
    file.bytes = view ? std::string(source_.view(
                            checked_index(*view, source_.parsed.bufferViews.size(), "bufferViews")))
                      : source_.read_uri(json.at("uri"));
    file.place = label && label->kind() == JsonKind::text
                     ? fmt::format("{}: {}", json.place(), in_quotes(label->text()))
                     : json.place();
    return file;
  }

  /// Whether the model says that the image is a PNG or a JPEG, so that other bytes are damage.
  bool claims_core_format(std::size_t index) {
    const JsonValue& json = source_.json("images", index);
    const std::optional<JsonValue> type = json.find("mimeType") ? json.find("mimeType") : json.find("uri");
    if (!type) return true;
    const std::string text =
        lower_case(std::string_view(type->text()).substr(0, type->text().find(";base64")));
    return text.ends_with("png") || text.ends_with("jpeg") || text.ends_with("jpg");
  }

  void reserve(std::size_t index, const ImageFile& file) {
    if (reserved_.insert(index).second)
      source_.reserve(count_color_pixels(file.bytes, file.place) * sizeof(Rgba),
                      source_.json("images", index));
  }

  /// Null for an image in another format that no cutout needs.
  std::shared_ptr<const ColorImage> pixels(std::size_t index, bool for_cutout) {
    if (images_.contains(index)) return images_[index];
    const ImageFile file = image_file(index);
    if (!for_cutout && color_format(file.bytes) == ColorFormat::other && !claims_core_format(index))
      return images_[index];
    reserve(index, file);
    const auto decoded = std::make_shared<const ColorImage>(decode_color_image(file.bytes, file.place));
    texels_ += decoded->pixels.size();
    return images_[index] = decoded;
  }

  Source& source_;
  Model& model_;
  std::map<std::size_t, std::uint32_t> places_;
  std::map<std::size_t, std::shared_ptr<const ColorImage>> images_;
  std::set<std::size_t> reserved_;
  std::uint64_t texels_ = 0;
};

}  // namespace

void read_materials(Source& source, Model& model) {
  for (std::size_t index = 0; index < source.parsed.materials.size(); ++index)
    model.materials.push_back(read_material(source, index));
  TextureReader textures(source, model);
  // No cutout's texture can be left out, so a model with too many is refused before one is decoded.
  for (const Material& material : model.materials) {
    if (material.texture && material.alpha_mode == AlphaMode::mask)
      textures.reserve_cutout(*material.texture);
  }
  for (Material& material : model.materials) {
    if (material.texture)
      material.texture = textures.read(*material.texture, material.alpha_mode == AlphaMode::mask);
  }
}

}  // namespace shadowbench::gltf
