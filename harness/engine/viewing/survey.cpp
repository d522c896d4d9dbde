#include "engine/viewing/survey.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include <glm/geometric.hpp>

#include "check/coverage.hpp"
#include "check/edit_kinds.hpp"
#include "check/frame_report.hpp"
#include "check/twin.hpp"
#include "scene/dice.hpp"

namespace shadowbench {
namespace {

glm::dvec3 as_point(const shadow_cache::Vec3& point) {
  return {point[0], point[1], point[2]};
}

/// A map as distances along the rays of its texels, which are counted row by row.
class MapRays {
 public:
  explicit MapRays(const LightMap& map) : map_(map), depths_(map), size_(map.raw.height) {
    for (const MapFace& face : map.faces) {
      const shadow_cache::FaceAxes& axes = face.view.axes;
      faces_.push_back({as_point(axes.right), as_point(axes.down), as_point(axes.forward)});
    }
  }

  [[nodiscard]] const LightMap& map() const { return map_; }
  [[nodiscard]] double range() const { return map_.light.range; }
  /// The range, where the texel has no caster.
  [[nodiscard]] double distance(std::uint32_t texel) const {
    return depths_.at(texel % map_.raw.width, texel / map_.raw.width) * range();
  }

  /// Through a random place in the texel, cut short so that a camera can come close. Nothing if the stretch
  /// is empty or in a corner that the light's cone leaves dark.
  std::optional<LightRay> ray(std::uint32_t texel, double from, double to, Dice& dice) const {
    const std::uint32_t x = texel % map_.raw.width;
    const std::uint32_t y = texel / map_.raw.width;
    const double across = 2 * (x % size_ + double{dice.between(0, 1)}) / size_ - 1;
    const double downward = 2 * (y + double{dice.between(0, 1)}) / size_ - 1;
    if (!(from < to) || !is_in_cone(across, downward)) return std::nullopt;
    const auto& [right, down, forward] = faces_[x / size_];
    const double half_width = 1 / glm::length(right);
    return LightRay{
        .light = map_.light.id,
        .origin = map_.light.position,
        .direction = glm::normalize(forward + (right * across + down * downward) * half_width * half_width),
        .from = from,
        .to = std::min(to, from + std::max(1.5 * std::min(half_width, 1.0) * from, 1.0)),
        .spread = 2 * half_width / size_};
  }

  [[nodiscard]] bool shadows(const glm::dvec3& point) const {
    const glm::dvec3 offset = point - glm::dvec3(map_.light.position);
    for (std::uint32_t face = 0; face < faces_.size() && glm::length(offset) < range(); ++face) {
      const double depth = glm::dot(offset, faces_[face].forward);
      const double across = glm::dot(offset, faces_[face].right) / depth;
      const double downward = glm::dot(offset, faces_[face].down) / depth;
      const bool is_inside = depth > 0 && std::abs(across) < 1 && std::abs(downward) < 1;
      if (!is_inside) continue;
      const auto place = [this](double at) {
        return static_cast<std::uint32_t>((at + 1) / 2 * size_) % size_;
      };
      return is_in_cone(across, downward) &&
             distance(place(downward) * map_.raw.width + face * size_ + place(across)) < glm::length(offset);
    }
    return false;
  }

 private:
  struct Axes {
    glm::dvec3 right;
    glm::dvec3 down;
    glm::dvec3 forward;
  };

  [[nodiscard]] bool is_in_cone(double across, double downward) const {
    return map_.light.kind == LightKind::point || across * across + downward * downward < 1;
  }

  const LightMap& map_;
  UserDepths depths_;
  std::uint32_t size_;
  std::vector<Axes> faces_;
};

/// Finds rays for one ShadowChange.
class ChangeFinder {
 public:
  ChangeFinder(Dice& dice, std::size_t wanted) : dice_(dice), wanted_(wanted) {}

  /// Where the old map would be wrong if it were kept. The maps have one size.
  void compare_texels(const MapRays& before, const MapRays& after) {
    const Image<float>& raw = after.map().raw;
    const float* old_texels = before.map().raw.pixels.data();
    const float* new_texels = raw.pixels.data();
    std::vector<std::vector<std::uint32_t>> differing(after.map().faces.size());
    for (std::uint32_t first = 0; first < raw.pixels.size(); first += raw.height) {
      if (std::memcmp(old_texels + first, new_texels + first, raw.height * sizeof(float)) == 0) continue;
      for (std::uint32_t texel = first; texel < first + raw.height; ++texel) {
        if (old_texels[texel] != new_texels[texel])
          differing[first % raw.width / raw.height].push_back(texel);
      }
    }
    for (const std::vector<std::uint32_t>& texels : differing) {
      // A small move changes the depth of many texels a little, and that of a few a lot. Those few show it.
      constexpr std::size_t MOST_READ = 3000;
      std::vector<std::pair<double, std::uint32_t>> ranked;
      for (std::size_t index = 0; index < texels.size(); index += 1 + texels.size() / MOST_READ) {
        const double gap = std::abs(before.distance(texels[index]) - after.distance(texels[index]));
        ranked.emplace_back(-std::min(gap / after.range(), 0.05) * dice_.between(0.5, 1), texels[index]);
      }
      std::ranges::sort(ranked);
      std::vector<LightRay>& rays = groups_.emplace_back();
      // An engine's texels lie elsewhere, so a lone texel gets several rays.
      const std::size_t count = std::min(wanted_, 4 * ranked.size());
      for (std::size_t index = 0; index < count; ++index) {
        const std::uint32_t texel = ranked[index % ranked.size()].second;
        const auto [from, to] = std::minmax({before.distance(texel), after.distance(texel)});
        if (const auto ray = after.ray(texel, from, std::min(to, after.range()), dice_)) rays.push_back(*ray);
      }
    }
  }

