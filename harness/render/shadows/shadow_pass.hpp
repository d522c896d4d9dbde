#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "render/shadow_renderer.hpp"
#include "render/shadows/atlases.hpp"
#include "render/shadows/recorder.hpp"

namespace shadowbench {

/// ShadowRenderer's Vulkan side. It clears and restores rectangles, and leaves the draws to a recorder.
class ShadowPass {
 public:
  ShadowPass(Graphics& graphics, const SceneResources& resources, RecorderKind recorder, bool time_gpu);

  void prepare(const WorldState& state);
  FrameCounters record(const WorldState& state, const shadow_cache::Plan& plan);
  void record_bare_draws(const WorldState& state, std::uint64_t count);
  std::optional<double> submit();

  [[nodiscard]] const Atlases& atlases() const { return atlases_.value(); }

 private:
  /// The indices of the redraws that go to one atlas, and to its static layer.
  struct AtlasRedraws {
    std::vector<std::uint32_t> to_static_layer;
    std::vector<std::uint32_t> to_atlas;
  };

  void sort_redraws(DrawContext& context);
  void restore(DrawContext& context, std::uint32_t atlas, std::span<const std::uint32_t> redraws);
  void render(DrawContext& context, const DeviceImage& target, std::span<const std::uint32_t> redraws);
  void clear(DrawContext& context, std::span<const std::uint32_t> redraws);

  Graphics& graphics_;
  const SceneResources& resources_;
  std::optional<Atlases> atlases_;
  PassBuffers buffers_;
  std::unique_ptr<Recorder> recorder_;
  Commands commands_;
  std::optional<GpuTimer> timer_;
  bool recorded_ = false;

  std::array<AtlasRedraws, shadow_cache::ATLAS_COUNT> redraws_;
  /// By redraw.
  std::vector<std::uint32_t> layers_;
  std::vector<std::uint8_t> redrawn_faces_;
  std::vector<VkClearRect> clears_;
  std::vector<VkImageCopy> copies_;
};

}  // namespace shadowbench
