#include "render/shadows/shadow_pass.hpp"

#include <algorithm>
#include <cstring>

#include "render/resources/mesh_pool.hpp"
#include "render/shadows/atlas_encoding.hpp"
#include "render/shadows/plan_validation.hpp"

namespace shadowbench {
namespace {

void begin_depth_rendering(DrawContext& context, const DeviceImage& target) {
  const ImageShape& shape = target.shape();
  const VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = target.view(),
                                           .imageLayout = ATLAS_LAYOUT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                     .renderArea = {{0, 0}, {shape.width, shape.height}},
                                     .layerCount = shape.layers,
                                     .pDepthAttachment = &depth};
  vkCmdBeginRendering(context.commands, &rendering);
}

}  // namespace

ShadowPass::ShadowPass(Graphics& graphics, const SceneResources& resources, RecorderKind recorder,
                       bool time_gpu)
    : graphics_(graphics),
      resources_(resources),
      buffers_(graphics.device()),
      recorder_(recorder == RecorderKind::direct
                    ? make_direct_recorder(resources, buffers_)
                    : make_indirect_recorder(graphics.device(), resources, buffers_)),
      commands_(graphics.device()) {
  if (time_gpu) timer_.emplace(graphics.device());
}

void ShadowPass::prepare(const WorldState& state) {
  commands_.reset();
  recorded_ = false;
  if (!atlases_ || atlases_->layout() != state.atlas) atlases_.emplace(graphics_.device(), state);
}

void ShadowPass::make_static_layers() {
  for (std::uint32_t atlas = 0; atlas < ATLASES; ++atlas) atlases_->static_image(atlas);
}

FrameCounters ShadowPass::record(const FrameViews& views, const shadow_cache::Plan& plan) {
  if (plan.redraws.empty()) return {};
  const FrameCounters sorted = sort_redraws(views, plan);
  buffers_.views.reserve(plan.redraws.size() * sizeof(shader::FaceView));
  const shadow_cache::Plan& listed = recorder_->begin_frame(views, plan);

  DrawContext context(commands_.begin(), graphics_, resources_, buffers_, views, listed);
  context.counters = sorted;
  if (timer_) timer_->start(context.commands);
  for (std::uint32_t atlas = 0; atlas < ATLASES; ++atlas) {
    if (!work_[atlas].static_layer.empty()) {
      const DeviceImage& layer = atlases_->static_image(atlas);
      layer.transition(context.commands, STATIC_LAYER_LAYOUT, ATLAS_LAYOUT);
      render(context, atlas, layer, work_[atlas].static_layer);
      layer.transition(context.commands, ATLAS_LAYOUT, STATIC_LAYER_LAYOUT);
      context.counters.commands += 2;
    }
    if (!work_[atlas].atlas.empty()) render(context, atlas, atlases_->image(atlas), work_[atlas].atlas);
  }
  if (timer_) timer_->stop(context.commands);
  commands_.end();
  recorded_ = true;
  return context.counters;
}

inline void ShadowPass::ImageWork::clear() {
  for (std::vector<std::uint32_t>& listed : redraws) listed.clear();
  clears.clear();
  restores.clear();
}

inline void ShadowPass::ImageWork::wipe(const shadow_cache::Redraw& redraw, const shadow_cache::Tile& tile,
                                        const DeviceImage& atlas) {
  const shadow_cache::Rect rect = tile.in_layer(redraw.rect);
  if (redraw.operation == shadow_cache::Operation::restore) {
    const auto at = [step = 2.0F / static_cast<float>(atlas.shape().width)](std::uint32_t texel) {
      return static_cast<float>(texel) * step - 1;
    };
    restores.emplace_back() = {at(rect.x), at(rect.y), at(rect.x + rect.width), at(rect.y + rect.height),
                               tile.layer};
    return;
  }
  const VkRect2D cleared = vk_rect(rect);
  if (!clears.empty() && clears.back().baseArrayLayer + clears.back().layerCount == tile.layer &&
      std::memcmp(&clears.back().rect, &cleared, sizeof(cleared)) == 0) {
    ++clears.back().layerCount;
  } else {
    clears.emplace_back() = {cleared, tile.layer, 1};
  }
}

