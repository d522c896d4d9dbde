// The one frame loop, which checks, snapshots and timings share: advance a Playback, then draw each of its
// ShadowMaps.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <shadow_cache/policy.hpp>

#include "render/frame_counters.hpp"
#include "render/resources/scene_resources.hpp"
#include "results/recorder_kind.hpp"
#include "scene/frame_views.hpp"
#include "scene/world.hpp"

namespace shadowbench {

class ShadowPass;

/// A scenario's World, with its meshes, textures and materials kept up to date on the device.
class Playback {
 public:
  Playback(Graphics& graphics, std::shared_ptr<const Scenario> scenario)
      : graphics_(graphics), world_(std::move(scenario)), resources_(graphics) {}

  /// Goes to the next frame; the first call goes to frame 0. It can go on past the last frame.
  const WorldState& advance();

  [[nodiscard]] std::uint64_t frames_played() const { return frames_played_; }
  [[nodiscard]] Graphics& graphics() const { return graphics_; }
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const WorldState& state() const { return world_.state(); }
  [[nodiscard]] const SceneResources& resources() const { return resources_; }

 private:
  Graphics& graphics_;
  World world_;
  SceneResources resources_;
  std::uint64_t frames_played_ = 0;
};

enum class Execution : std::uint8_t { submit, record_only };

struct FrameSample {
  /// Frame 0 fills empty caches, and is never counted.
  std::uint32_t frame = 0;
  /// Making the views, gathering the policy's inputs, planning and recording.
  double cpu_us = 0;
  /// Absent if the frame was not submitted, or the device is not being timed.
  std::optional<double> gpu_us;
  FrameCounters counters;
  /// It lives until the next frame is drawn.
  const shadow_cache::Plan* plan = nullptr;
};

/// A policy, and the atlases that its plans keep up to date with a playback, which must outlive them.
class ShadowMaps {
 public:
  /// With no policy, each frame is drawn in full, from all that the scene holds.
  ShadowMaps(const Playback& playback, RecorderKind recorder,
             std::unique_ptr<shadow_cache::Policy> policy = nullptr, bool time_gpu = false);
  ~ShadowMaps();

  /// Plans, records and runs the playback's frame. `added_work` spins inside the timed span for that fraction
  /// of the frame's own time. Throws PolicyError for a policy that fails or a plan that is out of range, and
  /// InputError if the scene is past the device's limits.
  FrameSample draw(Execution execution = Execution::submit, double added_work = 0);

  /// In place of `draw`, for maps with no policy: draws the very views that `other`, which follows the same
  /// playback, has on this frame.
  void draw_views_of(const ShadowMaps& other);

  /// From the next frame on, cascades have one matrix each and no sheets, as in an engine without a cache.
  void use_ordinary_cascades() { views_.set_layout(CascadeLayout::one_matrix); }

  /// Makes the atlases and their static layers now, as an engine would when it loads a level. The playback
  /// must be on a frame.
  void make_static_layers();

  /// In place of `draw`: the microseconds that ShadowPass::record_bare_draws takes.
  double time_bare_draws(std::uint64_t count);

  [[nodiscard]] shadow_cache::Policy& policy() const { return *policy_; }
  /// Of the latest frame drawn.
  [[nodiscard]] const FrameViews& views() const { return views_; }
  /// The views of one of that frame's faces, with the geometry that their texels were drawn with.
  [[nodiscard]] std::vector<shadow_cache::View> drawn_views(FaceId face) const {
    return views_.drawn_views(face, late_);
  }
  /// For the modules that see Vulkan.
  [[nodiscard]] ShadowPass& pass() const { return *pass_; }

 private:
  const Playback& playback_;
  FrameViews views_;
  bool sees_everything_;
  std::unique_ptr<ShadowPass> pass_;
  std::unique_ptr<shadow_cache::Policy> policy_;
  /// Set if the policy brings its own allocator.
  TilePlacer placer_;
  /// The late views of the latest plan, and nothing else of it.
  shadow_cache::Plan late_;
};

}  // namespace shadowbench
