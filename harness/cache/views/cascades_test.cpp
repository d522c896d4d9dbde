#include "shadow_cache/cascades.hpp"

#include <algorithm>
#include <limits>
#include <random>
#include <stdexcept>

#include <gtest/gtest.h>

#include "shadow_cache/camera_culling.hpp"
#include "view_editor.hpp"
#include "views/vector_math.hpp"

namespace shadow_cache {
namespace {

constexpr std::array<Tile, 3> CASCADE_TILES = {{{2, 0, 0, 0, 64}, {2, 1, 0, 0, 100}, {2, 2, 0, 0, 16}}};

class Dice {
 public:
  double within(double reach) { return reach * (static_cast<double>(random_() % 20001) / 10000 - 1); }
  DoubleVec3 point(double reach) { return {within(reach), within(reach), within(reach)}; }

 private:
  std::mt19937 random_{7};
};

DoubleVec3 seen_point(const CameraView& camera, double x, double y, double depth) {
  return camera.position + widened(camera.axes).at(x * camera.half_width, y * camera.half_height, 1) * depth;
}

/// Where a point falls in a view's tile, in texels, and its depth.
DoubleVec3 place_in(const View& view, const DoubleVec3& point) {
  const DoubleAxes axes = widened(view.axes);
  const DoubleVec3 offset = point - view.origin;
  const double depth = dot(offset, axes.forward);
  const double scale = view.projection == Projection::perspective ? 1 / depth : 1;
  return {(dot(offset, axes.right) * scale + 1) * view.tile.size / 2,
          (dot(offset, axes.down) * scale + 1) * view.tile.size / 2, depth};
}

bool falls_in(const View& view, const DoubleVec3& point) {
  const auto [x, y, depth] = place_in(view, point);
  const Rect& window = view.window;
  return x >= window.x && x < window.x + window.width && y >= window.y && y < window.y + window.height &&
         depth >= view.near_plane && depth <= view.far_plane;
}

TEST(Cascades, EachSeenPointFallsInOneSheetWhereItsCascadeSays) {
  Dice dice;
  for (const CascadeLayout layout : {CascadeLayout::sheets, CascadeLayout::one_matrix}) {
    CascadeFitter fitter;
    Sun sun = {.layout = layout};
    for (int frame = 0; frame < 200; ++frame) {
      if (frame % 10 == 9) sun.direction = narrowed(dice.point(1));
      const CameraView camera =
          level_camera(dice.point(frame % 2 == 0 ? 50 : 1e4), static_cast<float>(dice.within(3)));
      std::vector<View> views;
      fitter.fit(camera, sun, CASCADE_TILES, views);
      EXPECT_LE(views.size(), layout == CascadeLayout::sheets ? 12U : 3U);
      double near = 0;
      for (const Cascade& cascade : fitter.cascades()) {
        const double depth = frame % 3 == 0 ? near : cascade.camera_depth;
        near = cascade.camera_depth;
        const DoubleVec3 point =
            seen_point(camera, frame % 4 < 2 ? 1 : -1, dice.within(1) < 0 ? 1 : -1, depth);
        const auto owns = [&](const View& view) {
          return view.tile == cascade.tile && falls_in(view, point);
        };
        ASSERT_EQ(std::ranges::count_if(views, owns), 1) << frame;
        const double size = cascade.tile.size;
        const double x = dot(point - cascade.origin, widened(cascade.axes.right)) * size / cascade.width;
        const double y = dot(point - cascade.origin, widened(cascade.axes.down)) * size / cascade.width;
        EXPECT_GE(std::min({x, y, size - x, size - y}), 1.49);
        const DoubleVec3 place = place_in(*std::ranges::find_if(views, owns), point);
        EXPECT_NEAR(place[0], std::fmod(x + cascade.wrap_x, size), 1e-3);
        EXPECT_NEAR(place[1], std::fmod(y + cascade.wrap_y, size), 1e-3);
      }
      EXPECT_FLOAT_EQ(static_cast<float>(near), sun.distance);
    }
  }
}

TEST(Cascades, TurningTheCameraOrTheSunWithinItsStepKeepsTheSheetsAndTheirDepths) {
  CascadeFitter fitter;
  std::vector<View> seen;
  for (int frame = 0; frame < 70; ++frame) {
    const float turn = static_cast<float>(frame) / 10;
    fitter.fit(level_camera({-300, 2, -7}, turn),
               {.direction = {0.3F + turn / 1000, -1, 0}, .direction_step = 1}, CASCADE_TILES, seen);
  }
  for (const View& view : seen) {
    const View& first = *std::ranges::find(seen, view.group, &View::group);
    ASSERT_EQ(view.axes, first.axes);
    const auto [x, y, depth] = place_in(first, view.origin);
    ASSERT_NEAR(std::abs(std::remainder(x, view.tile.size)), view.tile.size / 2.0, 1e-3);
    ASSERT_NEAR(depth, 0, 1e-3);
  }
  const Cascade before = fitter.cascades()[0];
  fitter.fit(level_camera({-300, 2, -7}), {.direction = {0.33F, -1, 0}, .direction_step = 1}, CASCADE_TILES,
             seen);
  EXPECT_NE(fitter.cascades()[0].axes, before.axes);
  EXPECT_EQ(fitter.cascades()[0].width, before.width);
}

TEST(Cascades, RefusesWhatCannotBeFitted) {
  const auto refuses = [](const CameraView& camera, const Sun& sun, std::span<const Tile> tiles) {
    std::vector<View> views;
    EXPECT_THROW(CascadeFitter().fit(camera, sun, tiles, views), std::invalid_argument);
    EXPECT_TRUE(views.empty());
  };
  const CameraView camera = level_camera({});
  refuses({}, {}, CASCADE_TILES);
  refuses(level_camera({std::numeric_limits<double>::quiet_NaN(), 0, 0}), {}, CASCADE_TILES);
  refuses(camera, {.direction = {}}, CASCADE_TILES);
  refuses(camera, {.distance = std::numeric_limits<float>::infinity()}, CASCADE_TILES);
  refuses(camera, {}, {});
  refuses(camera, {}, std::vector<Tile>(9, CASCADE_TILES[0]));
  refuses(camera, {}, std::array{CASCADE_TILES[0], Tile{.size = 65536}});
}

TEST(CameraCulling, KeepsWhatHoldsASeenPointAndDropsMuchElse) {
  Dice dice;
  int dropped_views = 0;
  int dropped_spheres = 0;
  for (int trial = 0; trial < 400; ++trial) {
    CameraView camera = level_camera(dice.point(15), static_cast<float>(dice.within(3)));
    camera.far_plane = trial % 2 == 0 ? 20 : std::numeric_limits<float>::infinity();
    const DoubleAxes axes = axes_along(normalized(dice.point(1)));
    const bool flat = trial % 3 == 0;
    const View view = {.axes = {narrowed(axes.right * (flat ? 0.2 : 1)),
                                narrowed(axes.down * (flat ? -0.3 : 2)), narrowed(axes.forward)},
                       .far_plane = 10,
                       .projection = flat ? Projection::orthographic : Projection::perspective,
                       .tile = {.size = 64},
                       .window = {8, 0, 40, 64}};
    const bool view_seen = sees_view(camera, view);
    const bool sphere_seen = sees_sphere(camera, {}, 6);
    dropped_views += view_seen ? 0 : 1;
    dropped_spheres += sphere_seen ? 0 : 1;
    for (int sample = 0; sample < 300; ++sample) {
      const DoubleVec3 point = seen_point(camera, dice.within(1), dice.within(1), 10 + dice.within(10));
      ASSERT_TRUE(view_seen || !falls_in(view, point)) << trial;
      ASSERT_TRUE(sphere_seen || length(point) > 6) << trial;
    }
  }
  EXPECT_GT(dropped_views, 150);
  EXPECT_GT(dropped_spheres, 150);
}

TEST(CameraCulling, KeepsAllWithoutACameraOrWithANumberThatIsNotFinite) {
  const CameraView camera = level_camera({});
  View behind = {.origin = {0, 0, -50},
                 .axes = CUBE_AXES[0],
                 .far_plane = 5,
                 .tile = {.size = 8},
                 .window = {0, 0, 8, 8}};
  EXPECT_FALSE(sees_view(camera, behind));
  EXPECT_TRUE(sees_view({}, behind));
  behind.far_plane = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(sees_view(camera, behind));
  EXPECT_FALSE(sees_sphere(camera, {0, 0, -50}, 5));
  EXPECT_TRUE(sees_sphere({}, {0, 0, -50}, 5));
  EXPECT_TRUE(sees_sphere(camera, {0, 0, -50}, behind.far_plane));
}

}  // namespace
}  // namespace shadow_cache
