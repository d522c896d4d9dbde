#include "scene/importing/viewpoints.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "scene/transform.hpp"

namespace shadowbench {
namespace {

/// Moved along each axis until no surface is within `margin`, or to the middle of a narrower gap.
glm::dvec3 clear_of_surfaces(const PosedSurfaces& pose, glm::dvec3 place, double margin) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto room = [&](double sign) {
      const auto hit = pose.first_hit({place, glm::dmat3(sign)[axis], 2 * margin});
      return hit ? hit->distance : 2 * margin;
    };
    const double ahead = room(1);
    const double behind = room(-1);
    place[axis] += ahead + behind < 2 * margin
                       ? (ahead - behind) / 2
                       : std::clamp(0.0, margin - behind, std::max(margin - behind, ahead - margin));
  }
  return place;
}

/// The share of a level fan of rays about `sight` that gets a third of its way.
double open_share(const PosedSurfaces& pose, const glm::dvec3& eye, const glm::dvec3& sight) {
  constexpr int RAYS_A_SIDE = 4;
  const glm::dvec3 right(-sight.z, 0, sight.x);
  int open = 0;
  for (int step = -RAYS_A_SIDE; step <= RAYS_A_SIDE; ++step)
    open += pose.first_hit({eye, sight + right * (0.9 * step / RAYS_A_SIDE), 1.0 / 3}) ? 0 : 1;
  return open / (2.0 * RAYS_A_SIDE + 1);
}

}  // namespace

Viewpoints::Viewpoints(const ModelSweep& sweep, const PosedSurfaces& first, std::uint32_t last_frame)
    : sweep_(sweep) {
  constexpr std::uint32_t LATER_POSES = 3;
  constexpr std::uint32_t MOVING_PER_POSE = 28;
  constexpr std::uint32_t STILL = 96;
  constexpr std::uint32_t SHELL = 48;
  static_assert((1 + LATER_POSES) * MOVING_PER_POSE + STILL + SHELL <= MAX_SAMPLES);
  add_samples(first, Group::shell, SHELL);
  add_samples(first, Group::still, STILL);
  add_samples(first, Group::moving, MOVING_PER_POSE);
  if (std::ranges::any_of(sweep.surfaces, &ModelSweep::Surface::moves)) {
    for (std::uint32_t pose = 1; pose <= LATER_POSES; ++pose)
      add_samples(later_poses_.emplace_back(first, last_frame * pose / LATER_POSES), Group::moving,
                  MOVING_PER_POSE);
  }

  // In the order of Group.
  constexpr std::array GROUP_WEIGHTS = {5.0, 4.0, 1.0};
  std::map<Group, double> counts;
  for (const Sample& sample : samples_) ++counts[sample.group];
  for (Sample& sample : samples_)
    sample.weight = GROUP_WEIGHTS.at(static_cast<std::size_t>(sample.group)) / counts[sample.group];
  const double total = weight(Samples().set());
  for (Sample& sample : samples_) sample.weight /= total;
}

void Viewpoints::add_samples(const PosedSurfaces& pose, Group group, std::uint32_t most) {
  std::vector<std::uint32_t> members;
  for (std::uint32_t index = 0; index < pose.pieces().size(); ++index) {
    const PosedSurfaces::Piece& piece = pose.pieces()[index];
    const bool moves = sweep_.surfaces[piece.node].moves;
    const Group own = moves ? Group::moving : Group::still;
    if ((sweep_.is_shell(piece.bounds, moves) ? Group::shell : own) == group) members.push_back(index);
  }
  constexpr std::size_t POINTS_ON_A_SMALL_PIECE = 2;
  const std::size_t count =
      group == Group::shell ? most : std::min<std::size_t>(most, POINTS_ON_A_SMALL_PIECE * members.size());
  for (std::uint32_t index = 0; index < count && !members.empty(); ++index) {
    const std::uint32_t piece = members[index * members.size() / count];
    samples_.push_back({&pose, piece, pose.point_on(pose.pieces()[piece], evenly_spread(index)), group});
  }
}

