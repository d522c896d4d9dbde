// Caches written as other authors might write them, to show what the checks find. They know the plug-in
// interface and nothing else of this project. Four designs are right, and each wrong cache is one of them
// with one mistake.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "test_caches/scene.hpp"

namespace test_caches {

class Cache {
 public:
  virtual ~Cache() = default;

  void update(const shadow_cache_frame& frame, shadow_cache_plan& answer);

 protected:
  [[nodiscard]] virtual Scene read(const shadow_cache_frame& frame) const { return copy_scene(frame); }
  /// Fills `redraws`, which is empty.
  virtual void plan(Scene scene) = 0;
  /// Whether the maps drawn under one layout are still there under the next.
  [[nodiscard]] virtual bool keeps_maps(const shadow_cache_atlas& before,
                                        const shadow_cache_atlas& now) const;
  /// What a light's map is remembered under: its atlas and row.
  [[nodiscard]] virtual std::uint64_t key(const Light& light) const {
    return light.row * 2 + (light.spot ? 1 : 0);
  }

  /// Redraws every face, with the casters listed from `first_caster` on.
  void redraw(const Light& light, std::uint32_t operation = SHADOW_CACHE_REDRAW,
              std::size_t first_caster = 0);

  /// Counted from 0.
  std::uint32_t frame_number = 0;
  std::vector<shadow_cache_redraw> redraws;
  bool lists_casters = false;
  std::vector<std::uint32_t> listed;
};

struct NamedCache {
  /// Its plug-in is plugins/test-caches/NAME.so in the build folder.
  std::string_view name;
  /// The right cache that it is made from. A right one names itself.
  std::string_view design;
  std::unique_ptr<Cache> (*make)();
};

/// The build looks for calls of this in the sources, and makes a plug-in of each.
template <class Kind>
NamedCache named(std::string_view name) {
  return {name, Kind::DESIGN, []() -> std::unique_ptr<Cache> { return std::make_unique<Kind>(); }};
}

using Caches = std::vector<NamedCache>;

Caches right_caches();
Caches wrong_caches();
/// Those that put work off, rightly or wrongly. Only --max-age tells which.
Caches late_caches();

// The wrong ones, by the kind of their mistake.
Caches comparison_mistakes();
Caches bounds_mistakes();
Caches row_mistakes();
Caches timing_mistakes();
Caches limit_mistakes();
Caches layer_mistakes();
Caches view_mistakes();

}  // namespace test_caches
