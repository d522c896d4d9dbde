#pragma once

#include <cstdint>
#include <span>

#include "measure/environment.hpp"
#include "measure/timed_case.hpp"

namespace shadowbench {

inline constexpr std::uint64_t MAX_DIRECT_DRAWS = 2'000'000'000;

/// Throws InputError, with the numbers, if playing `frames` frames of each case could record more than
/// MAX_DIRECT_DRAWS direct draws, or if one frame of their commands would not fit in `memory_bytes`. In the
/// message, `remedy` stands between "use" and the flags to lower.
void refuse_oversized_run(const Scenario& scenario, const WorldState& state, std::span<const CaseSpec> cases,
                          std::uint64_t frames, std::uint64_t memory_bytes = usable_memory_bytes(),
                          std::string_view remedy = "--recorder indirect, or fewer");

/// Of all the atlases of one case, without a static layer.
std::uint64_t atlas_bytes(const WorldState& state);

/// A plug-in is taken to cache, with no static layer.
shadow_cache::BuiltInPolicy traits_of(const CaseSpec& spec);

/// For a software device, whose atlases live in the host's memory and would get the program killed. Throws
/// InputError, with the numbers, if those of all the cases would take over half of `memory_bytes`.
void refuse_oversized_atlases(const WorldState& state, std::span<const CaseSpec> cases,
                              std::uint64_t memory_bytes = usable_memory_bytes());

}  // namespace shadowbench