Viewpoints::Samples Viewpoints::of_group(Group group) const {
  Samples members;
  for (std::size_t index = 0; index < samples_.size(); ++index)
    members[index] = samples_[index].group == group;
  return members;
}

double Viewpoints::weight(const Samples& samples) const {
  double sum = 0;
  for (std::size_t index = 0; index < samples_.size(); ++index)
    sum += samples[index] ? samples_[index].weight : 0;
  return sum;
}

Viewpoints::Viewpoint Viewpoints::from(const glm::dvec3& position) const {
  // What is farther away than this many times its size covers only a few texels of a map.
  constexpr double FARTHEST = 40;
  Viewpoint viewpoint{position};
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    const Sample& sample = samples_[index];
    if (glm::distance(position, sample.point) > FARTHEST * sample.on().bounds.diagonal()) continue;
    // A small piece counts whichever side of it shows. A shell's outside does not stand for its inside.
    const auto ignored = sample.group == Group::shell ? std::nullopt : std::optional(sample.piece);
    viewpoint.seen[index] = !sample.pose->first_hit({position, sample.point - position, 0.999}, ignored);
  }
  return viewpoint;
}

std::optional<glm::dvec3> Viewpoints::place_near(const Sample& sample, std::uint32_t attempt) const {
  constexpr std::array RISES = {0.35, 1.0, 0.6, -0.4};
  const glm::dvec2 heading = unit_circle(360 * evenly_spread(attempt));
  const glm::dvec3 direction =
      glm::normalize(glm::dvec3(heading.x, RISES.at(attempt % RISES.size()), heading.y));
  const gltf::Bounds& bounds = sample.on().bounds;
  const bool is_shell = sample.group == Group::shell;
  const double wanted = std::max(is_shell ? 0 : 2 * bounds.diagonal(), sweep_.contents.diagonal() / 6);
  const glm::dvec3 start = is_shell ? sample.point + direction * wanted * 1e-3 : bounds.centre();

  constexpr double SHARE_OF_ROOM = 0.7;
  const auto wall = sample.pose->first_hit({start, direction, wanted / SHARE_OF_ROOM},
                                           is_shell ? std::nullopt : std::optional(sample.piece));
  const double distance = wall ? wall->distance * SHARE_OF_ROOM : wanted;
  const glm::dvec3 place = clear_of_surfaces(*sample.pose, start + direction * distance, distance / 3);
  const bool is_in_piece = !is_shell && glm::clamp(place, bounds.low, bounds.high) == place;
  return distance < 4 * NEAR_PLANE || is_in_piece ? std::nullopt : std::optional(place);
}

const std::vector<Viewpoints::Viewpoint>& Viewpoints::inside() {
  if (inside_) return *inside_;
  constexpr std::uint32_t ATTEMPTS = 128;
  inside_.emplace();
  // Samples are drawn by their weight.
  double passed = 0;
  std::uint32_t attempt = 0;
  for (const Sample& sample : samples_) {
    for (passed += sample.weight; attempt + 0.5 < passed * ATTEMPTS; ++attempt) {
      if (const auto place = place_near(sample, attempt)) inside_->push_back(from(*place));
    }
  }
  return *inside_;
}

bool Viewpoints::is_good(const Viewpoint& viewpoint) {
  constexpr double FAIR_SHARE = 0.25;
  const Samples moving = of_group(Group::moving);
  const double seen = weight(viewpoint.seen);
  if (seen >= FAIR_SHARE && weight(viewpoint.seen & moving) >= FAIR_SHARE * weight(moving)) return true;
  return std::ranges::all_of(inside(), [&](const Viewpoint& other) {
    return seen >= 0.75 * weight(other.seen) &&
           ((viewpoint.seen & moving).any() || (other.seen & moving).none());
  });
}

