// One frame of a scene, as the flat arrays that policies and passes read.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <shadow_cache/views.hpp>

#include "image/image.hpp"
#include "scene/cookie_calls.hpp"
#include "scene/packing.hpp"

namespace shadowbench {

using shadow_cache::AlphaMode;
using shadow_cache::LightKind;
using shadow_cache::ViewGroup;

inline constexpr float NEAR_PLANE = shadow_cache::FrameInputs().near_plane;

/// Immutable, so frames and worlds share it.
template <class T>
using SharedArray = std::shared_ptr<const std::vector<T>>;

/// A free slot has no name and null arrays.
struct MeshSlot {
  std::string name;
  SharedArray<glm::vec3> positions;
  /// Three to a triangle, each below the number of positions.
  SharedArray<std::uint32_t> indices;
  /// One per position, or null for (0, 0).
  SharedArray<glm::vec2> uvs;
  /// One per position, or null for 1. It multiplies the alpha that a cutout tests.
  SharedArray<float> alphas;
  shadow_cache::Box bounds;
  std::uint32_t generation = 0;
  std::uint32_t uv_generation = 0;
  /// Whether a real engine is to write new vertices into the buffer that it has.
  bool in_place = false;
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// A free slot has no name and null pixels.
struct TextureSlot {
  std::string name;
  std::shared_ptr<const ColorImage> pixels;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  /// Whether a sample is the nearest texel, and not a blend of four.
  bool nearest = false;
  /// A live texture is a render target. On frame f it shows `pixels` with alpha 0 wherever
  /// (x + y + f) / max(1, width / 4) is odd, so that it differs on every frame.
  bool live = false;
  std::uint32_t generation = 0;
};

/// The front is the side from which a triangle's corners run counter-clockwise, in its mesh's own space.
enum class Cull : std::uint8_t { none, back, front };
/// As a scenario spells them.
inline constexpr std::array<std::string_view, 3> CULL_NAMES = {"none", "back", "front"};

/// Slot 0 is the default material. A free slot holds these defaults.
struct MaterialSlot {
  std::string name;
  glm::vec4 albedo{1};
  std::uint32_t features = 0;
  std::int32_t albedo_tex = shadow_cache::NO_TEXTURE;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  /// Degrees.
  float uv_rotation = 0;
  glm::vec2 uv_offset{0};
  glm::vec2 uv_scale{1};
  float roughness = 0.5F;
  Cull cull = Cull::none;
  /// The vertex shader adds it to each position, in the mesh's own space.
  glm::vec3 displace{0};

  [[nodiscard]] bool shapes_meshes() const { return cull != Cull::none || displace != glm::vec3(0); }
};

enum class LightType : std::uint8_t { point, spot, directional };
/// As a scenario spells them.
inline constexpr std::array<std::string_view, 3> LIGHT_TYPE_NAMES = {"point", "spot", "directional"};

/// What only a directional light has.
struct Sun {
  std::uint32_t cascades = 4;
  /// How far from the camera the cascades reach.
  float distance = 60;
  /// Texels along one side of a cascade.
  std::uint32_t size = 1024;
  /// Degrees that the light may turn before its cascades follow.
  float direction_step = 0;
  /// Its place in the cascades' atlas, or NO_ROW if it casts no shadows.
  std::int32_t row = shadow_cache::NO_ROW;

  bool operator==(const Sun&) const = default;
};

/// Room for the cascades of every sun on every frame, so that editing one sun never wipes an atlas. A sun's
/// row is `cascades` layers, of which it may use fewer and smaller tiles.
struct SunAtlas {
  std::uint32_t rows = 0;
  std::uint32_t cascades = 0;
  std::uint32_t size = 0;
};

struct LightState {
  std::string name;
  /// Kept while the light exists, and never given to another.
  std::uint32_t id = 0;
  /// Policies know two kinds, so they see a sun as a point light with no row.
  LightKind kind = LightKind::point;
  /// NO_ROW if the light casts no shadows, the atlas is full, or it is a sun.
  std::int32_t row = shadow_cache::NO_ROW;
  glm::vec3 position{0};
  float range = 1;
  /// A unit vector.
  glm::vec3 direction{0, -1, 0};
  /// Half-angles in degrees; the inner is never above the outer.
  float outer_angle = 45;
  float inner_angle = 36;
  glm::vec3 color{1};
  float intensity = 1;
  std::uint32_t caster_mask = ~0U;
  std::optional<CookieComponent> cookie;
  std::int32_t cookie_layer = -1;
  std::optional<Sun> sun;
  /// The pass scales the reversed depths that it stores by 1 - depth_bias. No policy is shown it.
  float depth_bias = 0;
  /// Of the light's views. It advances whenever `depth_bias` changes.
  std::uint32_t generation = 0;
  /// Of a point or spot light's faces in a packed atlas, or 0 for the size that the atlas gives its kind.
  std::uint32_t size = 0;
  /// In a packed atlas, its size follows its size on screen.
  bool auto_size = false;

