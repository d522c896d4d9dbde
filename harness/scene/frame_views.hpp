// Where each light's maps lie on one frame, and the views that describe them to a policy.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <shadow_cache/cascades.hpp>

#include "scene/packed_tiles.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

using shadow_cache::CascadeLayout;

/// The atlas after those of the point and spot lights' rows. Only views lie in it: the cascades, or all of a
/// packed scene.
inline constexpr std::uint32_t VIEW_ATLAS = shadow_cache::ATLAS_COUNT;
inline constexpr std::uint32_t ATLASES = VIEW_ATLAS + 1;

std::array<shadow_cache::AtlasShape, ATLASES> atlas_shapes(const WorldState& state);

/// A face is one square map of a light: a side of its cube, its cone, or a cascade.
std::uint32_t face_count(const LightState& light);
/// Such as "+x", "spot" or "c0".
std::string face_name(const LightState& light, std::uint32_t face);

shadow_cache::CameraView camera_view(const Camera& camera);

struct FaceId {
  /// A position in WorldState::lights.
  std::uint32_t light = 0;
  std::uint32_t face = 0;

  auto operator<=>(const FaceId&) const = default;
};

struct PlacedFace : FaceId {
  shadow_cache::Tile tile;
  bool wanted = true;
};

/// Follows one World from frame to frame. A light is described by its row where that says everything, and by
/// views where it does not. Two of these that are given the same frames make the same views.
class FrameViews {
 public:
  explicit FrameViews(CascadeLayout layout = CascadeLayout::sheets) : layout_(layout) {}

  /// From the next update on.
  void set_layout(CascadeLayout layout) { layout_ = layout; }

  /// All other calls are about `state`, which must stay as it is until the next update. Throws InputError if
  /// a sun's cascades cannot be fitted. In a packed atlas, a `placer` gives the tiles, or throws PolicyError.
  /// Tiles stay as they are while the world's frame number does.
  void update(const WorldState& state, const TilePlacer& placer = {});

  [[nodiscard]] const WorldState& state() const { return *state_; }
  [[nodiscard]] std::span<const shadow_cache::View> views() const { return views_; }

  /// As the functions of these names give them, with the camera and the views.
  [[nodiscard]] shadow_cache::FrameInputs pass_inputs() const;
  [[nodiscard]] shadow_cache::FrameInputs policy_inputs() const;

  /// For a frame that is packed.
  [[nodiscard]] const PackedTiles& packed() const { return packed_; }

  /// Whether point and spot lights are described by their rows.
  [[nodiscard]] bool shows_rows() const { return !rows_as_views_; }

  /// What a valid redraw or late view with this `light` and `face` is part of.
  [[nodiscard]] FaceId face_of(std::uint32_t light, std::uint32_t face) const {
    const std::size_t lights = state_->lights.size();
    return light < lights ? FaceId{light, face} : owners_[light - lights];
  }

  /// Every face that has a tile, in light and face order. A light has all of its faces or none.
  [[nodiscard]] std::vector<PlacedFace> faces() const;

  /// The views of one of `faces()` as its texels are once the plan is carried out: one, or a cascade's
  /// sheets.
  [[nodiscard]] std::vector<shadow_cache::View> drawn_views(FaceId face,
                                                            const shadow_cache::Plan& plan) const;

  /// The camera's depth up to which a cascade among `faces()` is used.
  [[nodiscard]] float cascade_end(FaceId face) const;

 private:
  struct FollowedSun {
    std::optional<std::uint32_t> id;
    shadow_cache::CascadeFitter fitter;
  };

  /// A tile for each face of the light at this position, or none. They last until the next call.
  std::span<const shadow_cache::Tile> place(std::uint32_t light);
  void add_cascades(const LightState& light, std::span<const shadow_cache::Tile> tiles);
  void add_faces(const LightState& light, std::span<const shadow_cache::Tile> tiles);
  void add_to(shadow_cache::FrameInputs& inputs) const;

  CascadeLayout layout_;
  const WorldState* state_ = nullptr;
  std::optional<Camera> camera_;
  shadow_cache::CameraView camera_view_;
  bool rows_as_views_ = false;
  std::vector<shadow_cache::View> views_;
  /// Of each view.
  std::vector<FaceId> owners_;
  /// By row.
  std::vector<FollowedSun> suns_;
  std::array<shadow_cache::Tile, shadow_cache::MAX_CASCADES> tiles_;
  PackedTiles packed_;
  std::optional<std::uint32_t> packed_frame_;
};

}  // namespace shadowbench
