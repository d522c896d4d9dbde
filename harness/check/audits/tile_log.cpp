#include "check/audits/tile_log.hpp"

#include <utility>

#include <fmt/format.h>

#include "io/text.hpp"

namespace shadowbench {

TileLog::Findings TileLog::follow(const FrameViews& views) {
  const WorldState& state = views.state();
  const shadow_cache::AtlasLayout layout = std::exchange(layout_, state.atlas);
  const bool same_settings = std::exchange(packing_, state.packing) == state.packing &&
                             layout.point_size == layout_.point_size && layout.spot_size == layout_.spot_size;
  std::map<std::uint32_t, Holding> before = std::exchange(holdings_, {});
  Findings found;
  for (std::uint32_t position = 0; state.packing && position < state.lights.size(); ++position) {
    const LightState& light = state.lights[position];
    if (!light.has_map()) continue;
    const std::span<const shadow_cache::Tile> tiles = views.packed().of(position);
    const bool wanted = views.packed().is_wanted(position);
    const Holding& held = before[light.id];
    Holding& now = holdings_[light.id] = {
        {tiles.begin(), tiles.end()}, same_settings ? held.sized_on : std::nullopt, tiles.empty() && wanted};
    const std::uint32_t size = tiles.empty() ? 0 : tiles[0].size;
    const auto note = [&](const char* event, bool unsticky = false, const std::string& how = "") {
      found.events.push_back({light.name, event, size});
      if (unsticky && same_settings && found.unsticky.empty())
        found.unsticky = fmt::format("has tiles that do not stay put: light {} is {} {}",
                                     in_quotes(light.name), event, how);
    };
    const bool same_faces = held.tiles.size() == face_count(light);
    if (tiles.empty()) {
      if (same_faces) note("evicted", wanted, "while it is wanted");
      if (now.refused && !held.refused) note("refused");
    } else if (!same_faces) {
      note("placed");
      now.sized_on = same_settings || held.tiles.empty() ? std::optional(state.frame) : std::nullopt;
    } else if (held.tiles[0].size != size) {
      const std::uint32_t waited = state.frame - held.sized_on.value_or(0);
      note("resized", held.sized_on && waited < state.packing->patience,
           fmt::format("after {} of the {} frames that a size must be wanted", waited,
                       state.packing->patience));
      now.sized_on = state.frame;
    } else if (held.tiles != now.tiles) {
      note("moved", true, "without a change of size or an eviction");
    }
  }
  return found;
}

}  // namespace shadowbench
