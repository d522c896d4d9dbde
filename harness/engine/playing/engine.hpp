// A running engine, and what playing a scenario in it finds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/exchange/adapter.hpp"
#include "engine/viewing/survey.hpp"

namespace shadowbench {

struct EnginePlayOptions {
  std::size_t most_views = 3;
  bool stop_at_failure = false;
  /// In place of all the scenario's.
  std::optional<std::uint32_t> frames;
  /// Plays through this camera alone, and counts draws.
  std::optional<EngineCamera> counting_camera;
};

/// What an engine's pictures showed to be wrong on one frame.
struct EngineFault {
  /// To follow the engine's name, such as `is stale in light "lamp" +x (12 receivers)`.
  std::string cause;
  /// Whether an invalidated stage was wrong too.
  bool survives_invalidation = false;
  Staleness staleness;
  /// Of the receivers that were wrong.
  std::vector<glm::dvec3> places;
  ColorImage expected;
  ColorImage actual;
};

struct ShadowDraws {
  double cached = 0;
  double invalidated = 0;
};

struct EngineFrame {
  /// Whether some receiver went into or out of shadow in the invalidated stage.
  bool shown = false;
  std::vector<LightFaces> stale;
  /// Of the receivers that were late, if none was too late.
  AgeSummary ages;
  std::optional<EngineFault> fault;
  /// With a counting camera, and an adapter that counts.
  std::optional<ShadowDraws> draws;
};

struct EnginePlay {
  Survey survey;
  /// Those that every view was played through. None if no map changes.
  std::vector<EngineFrame> frames;
  /// How the adapter failed, on the frame after those. It may end in lines of its log.
  std::optional<std::string> error;

  /// Whether one of the harness's own maps changed on this frame.
  [[nodiscard]] bool is_step(std::uint32_t frame) const {
    return frame > 0 && frame < survey.frames.size() && !survey.frames[frame].changed.empty();
  }
  /// The first from `from` on.
  [[nodiscard]] std::optional<std::uint32_t> faulty_frame(std::uint32_t from = 0) const;
};

class Engine {
 public:
  /// Throws InputError if the adapter does not start and say hello. `graphics` must outlive it.
  Engine(Graphics& graphics, EngineOptions options);

  [[nodiscard]] const std::string& name() const { return options_.name; }
  [[nodiscard]] const EngineInfo& info() const { return info_; }
  [[nodiscard]] Graphics& graphics() const { return graphics_; }
  /// Started again if it has failed, which may throw PolicyError.
  Adapter& adapter();

  /// For a scenario that needs nothing that the adapter lacks. After each fault the stage is put right, so
  /// that every step is judged by itself.
  EnginePlay play(const std::shared_ptr<const Scenario>& scenario, const EnginePlayOptions& options);

 private:
  Graphics& graphics_;
  EngineOptions options_;
  std::optional<Adapter> adapter_;
  EngineInfo info_;
  AtlasComparer comparer_;
  bool invalidate_is_proved_ = false;
};

}  // namespace shadowbench