  /// Where `map` has shadow and `other`, if there is one, has none.
  void compare_points(const MapRays& map, const MapRays* other) {
    constexpr int MOST_TRIES = 4000;
    std::vector<LightRay>& rays = groups_.emplace_back();
    for (int tries = 0; tries < MOST_TRIES && rays.size() < wanted_ / 2; ++tries) {
      const std::uint32_t texel = dice_.below(map.map().raw.pixels.size());
      const double nearest = map.distance(texel);
      if (nearest >= map.range()) continue;
      const double from = nearest + (map.range() - nearest) * std::pow(dice_.between(0.1, 0.98), 2);
      const auto ray = map.ray(texel, from, std::min(from * 1.03, map.range()), dice_);
      if (ray && (other == nullptr || !other->shadows(ray->at((ray->from + ray->to) / 2))))
        rays.push_back(*ray);
    }
  }

  /// Takes from each face and each comparison in turn.
  [[nodiscard]] std::vector<LightRay> rays() const {
    std::vector<LightRay> all;
    for (std::size_t index = 0; index < wanted_ && all.size() < wanted_; ++index) {
      for (const std::vector<LightRay>& group : groups_) {
        if (index < group.size()) all.push_back(group[index]);
      }
    }
    return all;
  }

 private:
  Dice& dice_;
  std::size_t wanted_;
  std::vector<std::vector<LightRay>> groups_;
};

std::optional<MapRays> rays_of_light(const std::vector<LightMap>& maps, const std::string& name) {
  const auto map = std::ranges::find_if(maps, [&](const LightMap& one) { return one.light.name == name; });
  return map != maps.end() ? std::optional<MapRays>(*map) : std::nullopt;
}

void survey_change(const Twin& twin, const std::string& light, ChangeFinder finder, Survey& survey) {
  const std::optional<MapRays> before = rays_of_light(twin.previous_maps(), light);
  const std::optional<MapRays> after = rays_of_light(twin.maps(), light);
  const bool comparable = before && after && same_size(before->map().raw, after->map().raw);
  if (comparable) finder.compare_texels(*before, *after);
  if (!comparable || !before->map().faces.front().view.same_geometry(after->map().faces.front().view)) {
    if (before) finder.compare_points(*before, after ? &*after : nullptr);
    if (after) finder.compare_points(*after, before ? &*before : nullptr);
  }
  if (std::vector<LightRay> rays = finder.rays(); !rays.empty())
    survey.changes.push_back({twin.world().state().frame, rays.front().light, std::move(rays)});
}

void survey_light(const LightMap& map, std::uint32_t rays, Dice& dice, Survey& survey) {
  survey.lights[map.light.id] = map.light.name;
  const MapRays texels(map);
  for (std::uint32_t made = 0; made < rays; ++made) {
    const std::uint32_t texel = dice.below(map.raw.pixels.size());
    const double from = std::min(texels.distance(texel) * dice.between(0.6, 1.5), texels.range() * 0.8);
    if (const auto ray = texels.ray(texel, from, from * 1.2, dice)) survey.elsewhere.push_back(*ray);
  }
}

}  // namespace

Survey survey_scenario(Graphics& graphics, AtlasComparer& comparer,
                       const std::shared_ptr<const Scenario>& scenario, std::uint32_t frames) {
  // A workload that never ends may be played for longer than it says.
  Scenario played = *scenario;
  played.frames = frames;
  Twin twin(graphics, comparer, std::make_shared<const Scenario>(played), {}, Readback::every_frame,
            RecorderKind::indirect);
  EditWatcher watcher(*scenario);
  Dice dice(1);
  Survey survey{.triangles = triangle_count(twin.world().state())};
  const std::size_t rays_per_change = std::clamp(2400U / frames, 24U, 300U);
  bool any_changed = false;
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    twin.step();
    const Step* step = step_on(*scenario, frame);
    FrameResult& result = survey.frames.emplace_back(FrameResult{.frame = frame});
    if (step != nullptr) result.edit = step->summary;
    result.changed = visible_changes(twin.previous_maps(), twin.maps());
    survey.edit_kinds.push_back(watcher.next(twin.world().state()));
    for (const LightMap& map : twin.maps()) survey_light(map, 1 + 120 / frames, dice, survey);
    if (frame == 0) continue;
    any_changed = any_changed || !result.changed.empty();
    for (const LightFaces& light : result.changed)
      survey_change(twin, light.light, ChangeFinder(dice, rays_per_change), survey);
  }
  if (!any_changed) survey.untested = untested_cause(*scenario, twin.world().state());
  return survey;
}

}  // namespace shadowbench
