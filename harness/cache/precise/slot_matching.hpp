#pragma once

#include <cstdint>
#include <vector>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

/// For each slot of the previous frame, the slot that has its id now. Instances that are gone get slots of
/// their own from `instances.count` on. Instances that share an id are paired one to one.
std::vector<std::uint32_t> match_slots(const std::vector<std::uint32_t>& ids_before,
                                       const Instances& instances);

}  // namespace shadow_cache
