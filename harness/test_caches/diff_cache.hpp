#pragma once

#include <map>
#include <optional>

#include "test_caches/cache.hpp"
#include "test_caches/geometry.hpp"

namespace test_caches {

/// Compares each caster with the one of its id on the frame before. On each face it redraws one rectangle,
/// around the old and new boxes of those that differ.
class DiffCache : public Cache {
 public:
  static constexpr std::string_view DESIGN = "right-diff";

 protected:
  /// One is null for a caster that came or went.
  struct Change {
    const Caster* before = nullptr;
    const Caster* now = nullptr;
  };
  using Changes = std::vector<Change>;

  /// In texels, and not yet cut to the face.
  struct Span {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;
  };

  void plan(Scene scene) override;

  [[nodiscard]] virtual bool keeps_rows(const Scene& scene) const {
    return keeps_maps(previous.atlas, scene.atlas) && previous.complete && scene.complete;
  }
  [[nodiscard]] virtual bool same_light(const Light& before, const Light& now) const {
    return before.view == now.view;
  }

  [[nodiscard]] virtual bool same_model(const Model& before, const Model& now) const { return before == now; }
  [[nodiscard]] virtual bool same_cutout(const Cutout& before, const Cutout& now) const {
    return before == now;
  }
  [[nodiscard]] virtual bool same_caster(const Caster& before, const Caster& now) const {
    return same_model(before.model, now.model) && before.shape == now.shape && before.layers == now.layers &&
           same_cutout(before.cutout, now.cutout);
  }
  [[nodiscard]] virtual Changes changes(const Scene& scene);

  [[nodiscard]] virtual Box box(const Caster& caster) const { return world_box(caster); }
  [[nodiscard]] virtual FaceBasis basis(const Light& light, std::uint32_t face) const {
    return face_basis(light, face);
  }
  [[nodiscard]] virtual std::optional<Span> span(const Light& light, const Corners& corners) const;
  /// Redraws what the changes cover in the light's faces.
  virtual void patch(const Light& light, const Changes& changed);

  /// Around the corners that lie in front of the light.
  static Span projected(const Light& light, const Corners& corners);

  Scene previous;
  /// The light that each map shows, by key. A row that nobody owns is forgotten.
  std::map<std::uint64_t, Light> rows;
};

}  // namespace test_caches
