#pragma once

#include <cstdint>
#include <span>

#include "check/twin.hpp"

namespace shadowbench {

/// Throws InputError, naming the scenario, if drawing so many frames of it under these contenders is past
/// the limits that `bench` has. `state` is its first frame.
void refuse_oversized_play(const Graphics& graphics, const Scenario& scenario, const WorldState& state,
                           std::span<const Contender> contenders, std::uint32_t frames);

/// The same for all its frames, with the twin drawing beside the contenders.
void refuse_oversized_twin(const Graphics& graphics, const Scenario& scenario, const WorldState& state,
                           std::span<const Contender> contenders,
                           RecorderKind recorder = RecorderKind::direct);

/// Texels along the side of the largest face that the atlases can hold.
std::uint32_t largest_face(const shadow_cache::AtlasLayout& layout);

}  // namespace shadowbench
