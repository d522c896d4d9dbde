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
                         const PassBuffers& buffers, const WorldState& world_state,
                         const shadow_cache::Plan& frame_plan)
    : commands(buffer),
      state(world_state),
      plan(frame_plan),
      device_(graphics.device()),
      pipelines_(graphics.pipelines()),
      resources_(resources),
      buffers_(buffers) {}

void DrawContext::set_face_size(std::uint32_t size) {
  if (std::exchange(face_size_, size) != size) viewport_count_ = 0;
}

void DrawContext::set_scissors(std::span<const shadow_cache::Rect> rects) {
  // A few spare scissors cost less than setting the viewports again.
  const auto needed = static_cast<std::uint32_t>(rects.size());
  const std::uint32_t count = needed == 1 ? 1 : std::max(needed, viewport_count_);
  if (std::exchange(viewport_count_, count) != count) {
    std::array<VkViewport, MAX_SCISSORS> viewports;
    const auto side = static_cast<float>(face_size_);
    std::fill_n(viewports.begin(), count, VkViewport{0, 0, side, side, 0, 1});
    vkCmdSetViewportWithCount(commands, count, viewports.data());
    ++counters.commands;
  }
  if (count == 1 && only_scissor_ == rects[0]) return;
  only_scissor_ = count == 1 ? std::optional(rects[0]) : std::nullopt;
  std::array<VkRect2D, MAX_SCISSORS> scissors;
  std::fill(std::ranges::transform(rects, scissors.begin(), vk_rect).out, scissors.begin() + count,
            VkRect2D{});
  vkCmdSetScissorWithCount(commands, count, scissors.data());
  ++counters.commands;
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
  use_pipeline(pipelines_.opaque);
}

void DrawContext::use_cutout(std::int32_t texture) {
  use_pipeline(pipelines_.cutout);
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
  if (std::exchange(viewed_light_, redraw.light) != redraw.light) {
    views_ = views_of(state, state.lights[redraw.light]);
    depth_ = AtlasEncoding(views_.geometry.far_plane);
  }
  viewed_face_ = redraw.face;
  write_face_view(views_, depth_, redraw.face, buffers_.views.mapped<shader::FaceView>()[view_count_++]);
}

void DrawContext::label(std::optional<std::uint32_t> redraw) {
  if (!labelling()) return;
  if (labelled_light_) device_.end_label(commands);
  if (labelled_light_ && (!redraw || labelled_light_ != plan.redraws[*redraw].light)) {
    device_.end_label(commands);
    labelled_light_.reset();
  }
  if (!redraw) return;

  const shadow_cache::Redraw& labelled = plan.redraws[*redraw];
  const LightState& light = state.lights[labelled.light];
  if (!std::exchange(labelled_light_, labelled.light)) device_.begin_label(commands, light.name);
  device_.begin_label(commands, fmt::format("{}: {}", views_of(state, light).name(labelled.face),
                                            reason_name(labelled.cause.reason)));
}

}  // namespace shadowbench
