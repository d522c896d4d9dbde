// What shadows and the lit view need of a glTF file, with every index and length checked.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include "image/image.hpp"

namespace shadowbench::gltf {

/// A `.glb`, or one buffer.
inline constexpr std::uint64_t MAX_FILE_BYTES = std::uint64_t{2} << 30U;
/// A `.gltf` with its embedded data, or the JSON of a `.glb`.
inline constexpr std::uint64_t MAX_TEXT_BYTES = std::uint64_t{512} << 20U;
/// Of each top-level array.
inline constexpr std::uint32_t MAX_ENTRIES = 1'000'000;
/// Of one accessor.
inline constexpr std::uint32_t MAX_ELEMENTS = 100'000'000;
/// Of all instanced nodes together, each counted once for every primitive of its mesh.
inline constexpr std::uint32_t MAX_INSTANCES = 4'000'000;

/// Of what an import reads and fills in. Version 1 is kept so that what was approved with it still looks the
/// same: it leaves out, each with a note, directional lights, nearest filtering and the WebP textures that no
/// cutout uses.
inline constexpr std::uint32_t IMPORT_VERSION = 2;

struct ReadOptions {
  bool allow_outside_files = false;
  std::uint32_t version = IMPORT_VERSION;
  /// Whether channels of KHR_animation_pointer are read. Those that hide a node always are.
  bool reads_pointers = true;
  /// Of all that is decoded: accessors, compressed views and textures.
  std::uint64_t max_decoded_bytes = std::uint64_t{4} << 30U;
  /// Once this many texels are decoded, textures that no cutout uses are left out.
  std::uint64_t max_plain_texels = std::uint64_t{1} << 26U;
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
enum class AlphaMode : std::uint8_t { opaque, mask, blend };

struct Texture {
  std::string name;
  std::shared_ptr<const ColorImage> pixels;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool nearest = false;
};

struct Material {
  std::string name;
  glm::vec4 base_color{1};
  std::optional<std::uint32_t> texture;
  std::uint32_t uv_set = 0;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  glm::vec2 uv_offset{0};
  glm::vec2 uv_scale{1};
  /// Degrees.
  float uv_rotation = 0;
  float roughness = 1;
};

struct Influence {
  std::uint32_t joint = 0;
  float weight = 0;
};

/// At least one triangle. Arrays over vertices are empty where the file has none.
struct Primitive {
  std::string name;
  std::vector<glm::vec3> positions;
  std::vector<std::uint32_t> indices;
  /// The set that the material's texture uses.
  std::vector<glm::vec2> uvs;
  std::vector<float> alphas;
  std::optional<std::uint32_t> material;
  /// Per morph target, an offset for each vertex, or none at all.
  std::vector<std::vector<glm::vec3>> morph_offsets;
  /// The same number for each vertex, vertex after vertex.
  std::vector<Influence> influences;
  /// One past the highest joint that has weight.
  std::uint32_t joints_used = 0;
};

struct Skin {
  std::vector<std::uint32_t> joints;
  std::vector<glm::dmat4> inverse_binds;
};

enum class LightType : std::uint8_t { point, spot, directional };

/// Shines along its node's -z.
struct Light {
  LightType type = LightType::point;
  glm::vec3 color{1};
  /// Candelas, or for a directional light lux. Without one it is 1.
  std::optional<float> intensity;
  std::optional<float> range;
  /// Half-angles in degrees.
  float inner_angle = 0;
  float outer_angle = 45;
};

/// Looks along its node's -z.
struct Camera {
  /// Vertical, in degrees.
  double fov = 60;
  std::optional<double> aspect;
};

/// What an animation can change in a node.
struct NodePose {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  glm::dvec3 scale{1};
  std::vector<double> weights;
  /// False also hides all below the node.
  bool visible = true;
};

/// A node draws one primitive. The others of its mesh are its `parts`: its first children, at its own place.
struct Node {
  /// Empty for a part.
  std::string name;
  std::optional<std::uint32_t> parent;
  /// One past its last descendant.
  std::uint32_t end = 0;
  std::uint32_t parts = 0;
  /// Itself, or for a part its parent: the node whose morph weights apply.
  std::uint32_t owner = 0;
  /// Nodes outside the scene show nothing, but can be joints.
  bool in_scene = false;
  NodePose rest;
  /// Stands in for the pose's translation, rotation and scale.
  std::optional<glm::dmat4> matrix;
  std::optional<std::uint32_t> primitive;
  std::optional<std::uint32_t> skin;
  /// In the node's space. Null unless the node is instanced.
  std::shared_ptr<const std::vector<glm::mat4>> instances;
  std::optional<std::uint32_t> light;
  /// The light's own, else the node's.
  std::string light_name;
  std::optional<Camera> camera;
};

/// Those of a node, then of a light, then of a material.
enum class Property : std::uint8_t {
  translation,
  rotation,
  scale,
  weights,
  visible,
  color,
  intensity,
  range,
  inner_angle,
  outer_angle,
  base_color,
  alpha_cutoff,
  uv_offset,
  uv_rotation,
  uv_scale
};

/// The last ten are also the keys with which a scenario patches them.
inline constexpr std::array<std::string_view, 15> PROPERTY_NAMES = {
    "translation", "rotation",    "scale",  "weights",      "visibility", "color",       "intensity", "range",
    "inner_angle", "outer_angle", "albedo", "alpha_cutoff", "uv_offset",  "uv_rotation", "uv_scale"};

inline constexpr std::array LIGHT_PROPERTIES = {Property::color, Property::intensity, Property::range,
                                                Property::inner_angle, Property::outer_angle};

enum class Target : std::uint8_t { node, light, material };

constexpr Target target_of(Property property) {
  if (property < Property::color) return Target::node;
  return property < Property::base_color ? Target::light : Target::material;
}

enum class Interpolation : std::uint8_t { linear, step, cubic_spline };

struct Channel {
  /// Into the model's nodes, lights or materials, as the property says.
  std::uint32_t target = 0;
  Property property = Property::translation;
  /// The numbers of the property that it drives. Only a morph weight can be driven alone.
  std::uint32_t first = 0;
  std::uint32_t width = 0;
  Interpolation interpolation = Interpolation::linear;
  /// Seconds, never falling.
  std::vector<float> times;
  /// Per time: the value's numbers, or for a spline those of the in-tangent, the value and the out-tangent.
  std::vector<float> values;
};

struct Animation {
  std::string name;
  /// Where two drive one number, the later wins.
  std::vector<Channel> channels;
  double seconds = 0;
};

/// Names are the file's own, or such as "node_3" where it has none. They need not be unique.
struct Model {
  std::vector<Texture> textures;
  std::vector<Material> materials;
  std::vector<Primitive> primitives;
  std::vector<Skin> skins;
  std::vector<Light> lights;
  /// Depth first.
  std::vector<Node> nodes;
  std::vector<Animation> animations;
  bool is_from_blender = false;
  /// What was skipped, each kind once.
  std::vector<std::string> notes;
};

/// Reads a `.gltf` or a `.glb`. Throws InputError with the file, the JSON path and the cause.
Model read_model(const std::filesystem::path& file, const ReadOptions& options = {});

/// Reads bytes as if they stood in `file`.
Model parse_model(std::string_view bytes, const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace shadowbench::gltf
