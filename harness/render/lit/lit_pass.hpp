#pragma once

#include <optional>

#include "cookies/feature_array.hpp"
#include "cookies/fill_queue.hpp"
#include "cookies/fill_rasterizer.hpp"
#include "render/playback.hpp"
#include "render/resources/scene_resources.hpp"
#include "render/shadows/atlases.hpp"
#include "shaders/view_layouts.h"

namespace shadowbench {

/// Apart from the other pipelines, so that commands which draw no view never make them.
struct ViewPipelines {
  explicit ViewPipelines(const Device& device);

  /// Models, materials, lights and their maps; then the three atlases, the feature array and the albedo.
  ShaderLayout layout;
  OwnedPipeline depth_only;
  OwnedPipeline lit;
  /// The same picture, sooner, if there is no sun and every map lies in a row.
  OwnedPipeline lit_rows;
  FillPipeline fill;
};

/// LitView's Vulkan side: one forward pass over every visible instance.
class LitPass {
 public:
  LitPass(Graphics& graphics, const SceneResources& resources);

  WorkCost draw(const WorldState& state, const ShadowMaps& shadows, const FillQueue& cookies,
                const DeviceImage& features);
  /// Of the last draw.
  ColorImage read_picture();

 private:
  struct Targets {
    Targets(const Device& device, const Camera& camera);

    DeviceImage samples;
    DeviceImage depth;
    DeviceImage picture;
  };

  void upload(const WorldState& state, const ShadowMaps& shadows, const FillQueue& cookies);
  void begin_rendering(VkCommandBuffer commands) const;
  void draw_instances(VkCommandBuffer commands, const InstanceArrays& instances, std::uint32_t first_model,
                      shader::ViewConstants constants, bool cutouts) const;
  void draw_scene(VkCommandBuffer commands, const WorldState& state, bool cutouts) const;
  void hide_covered_surfaces(VkCommandBuffer commands, const WorldState& state) const;
  void average_samples(VkCommandBuffer commands) const;

  Graphics& graphics_;
  const ViewPipelines& pipelines_;
  const SceneResources& resources_;
  MeteredCommands commands_;
  /// The casters', then the others'.
  Buffer models_;
  Buffer lights_;
  Buffer maps_;
  Buffer readback_;
  std::optional<Targets> targets_;
};

}  // namespace shadowbench
