// For the tests: a scene with Views of every kind under seeded edits, beside its lights with rows.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "random_editor.hpp"
#include "shadow_cache/cascades.hpp"
#include "shadow_cache/views.hpp"

namespace shadow_cache {

/// A camera that looks along the ground, `turn` radians from +z.
inline CameraView level_camera(const DoubleVec3& position, float turn = 0) {
  return {.position = position,
          .axes = {{-std::cos(turn), 0, std::sin(turn)}, {0, -1, 0}, {std::sin(turn), 0, std::cos(turn)}},
          .half_width = 0.7F,
          .half_height = 0.5F,
          .near_plane = 0.1F,
          .far_plane = 100,
          .height = 100};
}

class ViewEditor : public RandomEditor {
 public:
  /// Each tile has a place of its own in a layer four times as wide.
  ViewEditor(std::uint32_t seed, std::uint32_t tile_size) : RandomEditor(seed, tile_size), size_(tile_size) {
    for (std::uint32_t place = 0; place < places_.size(); ++place) places_[place] = place;
    windows_.fill({0, 0, size_, size_});
    scene.lights.erase(scene.lights.begin() + seed % 2);
  }

  void next_frame() override {
    if (below(3) != 0) RandomEditor::next_frame();
    if (below(8) == 0) pace_ = {below(3) == 0 ? 0 : within(1), 0, below(3) == 0 ? 0 : within(1)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      pace_[axis] *= std::abs(eye_[axis] + pace_[axis]) > 6 ? -1 : 1;
      eye_[axis] += pace_[axis];
    }
    if (below(2) == 0) edit_views();
    make_views();
  }

  bool repeats_ids = true;

 private:
  /// A cube, a sheared spot, a slanted orthographic view, and two cascades.
  static constexpr std::uint32_t TILES = 10;
  static constexpr std::uint32_t SPOT = 6;
  static constexpr std::uint32_t FLAT = 7;
  static constexpr std::uint32_t CASCADE = 8;

  void edit_views() {
    const std::uint32_t tile = below(TILES);
    const auto any_window = [&] {
      const std::uint32_t x = below(size_);
      const std::uint32_t y = below(size_);
      return below(3) == 0 ? Rect{0, 0, size_, size_}
                           : Rect{x, y, 1 + below(size_ - x), 1 + below(size_ - y)};
    };
    const std::vector<std::function<void()>> edits = {
        [&] { std::swap(places_[tile], places_[below(places_.size())]); },
        [&] { ++generations_[tile]; },
        [&] { unwanted_ ^= 1U << tile; },
        [&] { unwanted_ = unwanted_ != 0 ? 0 : below(1U << TILES); },
        [&] { absent_ = absent_ != 0 ? 0 : below(1U << TILES); },
        [&] { windows_[below(CASCADE)] = any_window(); },
        [&] { windows_[SPOT + below(2)] = any_window(); },
        [&] { lamp_ = {within(3), within(3), within(3)}; },
        [&] { lamp_[0] += within(0.2F); },
        [&] { skew_ = {within(0.2F), within(0.2F), within(0.2F)}; },
        [&] { sun_.direction = {within(1), -1, within(1)}; },
        [&] { eye_ = {within(5), within(9), within(5)}, turn_ = within(3); },
        [&] { mask_ = 1 + below(3); },
        [&] { rotation_ = below(2) * below(TILES); },
        [&] { id_mask_ = below(3) == 0 && repeats_ids ? 3 : ~0U; },
        [&] { scene.atlas.generation += below(3) == 0 ? 1 : 0; }};
    edits[below(edits.size())]();
  }

  void make_views() {
    std::array<Tile, TILES> tiles;
    for (std::uint32_t tile = 0; tile < TILES; ++tile)
      tiles[tile] = {2, 0, places_[tile] % 4 * size_, places_[tile] / 4 * size_, size_};
    std::vector<View>& views = scene.views;
    views.clear();
    const ViewGroup cube = {.id = 5,
                            .geometry = {.origin = lamp_, .near_plane = 0.05F, .far_plane = 6},
                            .caster_mask = mask_,
                            .count = 6};
    add_light_views(cube, std::span(tiles).first(6), 0, views);
    const auto add_slanted = [&](std::uint32_t tile, Projection projection, float zoom) {
      views.push_back({.origin = {0, 3, 0},
                       .axes = {{-zoom, skew_[0], 0}, {skew_[1], 0, 0.7F * zoom}, {0, -2, skew_[2]}},
                       .near_plane = 2,
                       .far_plane = 9,
                       .projection = projection,
                       .tile = tiles[tile],
                       .id = view_id(tile, 0),
                       .light = tile,
                       .group = tile});
    };
    add_slanted(SPOT, Projection::perspective, 1.5F);
    add_slanted(FLAT, Projection::orthographic, 0.3F);
    for (std::uint32_t tile = 0; tile < CASCADE; ++tile) views[tile].window = windows_[tile];
    fitter_.fit(level_camera(eye_, turn_), sun_, std::span(tiles).last(2), views);

    const auto tile_of = [&](const View& view) {
      return std::ranges::find(tiles, view.tile) - tiles.begin();
    };
    std::erase_if(views, [&](const View& view) { return ((absent_ >> tile_of(view)) & 1U) != 0; });
    for (View& view : views) {
      view.generation = generations_[tile_of(view)];
      view.wanted = ~(unwanted_ >> tile_of(view)) & 1U;
      view.id &= id_mask_;
    }
    std::rotate(views.begin(), views.begin() + std::min<std::ptrdiff_t>(rotation_, std::ssize(views)),
                views.end());
  }

  std::uint32_t size_;
  std::array<std::uint32_t, 12> places_{};
  std::array<std::uint32_t, TILES> generations_{};
  std::array<Rect, CASCADE> windows_;
  std::uint32_t unwanted_ = 0;
  std::uint32_t absent_ = 0;
  std::uint32_t mask_ = ~0U;
  std::uint32_t id_mask_ = ~0U;
  std::uint32_t rotation_ = 0;
  Vec3 lamp_ = {1, 0, 1};
  Vec3 skew_{};
  DoubleVec3 eye_ = {0, 1, -3};
  DoubleVec3 pace_ = {0.5, 0, 0.3};
  float turn_ = 0;
  Sun sun_ = {.id = 8, .direction = {0.4F, -1, -0.3F}, .distance = 4};
  CascadeFitter fitter_;
};

}  // namespace shadow_cache
