// What the receivers' pixels say: which are in shadow, which are wrong, and for how long.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/viewing/engine_view.hpp"
#include "image/image.hpp"
#include "results/check_result.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// The red, green and blue of each receiver in turn.
using Readings = std::vector<std::uint8_t>;
/// Ascending.
using ReadingIndices = std::vector<std::uint32_t>;

Readings read_receivers(const EngineView& view, const ColorImage& picture);
ReadingIndices differing_readings(const Readings& a, const Readings& b, int forgiven_levels);
/// Those that shadows have clearly darkened.
ReadingIndices in_shadow(const Readings& readings, const Readings& without_shadows);

/// One for each receiver.
std::vector<glm::dvec3> places_read(const EngineView& view, const ReadingIndices& readings);
/// Adds the faces that those readings look up. `names` are by id, for lights that are gone.
void add_faces_read(const EngineView& view, const ReadingIndices& readings, const WorldState& state,
                    const std::map<std::uint32_t, std::string>& names, std::vector<LightFaces>& faces);

/// A reading is late while it holds what it held when it was last right, and any other value is wrong at
/// once. Where a colour does not follow from one shadow alone, every value counts as late.
class ReadingAges {
 public:
  struct Verdict {
    ReadingIndices stale;
    /// Too late, or wrong.
    ReadingIndices failed;
    bool wrong = false;
    AgeSummary ages;
  };

  ReadingAges(std::size_t receivers, std::size_t lights);

  Verdict next(const Readings& right, const Readings& cached, std::uint32_t max_age);
  /// A light has changed, so an old map no longer gives the old colours.
  void forget_held_colors();
  /// The cached stage has been put right.
  void start_again(const Readings& right) { next(right, right, 0); }

 private:
  bool lights_share_channels_;
  std::vector<std::uint32_t> ages_;
  std::vector<std::optional<std::uint8_t>> held_;
};

}  // namespace shadowbench
