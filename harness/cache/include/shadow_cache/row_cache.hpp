#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "shadow_cache/row_keys.hpp"
#include "shadow_cache/scene_geometry.hpp"

namespace shadow_cache {

/// For each row, why it is stale, or nothing if its map is still right.
struct StaleRows {
  std::vector<std::optional<Cause>> point;
  std::vector<std::optional<Cause>> spot;
  /// The difference in geometry that made all of them stale, if there was one.
  std::optional<Cause> geometry;

  /// The rows of the atlas with this number in views.hpp.
  [[nodiscard]] const std::vector<std::optional<Cause>>& in_atlas(std::uint32_t atlas) const {
    return atlas == 0 ? point : spot;
  }
};

/// The verdict of the `scene` policy. Any difference in geometry stales all rows of both kinds; otherwise a
/// row is stale when its key changed. The first frame is all stale.
class ShadowRowCache {
 public:
  /// Compares with the previous call's inputs. The answer lives until the next call.
  const StaleRows& stale_rows(const FrameInputs& frame);

  [[nodiscard]] std::size_t bytes_kept() const;

 private:
  bool first_frame_ = true;
  SceneGeometry geometry_;
  RowKeys keys_;
  SceneTables new_tables_;
  RowKeys new_keys_;
  StaleRows stale_;
};

}  // namespace shadow_cache
