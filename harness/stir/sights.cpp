#include "stir/sights.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "scene/cutouts.hpp"
#include "scene/frame_views.hpp"

namespace shadowbench {
namespace {

/// The nearest caster at a grid of one face's texel centres. In the face's space, the ray through a texel is
/// (x, y, 1), with x and y from -1 to 1. In a cascade it is (0, 0, 1), and passes through (x, y, 0).
class FaceGrid {
 public:
  FaceGrid(const WorldState& state, FaceId face, const shadow_cache::View& view, std::uint32_t most_across)
      : state_(state),
        view_(view),
        parallel_(view.projection == shadow_cache::Projection::orthographic),
        origin_(glm::make_vec3(view.origin.data())),
        sight_{.light = face.light, .face = face.face, .face_size = view.tile.size} {
    const shadow_cache::FaceAxes& axes = view.axes;
    to_face_ = glm::transpose(glm::dmat3(glm::make_vec3(axes.right.data()), glm::make_vec3(axes.down.data()),
                                         glm::make_vec3(axes.forward.data())));
    zoom_ = glm::length(glm::make_vec3(axes.right.data()));
    const std::uint32_t size = view.tile.size;
    const std::uint32_t stride = (size + most_across - 1) / most_across;
    for (std::uint32_t texel = stride / 2; texel < size; texel += stride)
      slopes_.push_back((2.0 * texel + 1) / size - 1);
    hits_.assign(slopes_.size() * slopes_.size(), {.depth = view.far_plane});
  }

  void draw(std::uint32_t slot, const Ball& ball) {
    if ((state_.casters.layers[slot] & view_.caster_mask) == 0 || misses(ball)) return;
    const MeshSlot& mesh = state_.meshes[state_.casters.meshes[slot]];
    const glm::dmat4 model = state_.casters.models[slot];
    const glm::dmat3 linear = to_face_ * glm::dmat3(model);
    const glm::dvec3 origin = in_face_space(model[3]);
    vertices_.clear();
    for (const glm::vec3& position : *mesh.positions)
      vertices_.push_back(linear * glm::dvec3(position) + origin);
    const std::vector<std::uint32_t>& indices = *mesh.indices;
    for (std::size_t first = 0; first < indices.size(); first += 3) {
      draw_triangle(
          slot, static_cast<std::uint32_t>(first / 3),
          {vertices_[indices[first]], vertices_[indices[first + 1]], vertices_[indices[first + 2]]});
    }
  }

  void list(std::vector<Sight>& sights) const {
    const glm::dmat3 to_world = glm::inverse(to_face_);
    std::map<std::uint32_t, std::vector<glm::dvec3>> offsets;
    for (std::size_t sample = 0; sample < hits_.size(); ++sample) {
      const Hit& hit = hits_[sample];
      const glm::dvec3 through = ray(sample % slopes_.size(), sample / slopes_.size());
      const glm::dvec3 offset =
          parallel_ ? to_world * glm::dvec3(through.x, through.y, hit.depth) : to_world * through * hit.depth;
      if (hit.depth < view_.far_plane && (parallel_ || glm::length(offset) < view_.far_plane))
        offsets[hit.slot].push_back(offset);
    }
    for (const auto& [slot, found] : offsets) {
      Sight& sight = sights.emplace_back(sight_);
      sight.slot = slot;
      sight.samples = static_cast<std::uint32_t>(found.size());
      sight.point = origin_ + found[found.size() / 2];
      sight.eye = parallel_ ? sight.point - to_world[2] / (2 * zoom_) : origin_;
    }
  }

 private:
  using Triangle = std::array<glm::dvec3, 3>;
  struct Hit {
    double depth = 0;
    std::uint32_t slot = 0;
  };

  [[nodiscard]] glm::dvec3 in_face_space(const glm::dvec3& point) const {
    return to_face_ * (point - origin_);
  }
  [[nodiscard]] glm::dvec3 ray(std::size_t x, std::size_t y) const { return {slopes_[x], slopes_[y], 1}; }

  [[nodiscard]] bool misses(const Ball& ball) const {
    const glm::dvec3 centre = in_face_space(ball.centre);
    const double aside = std::max(std::abs(centre.x), std::abs(centre.y));
    return centre.z - ball.radius > view_.far_plane ||
           (parallel_ ? aside - 1 > ball.radius * zoom_ : aside - centre.z > ball.radius * (1 + zoom_));
  }