  [[nodiscard]] LightType type() const { return sun ? LightType::directional : static_cast<LightType>(kind); }
  /// In the atlas of its type.
  [[nodiscard]] std::int32_t own_row() const { return sun ? sun->row : row; }
  [[nodiscard]] bool has_map() const { return own_row() != shadow_cache::NO_ROW; }
};

struct BlockRange {
  std::uint32_t id = shadow_cache::ANONYMOUS_BLOCK;
  std::uint32_t generation = 0;
  std::uint32_t first_slot = 0;
  std::uint32_t size = 0;
};

/// Parallel arrays over slots: objects in scene order, then each block's instances.
struct InstanceArrays {
  std::vector<glm::mat4> models;
  std::vector<std::uint32_t> meshes;
  std::vector<std::uint32_t> materials;
  std::vector<std::uint32_t> ids;
  std::vector<std::uint32_t> layers;
  /// The slots of one block share their mesh, material and layers.
  std::vector<BlockRange> blocks;
};

/// What each struct starts with, where a scene has a `stride`. The rest stands for an engine's other members.
struct InstanceStruct {
  glm::mat4 model;
  std::uint32_t mesh;
  std::uint32_t material;
  std::uint32_t id;
  std::uint32_t layers;
};

struct Camera {
  glm::vec3 position{0, 0, 5};
  glm::vec3 target{0};
  /// Vertical, in degrees.
  float fov = 60;
  std::uint32_t width = 640;
  std::uint32_t height = 360;
  float ambient = 0.03F;
  /// Whether views that cannot affect the picture are not wanted.
  bool cull_lights = false;

  bool operator==(const Camera&) const = default;
};

/// Meshes, textures and materials keep their slot while they exist, and a freed slot is used again.
/// A generation never returns to a value that its slot has had.
struct WorldState {
  std::uint32_t frame = 0;
  shadow_cache::AtlasLayout atlas;
  /// The same on every frame.
  SunAtlas sun_atlas;
  /// Whether any frame culls lights or advances a point or spot light's generation, which rows cannot
  /// express.
  bool rows_need_views = false;
  /// With it, all maps lie in one atlas, and a row only says that a light casts shadows.
  std::optional<Packing> packing;
  /// The same on every frame.
  shadow_cache::Budget budget;
  std::vector<MeshSlot> meshes;
  std::vector<TextureSlot> textures;
  std::vector<MaterialSlot> materials;
  /// In scene order.
  std::vector<LightState> lights;
  /// What is visible and casts.
  InstanceArrays casters;
  /// Unless it is 0, policies and culling read the casters from `caster_structs`, which repeats them slot by
  /// slot in structs of this many bytes.
  std::uint32_t stride = 0;
  std::vector<std::byte> caster_structs;
  /// What is visible and casts nothing: only the lit view draws it.
  InstanceArrays non_casters;
  std::optional<std::uint32_t> max_objects;
  std::optional<Camera> camera;
  /// The calls that this frame's step makes, in order.
  std::vector<CookieCall> cookie_calls;
};

/// A light's map, described as the policies describe it.
inline ViewGroup views_of(const WorldState& state, const LightState& light) {
  const shadow_cache::Lights alone = {1,
                                      {&light.id, 0},
                                      {&light.kind, 0},
                                      {&light.row, 0},
                                      {&light.position, 0},
                                      {&light.range, 0},
                                      {&light.direction, 0},
                                      {&light.outer_angle, 0},
                                      {&light.caster_mask, 0}};
  return shadow_cache::view_group(state.atlas, NEAR_PLANE, alone, 0);
}

/// All that the shadow pass draws. The columns last until the state changes.
shadow_cache::FrameInputs pass_inputs(const WorldState& state);

/// What a policy is shown: the same, but cut off at `max_objects`, and with no instances when no light
/// has a row.
shadow_cache::FrameInputs policy_inputs(const WorldState& state);

/// The triangles of every casting instance.
std::uint64_t triangle_count(const WorldState& state);

}  // namespace shadowbench
