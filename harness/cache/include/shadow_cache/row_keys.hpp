// What a row's map depends on in its light. Colour, intensity, inner cone and cookie are not part of it.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

/// The owner's id, position and range.
inline constexpr std::size_t POINT_KEY_WIDTH = 5;
/// Those, then direction and outer angle.
inline constexpr std::size_t SPOT_KEY_WIDTH = 9;
/// Fills the key of a row without a light, so that a change of owner is a change of key.
inline constexpr double NO_OWNER = -1;

/// Doubles hold every id and every float exactly. A NaN equals nothing, so its row is always stale.
struct RowKeys {
  std::vector<std::array<double, POINT_KEY_WIDTH>> point;
  std::vector<std::array<double, SPOT_KEY_WIDTH>> spot;
};

/// Writes one key for each row of both atlases, reusing the storage of `keys`.
void caster_row_keys(const FrameInputs& frame, RowKeys& keys);

}  // namespace shadow_cache
