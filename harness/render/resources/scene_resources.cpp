#include "render/resources/scene_resources.hpp"

#include "render/resources/material_table.hpp"
#include "render/resources/mesh_pool.hpp"
#include "render/resources/texture_pool.hpp"

namespace shadowbench {

SceneResources::SceneResources(Graphics& graphics)
    : uploader_(std::make_unique<Uploader>(graphics.device())),
      meshes_(std::make_unique<MeshPool>(graphics.device())),
      textures_(std::make_unique<TexturePool>(graphics.device(), graphics.pipelines())),
      materials_(std::make_unique<MaterialTable>(graphics.device())) {}

SceneResources::~SceneResources() = default;

void SceneResources::sync(const WorldState& state) {
  meshes_->sync(state.meshes, *uploader_);
  textures_->sync(state, *uploader_);
  materials_->sync(state.materials);
  uploader_->flush();
}

}  // namespace shadowbench
