#pragma once

#include <map>
#include <vector>

#include "test_caches/hash_cache.hpp"

namespace test_caches {

/// Texels from `left` and `top` up to `right` and `bottom`.
struct Area {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  [[nodiscard]] bool empty() const { return left >= right || top >= bottom; }
  [[nodiscard]] Area shared_with(const Area& other) const;
  [[nodiscard]] Area joined_with(const Area& other) const;
};

/// Treats rows as HashCache does. For each view it keeps the window that it drew and where each caster fell,
/// and redraws what came into the window and one rectangle around the casters that differ.
class ViewCache : public HashCache {
 public:
  static constexpr std::string_view DESIGN = "right-views";

 protected:
  /// By a hash of all that a caster's shadow depends on.
  using Shadows = std::map<std::uint64_t, Area>;
  struct Drawn {
    std::uint64_t key = 0;
    Area window;
    Shadows shadows;
  };

  void plan(Scene scene) override;

  [[nodiscard]] virtual std::uint64_t view_key(const shadow_cache_view& view) const;
  /// Where the caster may fall in the view's tile.
  [[nodiscard]] virtual Area shadow_area(const shadow_cache_view& view, const Caster& caster) const;
  /// What is left of the texels that were drawn, now that the view has this window.
  [[nodiscard]] virtual Area still_held(const Area& held, const Area& window) const {
    return held.shared_with(window);
  }
  [[nodiscard]] virtual std::vector<Area> strips(const Area& held, const Area& window) const;
  [[nodiscard]] virtual bool forgets_views_that_leave() const { return true; }
  [[nodiscard]] virtual bool keeps_views(const Scene& scene) const { return keeps_maps(atlas, scene.atlas); }
  virtual void pass_over(Drawn& /*unwanted*/, const Shadows& /*now*/) const {}

 private:
  void plan_view(const Scene& scene, std::uint32_t index, Drawn& record);

  /// By id.
  std::map<std::uint32_t, Drawn> drawn_views_;
};

}  // namespace test_caches
