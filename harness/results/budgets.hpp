// What a cache spent of its budget, and what became of its tiles.
#pragma once

#include <cstdint>
#include <string>

namespace shadowbench {

/// On one frame, as the harness counted it.
struct Spending {
  std::uint64_t faces = 0;
  std::uint64_t draws = 0;
  /// The faces that the plan leaves late.
  std::uint64_t waiting = 0;
  /// Whether it is over a limit, which new tiles, moved lights and deadlines may cause.
  bool overran = false;
};

/// A change to where a light lies in a packed atlas.
struct TileEvent {
  std::string light;
  /// "placed", "resized", "moved", "evicted", or "refused" when it is wanted and there is no room.
  std::string event;
  /// Of its faces from now on, or 0 for none.
  std::uint32_t size = 0;

  bool operator==(const TileEvent&) const = default;
};

}  // namespace shadowbench
