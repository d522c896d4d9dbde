#include "engine/viewing/placement.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <span>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "scene/dice.hpp"

namespace shadowbench {
namespace {

using ShadowChanges = std::vector<const ShadowChange*>;

/// The rays of a change that stand for it when cameras are compared.
std::span<const LightRay> leading_rays(const ShadowChange& change) {
  return std::span(change.rays).first(std::min<std::size_t>(change.rays.size(), 10));
}

class ReceiverGrid {
 public:
  explicit ReceiverGrid(const EngineCamera& camera)
      : view_{camera}, taken_(std::size_t{camera.width} * camera.height) {}

  [[nodiscard]] const EngineView& view() const { return view_; }

  /// Takes a free pixel whose own ray passes close to the stretch. Gives whether it passes within a texel.
  bool add(const LightRay& ray) {
    constexpr int MOST_TRIES = 6;
    const EngineCamera& camera = view_.camera;
    std::optional<Receiver> best;
    double least_miss = std::numeric_limits<double>::infinity();
    for (int tries = 0; tries < MOST_TRIES && least_miss > 0.5; ++tries) {
      // Away from both ends, since an engine's depth bias moves them.
      const glm::dvec3 wanted = ray.at(glm::mix(ray.from, ray.to, double{dice_.between(0.3, 0.9)}));
      const std::optional<glm::dvec2> place = camera.project(wanted);
      if (!place) continue;
      const glm::uvec2 pixel(*place);
      if (taken_[std::size_t{pixel.y} * camera.width + pixel.x]) continue;
      const glm::dvec3 sight = camera.ray(glm::dvec2(pixel) + 0.5);
      const double depth = nearest_depth(sight, ray, wanted);
      const glm::dvec3 offset = camera.position + sight * depth - ray.origin;
      const double miss = glm::length(glm::cross(offset, ray.direction)) / (glm::length(offset) * ray.spread);
      if (!(miss < least_miss)) continue;
      least_miss = miss;
      best = Receiver{pixel.x, pixel.y, depth, -ray.direction, ray.light};
    }
    if (!best) return false;
    taken_[std::size_t{best->y} * camera.width + best->x] = true;
    view_.receivers.push_back(*best);
    return least_miss <= 1;
  }

 private:
  /// Where the line of sight comes closest to the stretch or, if that is at an end, to `wanted`.
  [[nodiscard]] double nearest_depth(const glm::dvec3& sight, const LightRay& ray,
                                     const glm::dvec3& wanted) const {
    const glm::dvec3& eye = view_.camera.position;
    const glm::dvec3 across = glm::cross(sight, ray.direction);
    const double distance = glm::dot(glm::cross(ray.origin - eye, sight), across) / glm::dot(across, across);
    const double share = (distance - ray.from) / (ray.to - ray.from);
    return glm::dot((share > 0.25 && share < 0.95 ? ray.at(distance) : wanted) - eye, sight) /
           glm::dot(sight, sight);
  }

  EngineView view_;
  std::vector<bool> taken_;
  Dice dice_{1};
};

EngineCamera camera_around(const ShadowChanges& changes) {
  glm::dvec3 least(std::numeric_limits<double>::max());
  glm::dvec3 most = -least;
  for (const ShadowChange* change : changes) {
    for (const LightRay& ray : change->rays) {
      for (const double distance : {ray.from, ray.to}) {
        least = glm::min(least, ray.at(distance));
        most = glm::max(most, ray.at(distance));
      }
    }
  }
  // The box's corners are seldom filled. A float must still tell one pixel from the next.
  const glm::dvec3 centre = (least + most) / 2.0;
  return EngineCamera::framing(
      centre, std::max({glm::distance(least, most) * 0.4, glm::length(centre) * 2e-4, 0.01}));
}

bool is_shown_by(const EngineCamera& camera, const ShadowChange& change) {
  ReceiverGrid grid(camera);
  const std::span<const LightRay> rays = leading_rays(change);
  return 2 * std::ranges::count_if(rays, [&](const LightRay& ray) { return grid.add(ray); }) >=
         std::ssize(rays);
}

ShadowChanges evenly_picked(const ShadowChanges& changes, std::size_t most) {
  ShadowChanges picked;
  const std::size_t count = std::min(changes.size(), most);
  picked.reserve(count);
  for (std::size_t index = 0; index < count; ++index)
    picked.push_back(changes[index * changes.size() / count]);
  return picked;
}

/// Of the cameras around all the changes, around one light's and around a single one.
EngineCamera best_camera(const ShadowChanges& changes) {
  std::map<std::uint32_t, ShadowChanges> by_light;
  for (const ShadowChange* change : changes) by_light[change->light].push_back(change);
  std::vector<EngineCamera> cameras = {camera_around(changes)};
  for (const ShadowChange* change : evenly_picked(changes, 4)) {
    cameras.push_back(camera_around(by_light[change->light]));
    cameras.push_back(camera_around({change}));
  }
  const ShadowChanges sample = evenly_picked(changes, 32);
  std::size_t best = 0;
  std::ptrdiff_t most_shown = -1;
  for (std::size_t index = 0; index < cameras.size() && most_shown < std::ssize(sample); ++index) {
    const auto shown = std::ranges::count_if(
        sample, [&](const auto* change) { return is_shown_by(cameras[index], *change); });
    if (shown > most_shown) best = index;
    most_shown = std::max(most_shown, shown);
  }
  return cameras[best];
}

}  // namespace

EngineView view_through(const EngineCamera& camera, const Survey& survey) {
  // Each costs a software driver a block of fragments on every draw.
  constexpr std::size_t ENOUGH_RECEIVERS = 1200;
  constexpr std::size_t LEAST_RAYS_PER_CHANGE = 16;
  ReceiverGrid grid(camera);
  bool any_left = true;
  for (std::size_t index = 0;
       any_left && (index < LEAST_RAYS_PER_CHANGE || grid.view().receivers.size() < ENOUGH_RECEIVERS);
       ++index) {
    any_left = false;
    for (const ShadowChange& change : survey.changes) {
      if (index >= change.rays.size()) continue;
      any_left = true;
      grid.add(change.rays[index]);
    }
  }
  for (const LightRay& ray : survey.elsewhere) grid.add(ray);
  return grid.view();
}

std::vector<EngineView> place_views(const Survey& survey, std::size_t most) {
  ShadowChanges unshown;
  unshown.reserve(survey.changes.size());
  for (const ShadowChange& change : survey.changes) unshown.push_back(&change);
  std::vector<EngineView> views;
  while (!unshown.empty() && views.size() < most) {
    const EngineCamera camera = best_camera(unshown);
    const bool helps =
        std::erase_if(unshown, [&](const auto* change) { return is_shown_by(camera, *change); }) > 0;
    if (helps || views.empty()) views.push_back(view_through(camera, survey));
    if (!helps) break;
  }
  return views;
}

}  // namespace shadowbench