FrameCounters ShadowPass::sort_redraws(const FrameViews& views, const shadow_cache::Plan& plan) {
  for (AtlasWork& work : work_) {
    work.static_layer.clear();
    work.atlas.clear();
  }
  static_assert(shadow_cache::MAX_CASCADES <= 8, "a light's faces are the bits of one byte");
  redrawn_faces_.assign(views.state().lights.size(), 0);
  FrameCounters counters;
  for_each_valid_redraw(
      views, plan,
      [&](std::uint32_t index, const shadow_cache::Redraw& redraw, const shadow_cache::Tile& tile,
          shadow_cache::Projection projection) {
        counters.texels += redraw.rect.area();
        const bool to_static_layer = redraw.operation == shadow_cache::Operation::redraw_static;
        ImageWork& work = to_static_layer ? work_[tile.atlas].static_layer : work_[tile.atlas].atlas;
        work.redraws[static_cast<std::size_t>(projection)].push_back(index);
        work.wipe(redraw, tile, atlases_->image(tile.atlas));
        if (to_static_layer) return;
        const auto [light, face] = views.face_of(redraw.light, redraw.face);
        std::uint8_t& faces = redrawn_faces_[light];
        counters.faces += 1 - ((faces >> face) & 1U);
        faces |= 1U << face;
      });

  std::size_t restores = 0;
  for (const AtlasWork& work : work_) restores += work.atlas.restores.size();
  if (restores > 0) buffers_.restored_rects.reserve(restores * sizeof(shader::RestoredRect));
  restores_written_ = 0;
  return counters;
}

void ShadowPass::render(DrawContext& context, std::uint32_t atlas, const DeviceImage& target,
                        const ImageWork& work) {
  begin_depth_rendering(context, target);
  // One draw restores them all. A copy command costs a real GPU and its driver far more for each rectangle.
  if (const auto count = static_cast<std::uint32_t>(work.restores.size()); count > 0) {
    std::ranges::copy(work.restores,
                      buffers_.restored_rects.mapped<shader::RestoredRect>() + restores_written_);
    context.set_whole_layer(target.shape().width);
    context.use_restore(atlases_->static_image(atlas));
    vkCmdDraw(context.commands, 6, count, 0, restores_written_);
    restores_written_ += count;
    ++context.counters.commands;
  }
  if (!work.clears.empty()) {
    const VkClearAttachment depth = {.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT,
                                     .clearValue = {.depthStencil = {AtlasEncoding::CLEARED, 0}}};
    vkCmdClearAttachments(context.commands, 1, &depth, static_cast<std::uint32_t>(work.clears.size()),
                          work.clears.data());
    ++context.counters.commands;
  }
  for (std::size_t projection = 0; projection < work.redraws.size(); ++projection) {
    if (work.redraws[projection].empty()) continue;
    context.set_projection(static_cast<shadow_cache::Projection>(projection));
    recorder_->draw(context, work.redraws[projection]);
  }
  context.label(std::nullopt);
  vkCmdEndRendering(context.commands);
  context.counters.commands += 2;
}

void ShadowPass::record_bare_draws(const FrameViews& views, std::uint64_t count) {
  const WorldState& state = views.state();
  const shadow_cache::Plan no_plan;
  DrawContext context(commands_.begin(), graphics_, resources_, buffers_, views, no_plan);
  begin_depth_rendering(context, atlases_->image(0));
  context.set_whole_layer(atlases_->image(0).shape().width);
  context.use_opaque();
  context.set_constants({0, 0});
  const MeshRange mesh =
      resources_.meshes().ranges().at(state.casters.meshes.empty() ? 0 : state.casters.meshes[0]);
  for (std::uint64_t draw = 0; draw < count; ++draw) {
    vkCmdDrawIndexed(context.commands, mesh.index_count, 1, mesh.first_index, mesh.first_vertex,
                     static_cast<std::uint32_t>(draw));
  }
  vkCmdEndRendering(context.commands);
  commands_.end();
}

std::optional<double> ShadowPass::submit() {
  const bool recorded = std::exchange(recorded_, false);
  if (recorded) commands_.submit();
  if (!timer_) return std::nullopt;
  return recorded ? timer_->take_microseconds() : 0;
}

}  // namespace shadowbench
