#include "shadow_cache/row_keys.hpp"

namespace shadow_cache {
namespace {

template <class Key>
void reset_keys(std::vector<Key>& keys, std::uint32_t rows) {
  Key unowned;
  unowned.fill(NO_OWNER);
  keys.assign(rows, unowned);
}

}  // namespace

void caster_row_keys(const FrameInputs& frame, RowKeys& keys) {
  reset_keys(keys.point, frame.atlas.point_rows);
  reset_keys(keys.spot, frame.atlas.spot_rows);
  const Lights& lights = frame.lights;
  for (std::uint32_t light = 0; light < lights.count; ++light) {
    if (!frame.owns_row(light)) continue;
    const auto row = static_cast<std::size_t>(lights.rows[light]);
    const double owner = lights.ids[light];
    const auto [x, y, z] = lights.positions[light];
    if (lights.kinds[light] == LightKind::point) {
      keys.point[row] = {owner, x, y, z, lights.ranges[light]};
    } else {
      const auto [dx, dy, dz] = lights.directions[light];
      keys.spot[row] = {owner, x, y, z, lights.ranges[light], dx, dy, dz, lights.outer_angles[light]};
    }
  }
}

}  // namespace shadow_cache
