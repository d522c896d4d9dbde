// A scenario's frames as the entries that an adapter is sent: plain triangles, pixels and matrices.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/exchange/fields.hpp"
#include "scene/script.hpp"
#include "scene/world.hpp"

namespace shadowbench {

/// An entry names only those of earlier tables.
enum class EngineTable : std::uint8_t { meshes, textures, materials, objects, blocks, lights };
inline constexpr std::array<std::string_view, 6> ENGINE_TABLE_NAMES = {"meshes",  "textures", "materials",
                                                                       "objects", "blocks",   "lights"};

struct EngineScene {
  /// By name, each entry's JSON text. A long text is shared by the frames on which it stays the same.
  using Entries = std::map<std::string, std::shared_ptr<const std::string>>;
  std::array<Entries, ENGINE_TABLE_NAMES.size()> tables;

  Entries& operator[](EngineTable table) { return tables.at(static_cast<std::size_t>(table)); }
  const Entries& operator[](EngineTable table) const { return tables.at(static_cast<std::size_t>(table)); }
  [[nodiscard]] EngineScene lights_alone() const;
};

/// The tables of an `edit` message, each after a comma. Empty if the scenes are the same.
std::string scene_changes(const EngineScene& before, const EngineScene& after);

std::string json_string(std::string_view text);
/// A number that is not finite is written as 0.
std::string json_numbers(std::span<const float> numbers);

/// A light shines in this one of red, green and blue, so that a pixel tells its shadow from most others'.
constexpr std::uint32_t light_channel(std::uint32_t light_id) {
  return light_id % 3;
}

/// White is for a picture that people look at.
enum class LightColors : std::uint8_t { by_channel, white };

/// Plays a scenario as EngineScenes.
class ScenePlayer {
 public:
  /// Textures' pixels are written to files in `folder`. Each lasts until its texture changes.
  ScenePlayer(const std::shared_ptr<const Scenario>& scenario, ScenarioNeeds needs,
              std::filesystem::path folder, LightColors colors = LightColors::by_channel);
  ScenePlayer(const ScenePlayer&) = delete;
  ScenePlayer& operator=(const ScenePlayer&) = delete;
  ~ScenePlayer();

  /// The first call gives frame 0.
  const EngineScene& next();
  [[nodiscard]] const EngineScene& scene() const { return scene_; }
  [[nodiscard]] EngineScene without_shadows() const;
  [[nodiscard]] const WorldState& state() const { return world_.state(); }

 private:
  /// A mesh or texture that something has used. It is sent from then until it is removed.
  struct SentAsset {
    std::string name;
    /// Its text is made again when these change.
    std::array<std::uint32_t, 3> generations{};
    std::shared_ptr<const std::string> text;
    std::filesystem::path file;
  };

  void add_instances(const InstanceArrays& arrays, bool casts);
  void add_undrawn();
  void add_drawable(EngineTable table, const std::string& name, const Drawable& entry,
                    const std::string& placement);
  void add_assets();
  void add_texture(const TextureSlot& texture, SentAsset& sent);
  [[nodiscard]] EngineScene::Entries light_entries(bool shadows) const;

  std::shared_ptr<const Scenario> scenario_;
  ScenarioNeeds needs_;
  std::filesystem::path folder_;
  LightColors colors_;
  World world_;
  std::uint32_t played_ = 0;
  ChangeCursor<ObjectEntry> object_changes_;
  ChangeCursor<BlockEntry> block_changes_;
  /// By index, those that exist, drawn or not.
  std::map<std::uint32_t, const ObjectEntry*> objects_;
  std::map<std::uint32_t, const BlockEntry*> blocks_;
  /// By name, where each object was last drawn.
  std::map<std::string, glm::mat4> last_models_;
  /// By slot.
  std::map<std::uint32_t, SentAsset> meshes_;
  std::map<std::uint32_t, SentAsset> textures_;
  std::map<std::uint32_t, std::string> materials_;
  EngineScene scene_;
};

}  // namespace shadowbench
