#pragma once

#include <cstdint>

namespace shadowbench {

/// The `schema` of result files, baselines and history entries. Keys may be added without advancing it.
inline constexpr std::uint32_t RESULT_SCHEMA = 1;

}  // namespace shadowbench
