#include "gltf/validate.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gltf/model.hpp"
#include "io/text.hpp"

namespace shadowbench::gltf {
namespace {

/// Checks a value and gives its plain JSON.
using Rule = std::function<std::string(const JsonValue&)>;

struct Member {
  std::string_view key;
  Rule rule;
  bool required = false;
  /// What tinygltf is given when the member is left out, where it would refuse a file that is sound.
  std::string_view stand_in;
};

constexpr bool REQUIRED = true;
constexpr double MAX_NUMBER = 1e30;

Rule real(double least = -MAX_NUMBER, double most = MAX_NUMBER) {
  return [=](const JsonValue& value) { return fmt::format("{:.17e}", value.number(least, most)); };
}

Rule whole(std::int32_t least = 0, std::int32_t most = std::numeric_limits<std::int32_t>::max()) {
  return [=](const JsonValue& value) { return std::to_string(value.integer(least, most)); };
}

Rule code(std::vector<int> codes) {
  return [codes = std::move(codes)](const JsonValue& value) {
    const int number = value.integer<int>();
    if (std::ranges::count(codes, number) == 0)
      value.fail(fmt::format("{} is not one of {}", number, fmt::join(codes, ", ")));
    return std::to_string(number);
  };
}

/// One of the spellings, in any letter case.
Rule keyword(std::vector<std::string_view> spellings) {
  return [spellings = std::move(spellings)](const JsonValue& value) {
    for (const std::string_view spelling : spellings) {
      if (lower_case(spelling) == lower_case(value.text())) return fmt::format("\"{}\"", spelling);
    }
    value.fail(
        fmt::format("unknown value {}; {}", in_quotes(value.text()), suggestion(value.text(), spellings)));
  };
}

bool is_identifier(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; });
}

/// A word that extensions may add to.
std::string open_keyword(const JsonValue& value) {
  return fmt::format("\"{}\"", is_identifier(value.text()) ? lower_case(value.text()) : "other");
}

Rule list(Rule item, std::size_t least = 0, std::size_t most = MAX_ENTRIES) {
  return [=, item = std::move(item)](const JsonValue& array) {
    if (array.size() < least || (least == most && array.size() != most)) {
      array.fail(fmt::format("expected {}{} values, found {}", least == most ? "" : "at least ", least,
                             array.size()));
    }
    std::vector<std::string> items;
    for (const JsonValue& value : array.items(most)) items.push_back(item(value));
    return fmt::format("[{}]", fmt::join(items, ","));
  };
}

Rule numbers(std::size_t count, Rule item = real()) {
  return list(std::move(item), count, count);
}

/// glTF lets a file hold keys that a reader does not know.
Rule object(std::vector<Member> members) {
  return [members = std::move(members)](const JsonValue& value) {
    std::vector<std::string> kept;
    for (const Member& member : members) {
      if (member.required || value.find(member.key)) {
        kept.push_back(fmt::format("\"{}\":{}", member.key, member.rule(value.at(member.key))));
      } else if (!member.stand_in.empty()) {
        kept.push_back(fmt::format("\"{}\":{}", member.key, member.stand_in));
      }
    }
    return fmt::format("{{{}}}", fmt::join(kept, ","));
  };
}

Rule table(std::vector<Member> members) {
  return list(object(std::move(members)));
}

Rule dictionary(Rule item) {
  return [item = std::move(item)](const JsonValue& value) {
    std::vector<std::string> kept;
    for (const JsonValue& member : value.members()) {
      if (is_identifier(member.key())) kept.push_back(fmt::format("\"{}\":{}", member.key(), item(member)));
    }
    return fmt::format("{{{}}}", fmt::join(kept, ","));
  };
}

Rule index_into(const JsonValue& root, std::string_view array) {
  const std::size_t count = root.find(array) ? root.at(array).size() : 0;
  return [=](const JsonValue& value) { return std::to_string(checked_index(value, count, array)); };
}

