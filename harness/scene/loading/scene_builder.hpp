#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/limits.hpp"
#include "scene/load.hpp"
#include "scene/loading/entry_table.hpp"
#include "scene/script.hpp"

namespace shadowbench {

/// The scene as it stands while generators, imports and patches edit it, frame after frame. It starts with
/// the built-in meshes and the default material. Where a function takes `place`, that starts its InputError.
class SceneBuilder {
  std::shared_ptr<Script> script_ = std::make_shared<Script>();
  std::uint32_t frame_ = 0;

 public:
  SceneBuilder();
  SceneBuilder(const SceneBuilder&) = delete;
  SceneBuilder& operator=(const SceneBuilder&) = delete;

  EntryTable<MeshEntry> meshes{script_->meshes, frame_, "mesh", scene_limits::ASSETS};
  EntryTable<TextureEntry> textures{script_->textures, frame_, "texture", scene_limits::ASSETS};
  EntryTable<MaterialSlot> materials{script_->materials, frame_, "material", scene_limits::ASSETS};
  EntryTable<ObjectEntry> objects{script_->objects, frame_, "object", scene_limits::INSTANCES};
  EntryTable<BlockEntry> blocks{script_->blocks, frame_, "block", scene_limits::ASSETS};
  EntryTable<LightEntry> lights{script_->lights, frame_, "light", scene_limits::LIGHTS};
  SceneSettings settings;

  /// Later edits belong to this frame, which is not before the present one.
  void go_to(std::uint32_t frame) { frame_ = frame; }
  [[nodiscard]] std::uint32_t frame() const { return frame_; }
  ImportedModel& imported() { return script_->imported; }
  Churn& churn() { return script_->churn; }
  void set_stride(std::uint32_t bytes) { script_->stride = bytes; }
  void call(CookieCall cookie_call);
  void lose_atlas() { script_->atlas_losses.push_back(frame_); }
  /// Counts a texture's pixels against the limit on all of them.
  void reserve_texels(std::uint64_t texels, const std::string& place);

  /// Ends one patch: refuses names that now dangle and what lacks its camera, hands out rows and frees slots.
  void commit(const std::string& place);

  /// `options.size` replaces the first face sizes, and later ones keep their ratio to those.
  std::shared_ptr<const Script> finish(const LoadOptions& options, const std::string& place);

 private:
  void count_users();
  void check_references(const std::string& place);
  [[nodiscard]] bool rows_may_change() const;
  void check_camera(const std::string& place) const;
  void size_suns(std::optional<std::uint32_t> face_size);
  void resize_tiles(std::uint32_t face_size, bool grow_atlas);
  void assign_rows(LightType type, const std::string& place);

  /// By slot: how many entries name it.
  std::vector<std::int32_t> mesh_users_;
  std::vector<std::int32_t> material_users_;
  std::vector<std::int32_t> texture_users_;
  std::int32_t suns_ = 0;
  std::int32_t objects_with_lods_ = 0;
  /// By LightType.
  std::array<std::uint32_t, LIGHT_TYPE_NAMES.size()> rows_needed_{};
  std::uint64_t texels_ = 0;
};

/// Throws the InputError for too many texels.
[[noreturn]] void refuse_texels(const std::string& place);
[[noreturn]] void refuse_instances(const std::string& place, std::size_t instances);

}  // namespace shadowbench
