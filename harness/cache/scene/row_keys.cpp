#include "shadow_cache/row_keys.hpp"

#include <algorithm>

#include "shadow_cache/views.hpp"

namespace shadow_cache {
namespace {

/// A key is as many of a group's values as it has room for.
template <class Key>
void write_keys(const FrameInputs& frame, std::uint32_t atlas, std::vector<Key>& keys) {
  Key unowned;
  unowned.fill(NO_OWNER);
  keys.assign(atlas_shape(frame.atlas, atlas).rows, unowned);
  if (keys.empty()) return;
  for_each_view_group(frame, [&](std::uint32_t, const ViewGroup& group) {
    if (group.atlas != atlas) return;
    const auto [x, y, z] = group.geometry.origin;
    const auto [dx, dy, dz] = group.geometry.direction;
    const std::array<double, SPOT_KEY_WIDTH> values = {static_cast<double>(group.id), x,  y,  z,
                                                       group.geometry.far_plane,      dx, dy, dz,
                                                       group.geometry.half_angle};
    std::copy_n(values.begin(), unowned.size(), keys[static_cast<std::size_t>(group.row)].begin());
  });
}

}  // namespace

void caster_row_keys(const FrameInputs& frame, RowKeys& keys) {
  write_keys(frame, 0, keys.point);
  write_keys(frame, 1, keys.spot);
}

}  // namespace shadow_cache