std::vector<Member> data_rules(const JsonValue& root) {
  const Rule view = index_into(root, "bufferViews");
  const Rule stride = [](const JsonValue& value) {
    if (value.integer(0, 252) % 4 != 0) value.fail("a stride must be a multiple of 4");
    return whole()(value);
  };
  const Rule flag = [](const JsonValue& value) { return value.boolean() ? "true" : "false"; };
  const Rule sparse =
      object({{"count", whole(1, MAX_ELEMENTS), REQUIRED},
              {"indices",
               object({{"bufferView", view, REQUIRED},
                       {"byteOffset", whole()},
                       {"componentType", code({5121, 5123, 5125}), REQUIRED}}),
               REQUIRED},
              {"values", object({{"bufferView", view, REQUIRED}, {"byteOffset", whole()}}), REQUIRED}});
  return {{"bufferViews", table({{"buffer", index_into(root, "buffers"), REQUIRED},
                                 {"byteOffset", whole()},
                                 {"byteLength", whole(), REQUIRED},
                                 {"byteStride", stride}})},
          {"accessors",
           table({{"bufferView", view, !REQUIRED, "0"},
                  {"byteOffset", whole()},
                  {"componentType", code({5120, 5121, 5122, 5123, 5125, 5126}), REQUIRED},
                  {"normalized", flag},
                  {"count", whole(0, MAX_ELEMENTS), REQUIRED},
                  {"type", keyword({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"}), REQUIRED},
                  {"sparse", sparse}})}};
}

std::vector<Member> surface_rules(const JsonValue& root) {
  const Rule accessor = index_into(root, "accessors");
  const Rule wrap = code({10497, 33071, 33648});
  const Rule primitives = table({{"attributes", dictionary(accessor), REQUIRED},
                                 {"indices", accessor},
                                 {"material", index_into(root, "materials")},
                                 {"mode", whole(0, 6)},
                                 {"targets", list(dictionary(accessor))}});
  const Rule pbr =
      object({{"baseColorFactor", numbers(4, real(0))},
              {"roughnessFactor", real()},
              {"baseColorTexture",
               object({{"index", index_into(root, "textures"), REQUIRED}, {"texCoord", whole()}})}});
  return {{"meshes", table({{"primitives", primitives, REQUIRED}, {"weights", list(real())}})},
          {"materials", table({{"alphaMode", keyword({"OPAQUE", "MASK", "BLEND"})},
                               {"alphaCutoff", real(0)},
                               {"pbrMetallicRoughness", pbr}})},
          {"textures",
           table({{"source", index_into(root, "images")}, {"sampler", index_into(root, "samplers")}})},
          {"samplers", table({{"wrapS", wrap}, {"wrapT", wrap}})}};
}

std::vector<Member> scene_rules(const JsonValue& root) {
  const Rule node = index_into(root, "nodes");
  const Rule accessor = index_into(root, "accessors");
  const Rule target = object({{"node", node, !REQUIRED, "-1"}, {"path", open_keyword, REQUIRED}});
  const Rule unread = [](const JsonValue&) { return "1.0"; };
  const Rule light =
      object({{"type", keyword({"point", "spot", "directional"}), REQUIRED},
              {"color", numbers(3, real(0))},
              {"intensity", real(0)},
              {"range", real(0)},
              {"spot", object({{"innerConeAngle", real(0)}, {"outerConeAngle", real(0)}}), !REQUIRED, "{}"}});
  return {
      {"scene", index_into(root, "scenes")},
      {"scenes", table({{"nodes", list(node)}})},
      {"nodes", table({{"children", list(node)},
                       {"mesh", index_into(root, "meshes")},
                       {"skin", index_into(root, "skins")},
                       {"camera", index_into(root, "cameras")},
                       {"matrix", numbers(16)},
                       {"translation", numbers(3)},
                       {"rotation", numbers(4)},
                       {"scale", numbers(3)},
                       {"weights", list(real())}})},
      {"skins",
       table({{"joints", list(node, 1), REQUIRED}, {"inverseBindMatrices", accessor, !REQUIRED, "-1"}})},
      {"animations",
       table({{"channels", table({{"sampler", whole(), REQUIRED}, {"target", target, REQUIRED}}), REQUIRED},
              {"samplers",
               table({{"input", accessor, REQUIRED},
                      {"output", accessor, REQUIRED},
                      {"interpolation", keyword({"LINEAR", "STEP", "CUBICSPLINE"})}}),
               REQUIRED}})},
      {"cameras", table({{"type", keyword({"perspective", "orthographic"}), REQUIRED},
                         {"perspective", object({{"yfov", real(0), REQUIRED},
                                                 {"aspectRatio", real(0)},
                                                 {"znear", unread, !REQUIRED, "1.0"}})},
                         {"orthographic",
                          [](const JsonValue&) { return R"({"xmag":1,"ymag":1,"znear":1,"zfar":2})"; }}})},
      {"extensions", object({{"KHR_lights_punctual", object({{"lights", list(light)}})}})}};
}

void check_version(const JsonValue& root) {
  const JsonValue version = root.at("asset").at("version");
  const JsonValue needed = root.at("asset").find("minVersion").value_or(version);
  if (!version.text().starts_with("2.") && version.text() != "2") {
    version.fail(fmt::format("glTF version {} is not supported: only 2.0 is", in_quotes(version.text())));
  }
  if (needed.key() == "minVersion" && needed.text() != "2.0") {
    needed.fail(fmt::format("the file needs glTF {}, which is newer than this program reads (2.0)",
                            in_quotes(needed.text())));
  }
}

bool is_supported(std::string_view extension) {
  constexpr std::array<std::string_view, 8> SUPPORTED = {
      "KHR_animation_pointer",   "KHR_draco_mesh_compression", "KHR_lights_punctual",
      "KHR_mesh_quantization",   "KHR_node_visibility",        "KHR_texture_transform",
      "EXT_mesh_gpu_instancing", "EXT_meshopt_compression"};
  // These change only colours. A cutout that depends on one is refused where materials are read.
  constexpr std::array<std::string_view, 9> HARMLESS_PREFIXES = {
      "KHR_materials_",     "EXT_materials_", "ADOBE_materials_",
      "KHR_texture_basisu", "EXT_texture_",   "MSFT_texture_dds",
      "MSFT_packing_",      "EXT_lights_i",   "KHR_xmp"};
  const auto starts_name = [extension](std::string_view prefix) { return extension.starts_with(prefix); };
  return std::ranges::count(SUPPORTED, extension) != 0 || std::ranges::any_of(HARMLESS_PREFIXES, starts_name);
}

void check_required_extensions(const JsonValue& root) {
  const std::optional<JsonValue> required = root.find("extensionsRequired");
  if (!required) return;
  for (const JsonValue& extension : required->items(MAX_ENTRIES)) {
    if (is_supported(extension.text())) continue;
    extension.fail(fmt::format("the required extension {} is not supported, and may affect shadows",
                               in_quotes(extension.text())));
  }
}

}  // namespace

std::uint32_t checked_index(const JsonValue& value, std::size_t count, std::string_view array) {
  const auto index = value.integer<std::uint32_t>();
  if (index >= count)
    value.fail(fmt::format("the index {} is out of range: there are {} {}", index, count, array));
  return index;
}

std::vector<std::string> unread_extensions(const JsonValue& root) {
  // A model can be shown without these, but a variant may be a cutout, and a profile is a light.
  constexpr std::array<std::string_view, 2> OPTIONAL = {"KHR_materials_variants", "EXT_lights_ies"};
  std::vector<std::string> names;
  const std::optional<JsonValue> used = root.find("extensionsUsed");
  if (!used || used->kind() != JsonKind::array) return names;
  for (const JsonValue& extension : used->items()) {
    if (extension.kind() != JsonKind::text) continue;
    const std::string_view name = extension.text();
    if (!is_supported(name) || std::ranges::count(OPTIONAL, name) != 0) names.emplace_back(name);
  }
  return names;
}

std::string validated_json(const JsonValue& root) {
  check_version(root);
  check_required_extensions(root);
  std::vector<Member> members = {{"asset", [](const JsonValue&) { return R"({"version":"2.0"})"; }}};
  for (const auto& rules : {data_rules(root), surface_rules(root), scene_rules(root)})
    members.insert(members.end(), rules.begin(), rules.end());
  return object(std::move(members))(root);
}

}  // namespace shadowbench::gltf
