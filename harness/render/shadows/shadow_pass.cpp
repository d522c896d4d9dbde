#include "render/shadows/shadow_pass.hpp"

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
  context.set_face_size(shape.width);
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
  if (!atlases_ || atlases_->layout() != state.atlas) atlases_.emplace(graphics_.device(), state.atlas);
}

FrameCounters ShadowPass::record(const WorldState& state, const shadow_cache::Plan& plan) {
  if (plan.redraws.empty()) return {};
  validate_plan(state, plan);
  buffers_.views.reserve(plan.redraws.size() * sizeof(shader::FaceView));
  const shadow_cache::Plan& listed = recorder_->begin_frame(state, plan);

  DrawContext context(commands_.begin(), graphics_, resources_, buffers_, state, listed);
  sort_redraws(context);
  if (timer_) timer_->start(context.commands);
  for (std::uint32_t atlas = 0; atlas < shadow_cache::ATLAS_COUNT; ++atlas) {
    const auto& [to_static_layer, to_atlas] = redraws_[atlas];
    if (!to_static_layer.empty()) render(context, atlases_->static_image(atlas), to_static_layer);
    if (to_atlas.empty()) continue;
    restore(context, atlas, to_atlas);
    render(context, atlases_->image(atlas), to_atlas);
  }
  if (timer_) timer_->stop(context.commands);
  commands_.end();
  recorded_ = true;
  return context.counters;
}

void ShadowPass::sort_redraws(DrawContext& context) {
  for (auto& [to_static_layer, to_atlas] : redraws_) {
    to_static_layer.clear();
    to_atlas.clear();
  }
  layers_.resize(context.plan.redraws.size());
  redrawn_faces_.assign(context.state.lights.size(), 0);
  for (std::uint32_t index = 0; index < context.plan.redraws.size(); ++index) {
    const shadow_cache::Redraw& redraw = context.plan.redraws[index];
    const shadow_cache::Tile tile =
        views_of(context.state, context.state.lights[redraw.light]).tile(redraw.face);
    layers_[index] = tile.layer;
    context.counters.texels += redraw.rect.area();
    if (redraw.operation == shadow_cache::Operation::redraw_static) {
      redraws_[tile.atlas].to_static_layer.push_back(index);
      continue;
    }
    redraws_[tile.atlas].to_atlas.push_back(index);
    std::uint8_t& faces = redrawn_faces_[redraw.light];
    context.counters.faces += 1 - ((faces >> redraw.face) & 1U);
    faces |= 1U << redraw.face;
  }
}

void ShadowPass::restore(DrawContext& context, std::uint32_t atlas, std::span<const std::uint32_t> redraws) {
  const DeviceImage& target = atlases_->image(atlas);
  copies_.clear();
  for (const std::uint32_t index : redraws) {
    const shadow_cache::Redraw& redraw = context.plan.redraws[index];
    if (redraw.operation != shadow_cache::Operation::restore) continue;
    const VkImageSubresourceLayers layer = target.layer(layers_[index]);
    const auto [offset, extent] = vk_rect(redraw.rect);
    copies_.push_back(
        {layer, {offset.x, offset.y, 0}, layer, {offset.x, offset.y, 0}, {extent.width, extent.height, 1}});
  }
  if (copies_.empty()) return;

  const DeviceImage& source = atlases_->static_image(atlas);
  source.transition(context.commands, ATLAS_LAYOUT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  target.transition(context.commands, ATLAS_LAYOUT, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
  vkCmdCopyImage(context.commands, source.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target.handle(),
                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, static_cast<std::uint32_t>(copies_.size()),
                 copies_.data());
  source.transition(context.commands, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, ATLAS_LAYOUT);
  target.transition(context.commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, ATLAS_LAYOUT);
  context.counters.commands += 5;
}

void ShadowPass::render(DrawContext& context, const DeviceImage& target,
                        std::span<const std::uint32_t> redraws) {
  begin_depth_rendering(context, target);
  clear(context, redraws);
  recorder_->draw(context, redraws);
  context.label(std::nullopt);
  vkCmdEndRendering(context.commands);
  context.counters.commands += 2;
}

void ShadowPass::clear(DrawContext& context, std::span<const std::uint32_t> redraws) {
  clears_.clear();
  shadow_cache::Rect last_rect;
  for (const std::uint32_t index : redraws) {
    const shadow_cache::Redraw& redraw = context.plan.redraws[index];
    if (redraw.operation == shadow_cache::Operation::restore) continue;
    const std::uint32_t layer = layers_[index];
    if (std::exchange(last_rect, redraw.rect) == redraw.rect &&
        clears_.back().baseArrayLayer + clears_.back().layerCount == layer) {
      ++clears_.back().layerCount;
    } else {
      clears_.push_back({vk_rect(redraw.rect), layer, 1});
    }
  }
  if (clears_.empty()) return;

  const VkClearAttachment depth = {.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT,
                                   .clearValue = {.depthStencil = {AtlasEncoding::CLEARED, 0}}};
  vkCmdClearAttachments(context.commands, 1, &depth, static_cast<std::uint32_t>(clears_.size()),
                        clears_.data());
  ++context.counters.commands;
}

void ShadowPass::record_bare_draws(const WorldState& state, std::uint64_t count) {
  const shadow_cache::Plan no_plan;
  DrawContext context(commands_.begin(), graphics_, resources_, buffers_, state, no_plan);
  begin_depth_rendering(context, atlases_->image(0));
  const shadow_cache::Rect whole = context.whole_face();
  context.set_scissors({&whole, 1});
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
