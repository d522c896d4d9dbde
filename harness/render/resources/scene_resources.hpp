#pragma once

#include <memory>

#include "render/graphics.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

class MeshPool;
class TexturePool;
class MaterialTable;
class Uploader;

/// The meshes, textures and materials of one World on the device, shared by every pass that draws it.
class SceneResources {
 public:
  explicit SceneResources(Graphics& graphics);
  ~SceneResources();

  /// Uploads what was rewritten and draws the live textures. Call it on each frame, before any pass.
  void sync(const WorldState& state);

  [[nodiscard]] const MeshPool& meshes() const { return *meshes_; }
  [[nodiscard]] const TexturePool& textures() const { return *textures_; }
  [[nodiscard]] const MaterialTable& materials() const { return *materials_; }

 private:
  std::unique_ptr<Uploader> uploader_;
  std::unique_ptr<MeshPool> meshes_;
  std::unique_ptr<TexturePool> textures_;
  std::unique_ptr<MaterialTable> materials_;
};

}  // namespace shadowbench
