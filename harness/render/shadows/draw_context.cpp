#include "render/shadows/draw_context.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "render/resources/material_table.hpp"
#include "render/resources/mesh_pool.hpp"
#include "render/resources/texture_pool.hpp"
#include "render/shadows/face_view.hpp"

namespace shadowbench {

PassBuffers::PassBuffers(const Device& device)
    : models(device, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream),
      views(device, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream),
      entries(device, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream),
      restored_rects(device, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream) {
  // The first three are bound, whichever the recorder fills.
  for (Buffer* buffer : {&models, &views, &entries}) buffer->reserve(0);
}

DrawContext::DrawContext(VkCommandBuffer buffer, const Graphics& graphics, const SceneResources& resources,
                         const PassBuffers& buffers, const FrameViews& views,
                         const shadow_cache::Plan& frame_plan)
    : commands(buffer),
      state(views.state()),
      plan(frame_plan),
      device_(graphics.device()),
      pipelines_(graphics.pipelines()),
      resources_(resources),
      buffers_(buffers),
      views_(views),
      casters_(pipelines_.casters.data()) {}

void DrawContext::set_regions(std::span<const DrawRegion> regions) {
  // A few spare scissors cost less than setting the viewports again.
  const auto needed = static_cast<std::uint32_t>(regions.size());
  const std::uint32_t count = needed == 1 ? 1 : std::max(needed, viewport_count_);
  bool viewports_stay = std::exchange(viewport_count_, count) == count;
  std::array<VkRect2D, MAX_SCISSORS> scissors;
  for (std::uint32_t index = 0; index < needed; ++index) {
    const auto& [viewport, rect] = regions[index];
    viewports_stay = viewports_stay && viewport == viewports_[index];
    scissors[index] = vk_rect({viewport.x + rect.x, viewport.y + rect.y, rect.width, rect.height});
  }
  if (!viewports_stay) {
    std::array<VkViewport, MAX_SCISSORS> viewports{};
    for (std::uint32_t index = 0; index < count; ++index) {
      const Viewport& viewport = viewports_[index] = regions[std::min(index, needed - 1)].viewport;
      const auto side = static_cast<float>(viewport.size);
      viewports[index] = {static_cast<float>(viewport.x), static_cast<float>(viewport.y), side, side, 0,
                          1 - viewport.depth_bias};
    }
    vkCmdSetViewportWithCount(commands, count, viewports.data());
    ++counters.commands;
  }
  if (count == 1 && viewports_stay && only_scissor_ == regions[0].scissor) return;
  only_scissor_ = count == 1 ? std::optional(regions[0].scissor) : std::nullopt;
  std::fill(scissors.begin() + needed, scissors.begin() + count, VkRect2D{});
  vkCmdSetScissorWithCount(commands, count, scissors.data());
  ++counters.commands;
}

void DrawContext::set_whole_layer(std::uint32_t size) {
  const DrawRegion whole = {{.size = size}, {0, 0, size, size}};
  set_regions({&whole, 1});
}

void DrawContext::use_pipeline(VkPipeline pipeline) {
  if (pipeline_ == pipeline) return;
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  ++counters.commands;
  if (std::exchange(pipeline_, pipeline) != VK_NULL_HANDLE) return;

  // These wait for the first draw, because a frame that only clears needs none of them.
  resources_.meshes().bind(commands);
  pipelines_.shadow_layout.bind(commands, 0, {buffers_.models, buffers_.views, buffers_.entries});
  counters.commands += 3;
}

void DrawContext::use_opaque() {
  use_pipeline(casters_->opaque);
}

void DrawContext::use_cutout(std::int32_t texture) {
  use_pipeline(casters_->cutout);
  if (std::exchange(texture_, texture) == texture) return;
  pipelines_.shadow_layout.bind(commands, Pipelines::FIRST_CUTOUT_BINDING,
                                {resources_.materials().buffer(), resources_.textures().binding(texture)});
  ++counters.commands;
}

void DrawContext::use_restore(const DeviceImage& static_layer) {
  use_pipeline(pipelines_.restore);
  pipelines_.shadow_layout.bind(commands, Pipelines::FIRST_CUTOUT_BINDING,
                                {buffers_.restored_rects, {static_layer.view(), pipelines_.nearest}});
  texture_.reset();
  ++counters.commands;
}

void DrawContext::set_constants(shader::DrawConstants constants) {
  if (constants_ && constants_->view == constants.view && constants_->material == constants.material) return;
  constants_ = constants;
  pipelines_.shadow_layout.push(commands, constants);
  ++counters.commands;
}

void DrawContext::write_view(const shadow_cache::Redraw& redraw) {
  static_assert(sizeof(shader::FaceView) == sizeof(shader::OrthographicView));
  const std::uint32_t index = view_count_++;
  const bool same_light = std::exchange(viewed_light_, redraw.light) == redraw.light;
  viewed_face_ = redraw.face;
  if (redraw.light < state.lights.size()) {
    if (!same_light) {
      group_ = views_of(state, state.lights[redraw.light]);
      depth_ = AtlasEncoding(group_.geometry.far_plane);
      viewport_ = {0, 0, group_.size, state.lights[redraw.light].depth_bias};
    }
    write_face_view(group_.axes(redraw.face), glm_vector(group_.geometry.origin), depth_,
                    group_.tile(redraw.face).layer, buffers_.views.mapped<shader::FaceView>()[index]);
    return;
  }
  const shadow_cache::View& view = views_.views()[redraw.light - state.lights.size()];
  group_.caster_mask = view.caster_mask;
  viewport_ = {view.tile.x, view.tile.y, view.tile.size,
               state.lights[views_.face_of(redraw.light, 0).light].depth_bias};
  if (view.projection == shadow_cache::Projection::perspective) {
    write_face_view(view, glm::dvec3(0), buffers_.views.mapped<shader::FaceView>()[index]);
  } else {
    write_orthographic_view(view, glm::dvec3(0), buffers_.views.mapped<shader::OrthographicView>()[index]);
  }
}

void DrawContext::label(std::optional<std::uint32_t> redraw) {
  if (!labelling()) return;
  const FaceId face =
      redraw ? views_.face_of(plan.redraws[*redraw].light, plan.redraws[*redraw].face) : FaceId();
  if (labelled_light_) device_.end_label(commands);
  if (labelled_light_ && (!redraw || labelled_light_ != face.light)) {
    device_.end_label(commands);
    labelled_light_.reset();
  }
  if (!redraw) return;

  const LightState& light = state.lights[face.light];
  if (!std::exchange(labelled_light_, face.light)) device_.begin_label(commands, light.name);
  device_.begin_label(commands, fmt::format("{}: {}", face_name(light, face.face),
                                            reason_name(plan.redraws[*redraw].cause.reason)));
}

}  // namespace shadowbench
