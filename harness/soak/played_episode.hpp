// The two kinds of episode that a soak plays.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "results/soak_result.hpp"
#include "soak/draft.hpp"
#include "stir/stirred_scene.hpp"

namespace shadowbench::soak {

class PlayedEpisode {
 public:
  virtual ~PlayedEpisode() = default;

  [[nodiscard]] virtual std::shared_ptr<const Scenario> load() const = 0;
  [[nodiscard]] virtual SoakCase save(const std::filesystem::path& file) const = 0;
  virtual void end_after(std::uint32_t frame) = 0;
  /// For an episode that fails on its last frame.
  virtual ShrinkOutcome shrink(const ScenarioTrial& fails, const std::function<bool()>& may_go_on) = 0;
};

/// `name` is for messages.
std::unique_ptr<PlayedEpisode> played_episode(Episode invented, std::string name);
std::unique_ptr<PlayedEpisode> played_episode(StirredScene stirred);

}  // namespace shadowbench::soak
