// The compiled form of a scenario: every version that each entry takes, and the frame it takes it on.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/generating/patterns.hpp"
#include "scene/importing/imported_model.hpp"
#include "scene/limits.hpp"
#include "scene/playing/churn.hpp"
#include "scene/scenario.hpp"
#include "scene/transform.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// Generations are the World's to count; here they are 0.
struct MeshEntry : MeshSlot {
  /// The indices were not given, so they follow the number of positions.
  bool in_order = false;
  /// The imported node whose skin and morph targets give the positions.
  std::optional<std::uint32_t> deformed_by;
  /// Set for a mesh that sways about its positions: degrees into the sway on frame 0.
  std::optional<float> sway_phase;
};

struct TextureEntry : TextureSlot {
  /// What made the pixels, where a later patch must make them again.
  std::optional<Pattern> pattern;
  /// Nothing gave pixels: a live texture is then white.
  bool blank = true;
};

/// What objects and blocks share.
struct Drawable {
  std::uint32_t mesh = 0;
  std::uint32_t material = 0;
  std::uint32_t layers = 1;
  bool visible = true;
  bool casts = true;
  /// False for an imported node that only places others.
  bool has_mesh = true;
};

struct LevelOfDetail {
  std::uint32_t mesh = 0;
  /// From this far from the camera on, the object has this mesh.
  float distance = 0;
};

struct ObjectEntry : Drawable {
  Transform transform;
  std::shared_ptr<const Motion> motion;
  /// Set for an imported node. It stands in for `transform`.
  std::shared_ptr<const NodeLink> link;
  /// Nearest first, or null for none.
  SharedArray<LevelOfDetail> lods;
};

struct BlockEntry : Drawable {
  SharedArray<glm::mat4> instances;
  bool anonymous = false;
  /// The imported node in whose space the instances lie.
  std::optional<std::uint32_t> node;
};

/// `id`, `inner_angle` and `generation` are the World's to fill in.
struct LightEntry : LightState {
  bool shadows = true;
  std::optional<std::uint32_t> asked_row;
  std::optional<float> asked_inner_angle;
  std::shared_ptr<const Motion> motion;
  /// The imported node that gives each, until a patch does.
  std::optional<std::uint32_t> position_node;
  std::optional<std::uint32_t> direction_node;
  /// False for a light that has only ever been a sun, and so has no position or range.
  bool placed = true;
};

struct SceneSettings {
  /// Left out, there are as many as any frame needs.
  std::optional<std::uint32_t> point_rows;
  std::optional<std::uint32_t> spot_rows;
  std::uint32_t point_size = 256;
  std::uint32_t spot_size = 512;
  std::optional<std::uint32_t> max_objects;
  std::optional<Camera> camera;
  /// The imported node that carries the camera, until a patch places it.
  std::optional<std::uint32_t> camera_node;
  std::shared_ptr<const Motion> camera_motion;
  std::optional<Packing> packing;

  [[nodiscard]] std::optional<std::uint32_t> rows(LightType type) const {
    if (type == LightType::directional) return scene_limits::SUNS;
    return type == LightType::point ? point_rows : spot_rows;
  }
};

/// The history of one table. An entry's index is its slot (meshes, textures, materials) or its place in
/// scene order (objects, blocks, lights).
template <class Entry>
struct Track {
  struct Change {
    std::uint32_t frame = 0;
    std::uint32_t index = 0;
    /// Into `versions`, or null for a removal.
    const Entry* entry = nullptr;
  };

  /// In frame order.
  std::vector<Change> changes;
  std::deque<Entry> versions;
  /// By index: the last name that it had.
  std::vector<std::string> names;

  Track() = default;
  Track(const Track&) = delete;
  Track& operator=(const Track&) = delete;
};

template <class Value>
struct Timed {
  std::uint32_t frame = 0;
  Value value;
};

struct Script {
  Track<MeshEntry> meshes;
  Track<TextureEntry> textures;
  Track<MaterialSlot> materials;
  Track<ObjectEntry> objects;
  Track<BlockEntry> blocks;
  Track<LightEntry> lights;
  /// With both row counts filled in.
  std::vector<Timed<SceneSettings>> settings;
  /// Whether LoadOptions::size changed the faces of an atlas that has rows.
  bool resized = false;
  SunAtlas sun_atlas;
  bool rows_need_views = false;
  std::vector<Timed<CookieCall>> cookie_calls;
  /// The frames before which the atlases lose their contents, in order.
  std::vector<std::uint32_t> atlas_losses;
  /// An object's instance id is its index. A block's instances count up from its first id.
  std::vector<std::uint32_t> first_block_ids;
  /// It has no nodes if nothing is imported.
  ImportedModel imported;
  Churn churn;
  /// As in WorldState.
  std::uint32_t stride = 0;
};

/// Walks a list that is in frame order.
template <class Item>
class FrameCursor {
 public:
  explicit FrameCursor(const std::vector<Item>& items) : next_(items.begin()), end_(items.end()) {}

  /// The next item that is due by `frame`, or null.
  const Item* take(std::uint32_t frame) {
    return next_ != end_ && next_->frame <= frame ? &*next_++ : nullptr;
  }

 private:
  typename std::vector<Item>::const_iterator next_;
  typename std::vector<Item>::const_iterator end_;
};

template <class Entry>
using ChangeCursor = FrameCursor<typename Track<Entry>::Change>;

}  // namespace shadowbench