std::vector<Viewpoints::Viewpoint> Viewpoints::add_to(const std::vector<Viewpoint>& kept) {
  constexpr std::size_t MOST = 6;
  constexpr double LEAST_GAIN = 0.05;
  // No light is worth adding for the far side of a model that is lit from outside.
  Samples unseen = kept.empty() ? Samples().set() : ~of_group(Group::shell);
  for (const Viewpoint& viewpoint : kept) unseen &= ~viewpoint.seen;
  std::vector<Viewpoint> added;
  const auto least_gain = [&] { return kept.size() + added.size() < 3 ? 1e-9 : LEAST_GAIN; };
  while (kept.size() + added.size() < MOST && weight(unseen) >= least_gain() && !inside().empty()) {
    const auto gain = [&](const Viewpoint& viewpoint) { return weight(viewpoint.seen & unseen); };
    const Viewpoint best = *std::ranges::max_element(inside(), {}, gain);
    if (gain(best) < least_gain()) break;
    unseen &= ~best.seen;
    added.push_back(best);
  }
  return added;
}

double Viewpoints::reach(const Viewpoint& viewpoint) const {
  double contents = 0;
  double shells = 0;
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    if (!viewpoint.seen[index]) continue;
    const Sample& sample = samples_[index];
    const ModelSweep::Surface& surface = sweep_.surfaces[sample.on().node];
    double& farthest = sample.group == Group::shell ? shells : contents;
    farthest = std::max(farthest, farthest_apart({viewpoint.position, viewpoint.position},
                                                 surface.moves ? surface.bounds : sample.on().bounds));
  }
  // The walls about the contents are worth reaching, and a sky is not.
  return contents == 0 ? shells : std::clamp(shells, contents, 2 * contents);
}

glm::dvec3 Viewpoints::focus(const Viewpoint& viewpoint) const {
  const Samples contents = viewpoint.seen & ~of_group(Group::shell);
  const Samples counted = contents.any() ? contents : viewpoint.seen;
  glm::dvec3 sum(0);
  for (std::size_t index = 0; index < samples_.size(); ++index) {
    if (counted[index]) sum += samples_[index].point * samples_[index].weight;
  }
  return sum / weight(counted);
}

std::optional<Viewpoints::Viewpoint> Viewpoints::best_camera(const std::vector<glm::dvec3>& lights) {
  constexpr double LEAST_COSINE = 0.8;
  std::optional<Viewpoint> best;
  double best_weight = 0;
  for (const Viewpoint& viewpoint : inside()) {
    if (viewpoint.seen.none()) continue;
    const glm::dvec3 sight = focus(viewpoint) - viewpoint.position;
    Samples framed = viewpoint.seen;
    for (std::size_t index = 0; index < samples_.size(); ++index) {
      const glm::dvec3 offset = samples_[index].point - viewpoint.position;
      framed[index] =
          framed[index] && glm::dot(offset, sight) > LEAST_COSINE * glm::length(offset) * glm::length(sight);
    }
    // From beside a light, its shadows hide behind what casts them.
    const bool is_by_a_light = std::ranges::any_of(lights, [&](const glm::dvec3& light) {
      return glm::distance(light, viewpoint.position) < glm::length(sight) / 3;
    });
    const double size_in_view = std::min(1.0, sweep_.contents.diagonal() / (2 * glm::length(sight)));
    const double worth = weight(framed) * size_in_view * size_in_view * (is_by_a_light ? 0.25 : 1) *
                         std::pow(open_share(*samples_[0].pose, viewpoint.position, sight), 2);
    if (worth <= best_weight) continue;
    best = viewpoint;
    best_weight = worth;
  }
  return best;
}

std::optional<std::uint32_t> Viewpoints::blocker(const glm::dvec3& direction) const {
  const double outside = 2 * sweep_.all_surfaces.diagonal();
  const Samples contents = ~of_group(Group::shell);
  std::map<std::uint32_t, double> blocked;
  for (const Sample& sample : samples_) {
    if (sample.group == Group::shell) continue;
    const auto hit =
        sample.pose->first_hit({sample.point - direction * outside, direction, outside}, sample.piece);
    if (!hit) continue;
    const std::uint32_t node = sample.pose->pieces()[hit->piece].node;
    blocked[node] += sample.weight;
    if (blocked[node] > 0.99 * weight(contents)) return node;
  }
  return std::nullopt;
}

}  // namespace shadowbench
