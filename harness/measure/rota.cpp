#include "measure/rota.hpp"

#include <algorithm>
#include <cmath>

#include "io/stopwatch.hpp"

namespace shadowbench {
namespace {

constexpr std::uint32_t MOST_FRAMES = 20'000;
constexpr std::uint32_t WANTED_BLOCKS = 20;
constexpr std::uint32_t SHORTEST_BLOCK = 2;
constexpr std::uint32_t LONGEST_BLOCK = 64;

/// A script's noise shows only between passes.
constexpr std::uint32_t FEWEST_PASSES = 2;

/// Gives the seconds that the last frame took, over all cases.
double warm_up(const Rota& rota, const Scenario& scenario) {
  const std::uint32_t frames = is_replayed(scenario) ? 1 : std::max(rota.warm_up, 1U);
  double seconds = 0;
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    rota.progress(0);
    const Stopwatch span;
    for (SampledCase* sampled : rota.cases) sampled->warm_up();
    seconds = span.seconds();
  }
  return seconds;
}

/// From 0, and at 1 or more it is time to stop.
double share_done(const Rota& rota, const Scenario& scenario, std::uint32_t timed, std::uint32_t played,
                  double seconds) {
  const double by_time = std::max(seconds / rota.seconds, double{1} * timed / MOST_FRAMES);
  const double done =
      rota.frames ? double{1} * timed / *rota.frames : std::min(by_time, double{1} * played / FEWEST_FRAMES);
  const std::uint32_t pass = script_frames(scenario);
  if (pass == 0 || timed == 0) return done;
  const double passes = double{1} * timed / pass;
  const double by_passes = passes / std::ceil(passes);
  if (rota.frames) return std::min(done, by_passes);
  const double most_seconds = std::max(rota.most_script_seconds, rota.seconds);
  if (timed < pass) return std::max(std::min(done, passes / FEWEST_PASSES), seconds / most_seconds);
  if (timed == pass && FEWEST_PASSES * seconds > most_seconds) return 1;
  return std::min({done, by_passes, passes / FEWEST_PASSES});
}

void take_turns(const Rota& rota, const Scenario& scenario, Block whole_block) {
  const Stopwatch clock;
  const std::uint32_t pass = script_frames(scenario);
  std::uint32_t timed = 0;
  std::uint32_t played = 0;
  for (std::size_t round = 0;; ++round) {
    const double done = share_done(rota, scenario, timed, played, clock.seconds());
    // The yardsticks need one round, even if every case failed while warming up.
    if (done >= 1 || (round > 0 && std::ranges::all_of(rota.cases, &SampledCase::failed))) return;
    Block block = whole_block;
    if (pass > 0) {
      block.timed = std::min(block.timed, pass - timed % pass);
    } else if (rota.frames) {
      block.timed = std::min(block.timed, *rota.frames - timed);
    }
    // The order rotates and reverses, so that no case always follows the same neighbour.
    for (std::size_t turn = 0; turn < rota.cases.size(); ++turn) {
      rota.progress(done);
      const std::size_t step = round % 2 == 0 ? turn : rota.cases.size() - 1 - turn;
      rota.cases[(step + round / 2) % rota.cases.size()]->take_turn(block);
    }
    for (Yardstick* yardstick : rota.yardsticks) yardstick->take_turn(block);
    timed += block.timed;
    played += block.untimed + block.timed;
  }
}

}  // namespace

bool is_played_whole(const Scenario& scenario) {
  return is_replayed(scenario) && scenario.frames <= LONGEST_BLOCK;
}

Block block_for(const Scenario& scenario, double frames_in_all) {
  if (is_played_whole(scenario)) return {0, scenario.frames - 1};
  frames_in_all = std::max<double>(frames_in_all, FEWEST_PASSES * script_frames(scenario));
  const std::uint32_t shortest =
      frames_in_all < (SHORTEST_BLOCK + 1) * FEWEST_FOR_INTERVAL ? 1 : SHORTEST_BLOCK;
  const auto timed =
      static_cast<std::uint32_t>(std::clamp<double>(frames_in_all / WANTED_BLOCKS, shortest, LONGEST_BLOCK));
  // In a script, untimed frames could fall on just those that have edits.
  return {is_replayed(scenario) ? 0 : std::clamp(timed / 4, 1U, 8U), timed};
}

void play_rota(const Rota& rota, const Scenario& scenario) {
  const double frames_that_fit = rota.seconds / std::max(warm_up(rota, scenario), 1e-9);
  take_turns(rota, scenario, block_for(scenario, rota.frames ? *rota.frames : frames_that_fit));
}

}  // namespace shadowbench
