#include "precise/crowd_watch.hpp"

#include <utility>

#include "column_scan.hpp"

namespace shadow_cache {
namespace {

/// The costs are in nanoseconds, fitted to sweeps of the number of movers. Only their ratios matter.
double break_even_share(const CrowdWatch::Counts& counts) {
  constexpr std::size_t BOUND_LESS_COMPARE = 8;
  constexpr std::size_t CULL_FOR_A_LIGHT = 3;
  constexpr std::size_t LIST_AND_DRAW = 9;
  constexpr std::size_t TRACK_A_MOVER = 58;
  constexpr std::size_t FOLLOW_IN_A_FACE = 135;
  const std::size_t culling = CULL_FOR_A_LIGHT * counts.lights;
  const std::size_t saved_when_still =
      counts.instances * (BOUND_LESS_COMPARE + culling) + counts.in_view * LIST_AND_DRAW;
  const std::size_t spent_when_all_move =
      counts.instances * (TRACK_A_MOVER + culling) + counts.in_view * FOLLOW_IN_A_FACE;
  return static_cast<double>(saved_when_still) / static_cast<double>(spent_when_all_move);
}

std::uint32_t mesh_generation(const FrameInputs& frame, std::uint32_t slot) {
  const std::uint32_t mesh = frame.instances.meshes[slot];
  return mesh < frame.meshes.count ? frame.meshes.generations[mesh] : 0;
}

}  // namespace

void CrowdWatch::count(const Counts& counts) {
  // A crowd that leaves more than an eighth of the drawing alone is tracked, for what that saves the device.
  if (counts.moved < LEAST_CROWD || counts.in_view == 0 || counts.in_dirty_faces * 8 < counts.in_view * 7) {
    reset();
    return;
  }
  break_even_ = break_even_share(counts);
  const auto over_break_even = [this](std::size_t part, std::size_t whole) {
    return static_cast<double>(part) > break_even_ * static_cast<double>(whole);
  };
  const bool dense = over_break_even(counts.moved, counts.instances) &&
                     over_break_even(counts.changed_in_view, counts.in_view);
  crowded_frames_ = dense ? crowded_frames_ + 1 : 0;
  samples_compared_ = 0;
  moved_in_samples_ = 0;
}

void CrowdWatch::take_sample(const FrameInputs& frame, std::span<const std::uint32_t> drawn) {
  sampled_ = drawn.empty() ? 0 : SAMPLE_SIZE;
  // Evenly spaced, and between the last samples' places.
  const std::size_t phase = samples_compared_;
  for (std::size_t index = 0; index < sampled_; ++index) {
    const std::uint32_t slot = drawn[(index * SAMPLES_TO_JUDGE + phase) * drawn.size() /
                                     (std::size_t{SAMPLE_SIZE} * SAMPLES_TO_JUDGE)];
    sample_[index] = {frame.instances.models[slot], slot, mesh_generation(frame, slot)};
  }
}

void CrowdWatch::compare_sample(const FrameInputs& frame) {
  std::uint32_t moved = 0;
  for (const Sampled& was : std::span(sample_).first(sampled_)) {
    const bool same = was.slot < frame.instances.count &&
                      same_bits(frame.instances.models.address(was.slot), was.model) &&
                      was.mesh_generation == mesh_generation(frame, was.slot);
    moved += same ? 0 : 1;
  }
  if (moved == 0) reset();
  moved_in_samples_ += moved;
  if (++samples_compared_ < SAMPLES_TO_JUDGE) return;
  samples_compared_ = 0;
  // Well below the share that stopped the tracking, so that a crowd near it does not stop and start it.
  if (std::exchange(moved_in_samples_, 0) < 0.75 * break_even_ * SAMPLE_SIZE * SAMPLES_TO_JUDGE) reset();
}

}  // namespace shadow_cache
