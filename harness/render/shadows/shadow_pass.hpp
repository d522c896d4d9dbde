#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "render/shadows/atlases.hpp"
#include "render/shadows/recorder.hpp"
#include "results/recorder_kind.hpp"

namespace shadowbench {

/// Atlases that persist between frames, and the pass that carries out plans on them. It clears and restores
/// rectangles, and leaves the draws to a recorder. A frame is `prepare`, `record`, then `submit` unless only
/// the recording is wanted.
class ShadowPass {
 public:
  /// `resources` must outlive the pass, and be in sync with each state that it is given.
  ShadowPass(Graphics& graphics, const SceneResources& resources, RecorderKind recorder, bool time_gpu);

  /// Resets the command pool, and makes new atlases if their generation advanced. New atlases hold a
  /// depth that no clear gives, so a face that is never drawn shows as stale. Throws InputError, with the
  /// numbers, if the scene is past the device's limits.
  void prepare(const WorldState& state);
  /// After `prepare`. Otherwise each static layer is made by the first plan that needs it.
  void make_static_layers();
  /// Culls, uploads and records. An empty plan records nothing. Throws PolicyError, before recording
  /// anything, if the plan is out of range.
  FrameCounters record(const FrameViews& views, const shadow_cache::Plan& plan);
  /// In place of `record`, and never submitted: `count` vkCmdDrawIndexed calls and nothing else but the state
  /// they need. It is the least that the driver can charge for that many direct draws.
  void record_bare_draws(const FrameViews& views, std::uint64_t count);
  /// Runs what was recorded and waits. Gives the GPU's time in microseconds if it is being timed.
  std::optional<double> submit();

  [[nodiscard]] const Atlases& atlases() const { return atlases_.value(); }

 private:
  /// What a plan does to one image.
  struct ImageWork {
    /// Positions in the plan, by projection.
    std::array<std::vector<std::uint32_t>, 2> redraws;
    std::vector<VkClearRect> clears;
    std::vector<shader::RestoredRect> restores;

    [[nodiscard]] bool empty() const { return clears.empty() && restores.empty(); }
    void clear();
    /// Adds the redraw's clear or restore.
    void wipe(const shadow_cache::Redraw& redraw, const shadow_cache::Tile& tile, const DeviceImage& atlas);
  };
  struct AtlasWork {
    ImageWork static_layer;
    ImageWork atlas;
  };

  FrameCounters sort_redraws(const FrameViews& views, const shadow_cache::Plan& plan);
  void render(DrawContext& context, std::uint32_t atlas, const DeviceImage& target, const ImageWork& work);

  Graphics& graphics_;
  const SceneResources& resources_;
  std::optional<Atlases> atlases_;
  PassBuffers buffers_;
  std::unique_ptr<Recorder> recorder_;
  Commands commands_;
  std::optional<GpuTimer> timer_;
  bool recorded_ = false;

  std::array<AtlasWork, ATLASES> work_;
  std::vector<std::uint8_t> redrawn_faces_;
  std::uint32_t restores_written_ = 0;
};

}  // namespace shadowbench
