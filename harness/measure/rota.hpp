// The order in which a benchmark's cases take turns, and when they stop.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "measure/sampled_case.hpp"

namespace shadowbench {

/// Without a frame count: the frames that every run plays after the warm-up, and takes its counters from.
/// They are an untimed and a timed frame for each turn that an interval needs.
inline constexpr std::uint32_t FEWEST_FRAMES = 2 * FEWEST_FOR_INTERVAL;

/// A short script is played whole in each turn, so that each of its steps weighs the same.
bool is_played_whole(const Scenario& scenario);

/// A short run has short blocks, so that there are enough of them for an interval.
Block block_for(const Scenario& scenario, double frames_in_all);

/// The limits mean what those of BenchOptions do, but are for all the cases together.
struct Rota {
  std::vector<SampledCase*> cases;
  std::vector<Yardstick*> yardsticks;
  std::optional<std::uint32_t> frames;
  double seconds = 0;
  double most_script_seconds = 0;
  std::uint32_t warm_up = 0;
  /// Told the share that is done, from 0 to 1.
  std::function<void(double)> progress;
};

/// Warms the cases up and samples them. They must all play the frames of `scenario`.
void play_rota(const Rota& rota, const Scenario& scenario);

}  // namespace shadowbench
