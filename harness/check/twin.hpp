#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/audits/budget_audit.hpp"
#include "check/audits/tile_log.hpp"
#include "check/map_changes.hpp"
#include "plugin/policy_source.hpp"
#include "render/atlas_ages.hpp"
#include "render/atlas_comparer.hpp"
#include "render/playback.hpp"

namespace shadowbench {

/// A policy with the recorder that carries out its plans.
struct Contender {
  PolicySource policy;
  RecorderKind recorder = RecorderKind::indirect;
};

/// How one contender did on the latest frame.
struct Turn {
  /// Null once the contender is out. It lives until the next step.
  const shadow_cache::Plan* plan = nullptr;
  FrameCounters counters;
  /// The faces that differ from the twin's.
  std::vector<FaceDifference> stale;
  /// The PolicyError that put the contender out on this frame.
  std::optional<std::string> error;
  /// Those of `stale` with a texel that is wrong or past the allowed age.
  std::vector<FaceDifference> failing;
  /// Over all faces, if ages are followed.
  Lateness lateness;
  /// What `plan` is about, for as long as it lives.
  const FrameViews* views = nullptr;
  /// How many of them were drawn uncached in the policy's place.
  std::uint64_t uncached_views = 0;
  /// Absent unless the policy is held to a budget.
  std::optional<Spending> spent;
  std::vector<TileEvent> tiles;
  /// What it did that a budget or a sticky allocator rules out, in words that follow its name. Empty if
  /// nothing.
  std::string broken_promise;
};

enum class Readback : std::uint8_t { never, every_frame };

/// Plays one scenario under any number of contenders, each with atlases of its own, and compares them on the
/// device with one twin that draws every frame with `none` and `direct`.
class Twin {
 public:
  /// `comparer` is slow to make, so twins share it. It and `graphics` must outlive the twin. Throws
  /// InputError for a scenario that is too large to play.
  Twin(Graphics& graphics, AtlasComparer& comparer, const std::shared_ptr<const Scenario>& scenario,
       std::span<const Contender> contenders, Readback readback = Readback::never,
       RecorderKind recorder = RecorderKind::direct);

  /// Draws and compares the next frame; the first call draws frame 0. After the script's last frame the
  /// scene stands still, and so does the world's frame number.
  void step();
  /// Makes the latest frame the script's last.
  void end_script() { script_frames_ = std::min(script_frames_, played_); }
  /// The script's frames, and the still ones that the allowed age asks for.
  [[nodiscard]] std::uint32_t frames() const { return script_frames_ + still_frames(budget_); }
  [[nodiscard]] std::uint32_t frame() const { return played_ - 1; }
  [[nodiscard]] bool is_still() const { return played_ > script_frames_; }

  /// Before the first step: follows ages even if none is allowed.
  void follow_ages();
  /// Over the frames so far.
  [[nodiscard]] const AgeSummary& ages(std::size_t contender) const {
    return contenders_.at(contender).age_summary;
  }

  /// Stops playing a contender, and frees its policy and atlases.
  void retire(std::size_t contender);
  /// Retires a contender that played to the end, and gives the PolicyError, if any, that its policy ended
  /// with.
  std::optional<std::string> close(std::size_t contender);
  [[nodiscard]] bool playing(std::size_t contender) const {
    return contenders_.at(contender).shadows != nullptr;
  }
  [[nodiscard]] const Turn& turn(std::size_t contender) const { return contenders_.at(contender).turn; }
  /// What a contender that is playing is compared with: `uncached()`, unless it brings tiles of its own.
  [[nodiscard]] const ShadowMaps& expected(std::size_t contender) const {
    return expected_by(contenders_.at(contender));
  }
  /// For a contender that is playing.
  [[nodiscard]] const ShadowMaps& shadows(std::size_t contender) const {
    return *contenders_.at(contender).shadows;
  }

  [[nodiscard]] const World& world() const { return playback_.world(); }
  [[nodiscard]] const SceneResources& resources() const { return playback_.resources(); }
  /// The twin's own atlases.
  [[nodiscard]] const ShadowMaps& uncached() const { return uncached_; }

  /// With Readback::every_frame: the twin's maps on this frame and the one before, and how they differ.
  [[nodiscard]] const std::vector<LightMap>& maps() const { return maps_; }
  [[nodiscard]] const std::vector<LightMap>& previous_maps() const { return previous_maps_; }
  [[nodiscard]] const std::vector<FaceChange>& changes() const { return changes_; }

 private:
  struct ContenderState {
    /// Null once the contender is out.
    std::unique_ptr<ShadowMaps> shadows;
    /// Why the policy could not be made, held for the first frame's turn.
    std::optional<std::string> error;
    Turn turn;
    /// Null unless ages are followed.
    std::unique_ptr<AtlasAges> ages;
    AgeSummary age_summary;
    /// Null unless the policy keeps to a budget, and the scenario has one.
    std::unique_ptr<BudgetAudit> audit;
    TileLog tile_log;
    /// Null until the policy has placed tiles of its own, which this then draws uncached.
    std::unique_ptr<ShadowMaps> own_twin;

    [[nodiscard]] ChangeWitness* witness() const {
      return shadows ? dynamic_cast<ChangeWitness*>(&shadows->policy()) : nullptr;
    }
  };

  void read_back();
  void play(ContenderState& contender, std::vector<FaceDifference> stale_before);
  void follow_tiles(ContenderState& contender);
  void judge_ages(ContenderState& contender, bool unchanged);
  [[nodiscard]] const ShadowMaps& expected_by(const ContenderState& contender) const {
    return contender.own_twin ? *contender.own_twin : uncached_;
  }

  AtlasComparer& comparer_;
  Playback playback_;
  ShadowMaps uncached_;
  std::vector<ContenderState> contenders_;
  Readback readback_;
  RecorderKind recorder_;
  Budget budget_;
  std::uint32_t script_frames_;
  std::uint32_t played_ = 0;
  std::uint32_t atlas_generation_ = 0;
  std::vector<LightMap> maps_;
  std::vector<LightMap> previous_maps_;
  std::vector<FaceChange> changes_;
};

/// "stale", "promise" or "policy", as Failure::kind has them, or empty.
std::string_view failure_kind(const Turn& turn);

/// Plays a scenario under one contender, and gives the first frame on which it fails, if that failure is of
/// this kind. A failure on a still frame counts as one on the script's last.
std::optional<std::uint32_t> first_failing_frame(Graphics& graphics, AtlasComparer& comparer,
                                                 const std::shared_ptr<const Scenario>& scenario,
                                                 const Contender& contender, std::string_view kind);

}  // namespace shadowbench