  /// The samples along one axis, as first and end, that the part beyond the near plane can cover.
  [[nodiscard]] std::pair<std::size_t, std::size_t> span_of(const Triangle& corners, int axis) const {
    double low = 1;
    double high = -1;
    const auto cover = [&](const glm::dvec3& point) {
      const double across = parallel_ ? point[axis] : point[axis] / point.z;
      low = std::min(low, across);
      high = std::max(high, across);
    };
    const glm::dvec3* previous = &corners.back();
    for (const glm::dvec3& corner : corners) {
      if (corner.z >= nearest_) cover(corner);
      if ((corner.z >= nearest_) != (previous->z >= nearest_))
        cover(glm::mix(corner, *previous, (nearest_ - corner.z) / (previous->z - corner.z)));
      previous = &corner;
    }
    return {std::ranges::lower_bound(slopes_, low) - slopes_.begin(),
            std::ranges::upper_bound(slopes_, high) - slopes_.begin()};
  }

  void draw_triangle(std::uint32_t slot, std::uint32_t triangle, const Triangle& corners) {
    const auto [left, right] = span_of(corners, 0);
    if (left >= right) return;
    const auto [top, bottom] = span_of(corners, 1);
    const auto flat = [this](const glm::dvec3& corner) {
      return parallel_ ? glm::dvec3(corner.x, corner.y, 1) : corner;
    };
    const glm::dvec3 a = flat(corners[0]);
    const glm::dvec3 b = flat(corners[1]);
    const glm::dvec3 c = flat(corners[2]);
    const glm::dvec3 depths(corners[0].z, corners[1].z, corners[2].z);
    // A ray's products with these are in the ratio of the corners' weights where it meets the plane.
    const glm::dmat3 edges(glm::cross(b, c), glm::cross(c, a), glm::cross(a, b));
    const double volume = glm::dot(a, edges[0]);
    for (std::size_t y = top; y < bottom; ++y) {
      for (std::size_t x = left; x < right; ++x) {
        const glm::dvec3 shares = ray(x, y) * edges;
        const double sum = shares.x + shares.y + shares.z;
        const glm::dvec3 weights = shares / sum;
        const double depth = parallel_ ? glm::dot(weights, depths) : volume / sum;
        Hit& hit = hits_[y * slopes_.size() + x];
        if (weights.x >= 0 && weights.y >= 0 && weights.z >= 0 && depth >= nearest_ && depth < hit.depth &&
            passes_alpha_test(state_, slot, triangle, weights)) {
          hit = {depth, slot};
        }
      }
    }
  }

  const WorldState& state_;
  shadow_cache::View view_;
  bool parallel_;
  glm::dvec3 origin_;
  Sight sight_;
  glm::dmat3 to_face_{1};
  double zoom_ = 1;
  double nearest_ = parallel_ ? -std::numeric_limits<double>::infinity() : view_.near_plane;
  std::vector<double> slopes_;
  std::vector<Hit> hits_;
  std::vector<glm::dvec3> vertices_;
};

}  // namespace

Ball ball_around(const WorldState& state, std::uint32_t slot) {
  const shadow_cache::Box& box = state.meshes[state.casters.meshes[slot]].bounds;
  const glm::dmat4 model = state.casters.models[slot];
  const glm::dvec3 low = glm::make_vec3(box.min.data());
  const glm::dvec3 high = glm::make_vec3(box.max.data());
  Ball ball{.centre = model * glm::dvec4((low + high) / 2.0, 1)};
  for (int axis = 0; axis < 3; ++axis) ball.radius += glm::length(model[axis]) * (high - low)[axis] / 2;
  return ball;
}

std::vector<Sight> find_sights(const WorldState& state) {
  std::vector<Ball> balls(state.casters.models.size());
  for (std::uint32_t slot = 0; slot < balls.size(); ++slot) balls[slot] = ball_around(state, slot);

  FrameViews views(CascadeLayout::one_matrix);
  views.update(state);
  std::vector<Sight> sights;
  for (const std::uint32_t most_across : {64U, 1024U}) {
    for (const PlacedFace& face : views.faces()) {
      if (!face.wanted) continue;
      FaceGrid grid(state, face, views.drawn_views(face, {}).front(), most_across);
      for (std::uint32_t slot = 0; slot < balls.size(); ++slot) grid.draw(slot, balls[slot]);
      grid.list(sights);
    }
    if (!sights.empty()) break;
  }
  return sights;
}

}  // namespace shadowbench
