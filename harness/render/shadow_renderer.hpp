#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include <shadow_cache/plan.hpp>

#include "render/frame_counters.hpp"
#include "render/resources/scene_resources.hpp"
#include "results/recorder_kind.hpp"

namespace shadowbench {

class Atlases;
class ShadowPass;

/// A pair of atlases that persist between frames, and the pass that carries out plans on them.
/// A frame is `prepare`, `record`, then `submit` unless only the recording is wanted.
class ShadowRenderer {
 public:
  /// `resources` must outlive the renderer, and be in sync with each state that it is given.
  ShadowRenderer(Graphics& graphics, const SceneResources& resources, RecorderKind recorder,
                 bool time_gpu = false);
  ~ShadowRenderer();

  /// Resets the command pool, and makes new atlases if their generation advanced. New atlases hold a
  /// depth that no clear gives, so a face that is never drawn shows as stale. Throws InputError, with the
  /// numbers, if the scene is past the device's limits.
  void prepare(const WorldState& state);

  /// Culls, uploads and records. An empty plan records nothing. Throws PolicyError, before recording
  /// anything, if the plan is out of range.
  FrameCounters record(const WorldState& state, const shadow_cache::Plan& plan);

  /// Runs what was recorded and waits. Gives the GPU's time in microseconds if it is being timed.
  std::optional<double> submit();

  /// In place of `record`, and never submitted: `count` vkCmdDrawIndexed calls and nothing else but the state
  /// they need. It is the least that the driver can charge for that many direct draws.
  void record_bare_draws(const WorldState& state, std::uint64_t count);

  /// A whole frame.
  FrameCounters draw(const WorldState& state, const shadow_cache::Plan& plan);

  [[nodiscard]] const Atlases& atlases() const;

 private:
  std::unique_ptr<ShadowPass> pass_;
};

}  // namespace shadowbench
