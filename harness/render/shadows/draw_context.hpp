#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include <shadow_cache/plan.hpp>

#include "gpu/buffer.hpp"
#include "render/frame_counters.hpp"
#include "render/pipelines.hpp"
#include "render/resources/scene_resources.hpp"
#include "render/shadows/atlas_encoding.hpp"
#include "scene/frame_views.hpp"
#include "shaders/layouts.h"

namespace shadowbench {

/// Vulkan guarantees this many to a device that has more than one.
inline constexpr std::uint32_t MAX_SCISSORS = 16;

/// What the shadow pass's shaders read, apart from the scene's resources.
struct PassBuffers {
  explicit PassBuffers(const Device& device);

  /// By slot.
  Buffer models;
  Buffer views;
  Buffer entries;
  Buffer restored_rects;
};

/// A tile's square of its layer. Depths are scaled by 1 - `depth_bias`, after clipping.
struct Viewport {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t size = 0;
  float depth_bias = 0;

  bool operator==(const Viewport&) const = default;
};

/// Where draws land. The scissor is counted from the viewport's corner.
struct DrawRegion {
  Viewport viewport;
  shadow_cache::Rect scissor;
};

/// The command buffer of one shadow pass as a recorder sees it. It counts commands, and leaves out those
/// that would set a state to what it already is.
class DrawContext {
 public:
  DrawContext(VkCommandBuffer buffer, const Graphics& graphics, const SceneResources& resources,
              const PassBuffers& buffers, const FrameViews& views, const shadow_cache::Plan& plan);

  /// The next casters are drawn into views of this kind.
  void set_projection(shadow_cache::Projection projection) {
    casters_ = &pipelines_.casters[static_cast<std::size_t>(projection)];
  }
  void set_regions(std::span<const DrawRegion> regions);
  /// One region, which is all of a layer.
  void set_whole_layer(std::uint32_t size);
  void use_opaque();
  void use_cutout(std::int32_t texture);
  void use_restore(const DeviceImage& static_layer);
  void set_constants(shader::DrawConstants constants);

  /// The position among the views of a redraw's face, which is written unless it was the last to be.
  std::uint32_t view_of(const shadow_cache::Redraw& redraw) {
    if (view_count_ == 0 || redraw.face != viewed_face_ || redraw.light != viewed_light_) write_view(redraw);
    return view_count_ - 1;
  }
  /// These two are of the latest `view_of`.
  [[nodiscard]] const Viewport& viewport() const { return viewport_; }
  [[nodiscard]] std::uint32_t caster_mask() const { return group_.caster_mask; }

  /// Whether draws should be grouped by light and face, for a capture tool to show.
  [[nodiscard]] bool labelling() const { return device_.labelling(); }
  /// Labels what follows as this redraw's, inside a label for its light. Without a redraw, closes both.
  void label(std::optional<std::uint32_t> redraw);

  VkCommandBuffer commands;
  const WorldState& state;
  const shadow_cache::Plan& plan;
  FrameCounters counters;

 private:
  void use_pipeline(VkPipeline pipeline);
  void write_view(const shadow_cache::Redraw& redraw);

  const Device& device_;
  const Pipelines& pipelines_;
  const SceneResources& resources_;
  const PassBuffers& buffers_;
  const FrameViews& views_;
  const CasterPipelines* casters_;
  std::array<Viewport, MAX_SCISSORS> viewports_;
  std::uint32_t viewport_count_ = 0;
  std::optional<shadow_cache::Rect> only_scissor_;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
  std::optional<std::int32_t> texture_;
  std::optional<shader::DrawConstants> constants_;
  std::optional<std::uint32_t> labelled_light_;
  /// Of the latest view written, since plans keep a light's redraws together.
  std::optional<std::uint32_t> viewed_light_;
  std::uint32_t viewed_face_ = 0;
  ViewGroup group_;
  Viewport viewport_;
  AtlasEncoding depth_{0};
  std::uint32_t view_count_ = 0;
};

inline VkRect2D vk_rect(const shadow_cache::Rect& rect) {
  return {{static_cast<std::int32_t>(rect.x), static_cast<std::int32_t>(rect.y)}, {rect.width, rect.height}};
}

}  // namespace shadowbench
