#include "soak/stage.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <shadow_cache/faces.hpp>

namespace shadowbench::soak {
namespace {

constexpr float NEAR_DISTANCE = shadow_cache::FrameInputs().near_plane;

glm::vec3 as_vector(const shadow_cache::Vec3& axis) {
  return {axis[0], axis[1], axis[2]};
}

/// The axis scaled so that a step along it crosses half a face at a depth of one.
glm::vec3 half_face(const shadow_cache::Vec3& axis) {
  return as_vector(axis) / glm::dot(as_vector(axis), as_vector(axis));
}

glm::vec3 on_grid(const glm::vec3& point) {
  return glm::round(point * 2.0F) / 2.0F + 0.0F;
}

}  // namespace

Stage::Stage(Dice thrown, std::uint32_t largest_face, StageStyle style)
    : dice(thrown),
      largest_face_(largest_face),
      casters_(style.casters),
      extreme_odds_(style.ordinary ? 40 : dice.pick({2U, 5U, 12U, 40U})),
      unit_(!style.ordinary && dice.one_in(4) ? dice.magnitude(0.03, 1000) : 1) {
  if (style.ordinary || !dice.one_in(4)) return;
  const float distance = unit_ * dice.magnitude(100, 1e6);
  origin_ = dice.direction() * distance;
}

std::optional<Key> Stage::choose(Section section) {
  constexpr std::size_t LONG_TABLE = 16;
  const std::vector<Key> keys = scene.keys(section);
  if (keys.empty()) return std::nullopt;
  Key& last = last_chosen_.at(static_cast<std::size_t>(section));
  if (std::ranges::count(keys, last) == 0 || !dice.one_in(3))
    last =
        keys.size() > LONG_TABLE && dice.one_in(3) ? keys[keys.size() - 1 - dice.below(2)] : dice.pick(keys);
  return last;
}

Key Stage::add(Section section) {
  if (section == Section::meshes) return add(section, new_mesh());
  if (section == Section::materials) return add(section, new_material());
  if (section == Section::lights) return add(section, new_light());
  if (section != Section::textures) return add(section, new_caster(section));
  const Key texture = add(section, {});
  paint(texture, true);
  return texture;
}

Key Stage::add(Section section, Entry entry) {
  const Key key{section, serials_.at(static_cast<std::size_t>(section))++};
  scene.put(key, std::move(entry));
  return key;
}

void Stage::place(Key object, const Transform& transform) {
  scene.set(object, "position", transform.position);
  scene.set(object, "rotation", transform.rotation);
  scene.set(object, "scale", transform.scale);
}

void Stage::aim_from_afar(Key spot) {
  // Level, so that an upright edge of each box runs along a side.
  const glm::dvec2 heading = unit_circle(dice.between(0, 360));
  const glm::dvec3 forward = glm::vec3(heading.x, 0, heading.y);
  const glm::dvec3 right(-forward.z, 0, forward.x);
  const double distance = dice.magnitude(1e3, 1e5);
  scene.set(spot, "position", glm::vec3(-forward * distance));
  scene.set(spot, "direction", glm::vec3(forward));
  scene.set(spot, "range", static_cast<float>(distance * 1.1));

  const double slope = std::tan(glm::radians(double{scene.field_or(spot, "outer_angle", 45.0F)}));
  const double half_width = slope * distance;
  const double texel = 2 * half_width / scene.field_or(ATLAS, "spot_size", 1U);
  for (const Key object : scene.keys(Section::objects)) {
    const double size = texel * dice.between(3, 12);
    const glm::dvec3 offset = dice.in_cube(half_width);
    const double aside = slope * (distance + offset.z) + size / 2 * (std::abs(right.x) + std::abs(right.z)) -
                         texel * dice.between(-0.3, 0.8);
    const glm::dvec3 centre =
        right * std::copysign(aside, offset.x) + forward * offset.z + glm::dvec3(0, offset.y, 0);
    place(object, {.position = centre, .scale = glm::vec3(static_cast<float>(size))});
  }
}

bool Stage::is_spot(Key light) const {
  return scene.field_or(light, "type", std::string()) == "spot";
}

std::uint32_t Stage::face_size() {
  if (packed_) return largest_face_ >> dice.pick({0U, 0U, 1U, 1U, 2U, 3U});
  if (dice.one_in(8)) return dice.from_to(1, largest_face_);
  return dice.from_to(std::max(largest_face_ / 4, 1U),
                      dice.one_in(3) ? largest_face_ : (largest_face_ + 1) / 2);
}

std::uint32_t Stage::layer_bits() {
  return dice.pick({0U, 1U, 1U, 2U, 3U, 3U, 6U, 1U << 31U, ~1U, ~0U});
}

Motion Stage::motion() {
  return {.orbit = dice.one_in(2) ? 0 : unit_ * dice.between(0, 4),
          .swing = dice.in_cube(unit_ * 4),
          .spin = dice.one_in(2) ? glm::vec3(0) : dice.in_cube(20),
          .period = dice.magnitude(3, 300),
          .phase = dice.between(0, 360)};
}

glm::vec3 Stage::nudge() {
  const float distance = unit_ * (extreme() ? dice.magnitude(1e-6, 0.05) : dice.magnitude(0.05, 2));
  return dice.direction() * distance;
}

glm::vec3 Stage::far_away() {
  return origin_ + (glm::vec3(0, 0, 2000) + on_grid(dice.in_cube(200))) * unit_;
}

Stage::Sight Stage::sight(const std::function<float()>& across) {
  const Key light = choose(Section::lights).value_or(Key{Section::lights});
  const bool sun = is_sun(light);
  const glm::vec3 aim = sun ? camera_forward() : scene.field_or(light, "direction", glm::vec3(0, -1, 0));
  const shadow_cache::FaceAxes axes =
      sun || is_spot(light)
          ? shadow_cache::spot_axes({aim.x, aim.y, aim.z}, scene.field_or(light, "outer_angle", 45.0F))
          : shadow_cache::point_face_axes(dice.below(shadow_cache::POINT_FACES));
  const glm::vec2 on_face{across(), across()};
  return {
      .eye = scene.field_or(sun ? CAMERA : light, "position", origin_),
      .step = as_vector(axes.forward) + half_face(axes.right) * on_face.x + half_face(axes.down) * on_face.y,
      .range = scene.field_or(light, sun ? "distance" : "range", unit_ * 10),
      .half_width = glm::length(half_face(axes.right))};
}

glm::vec3 Stage::caster_position() {
  if (dice.one_in(8)) return origin_ + dice.in_cube(unit_ * 10);
  // On a face's edge in both directions is its corner.
  const auto [eye, step, range, half_width] =
      sight([this] { return extreme() ? dice.pick({-1.0F, 0.0F, 1.0F}) : dice.between(-1.1, 1.1); });
  const float depth =
      extreme()
          ? dice.pick({0.0F, NEAR_DISTANCE, unit_ / 2, range, range / glm::length(step), range + unit_ / 2})
          : std::min(range, unit_ * 12) * dice.between(0.15, 0.9) / glm::length(step);
  return eye + step * depth;
}

Transform Stage::marginal_placement() {
  const std::uint32_t kind = dice.below(4);
  const auto [eye, step, range, half_width] = sight([this, kind] {
    const float sign = dice.sign();
    return sign * (kind == 0 ? dice.between(0.85, 0.97) : dice.between(0, 0.9));
  });
  Transform place{.rotation = dice.one_in(2) ? glm::vec3(0) : dice.in_cube(180)};
  if (kind < 2) {
    // In a far corner of the face, or a speck just before the light.
    const float depth = kind == 0 ? range * dice.between(0.85, 0.97) : NEAR_DISTANCE * dice.between(1.2, 3);
    place.position = eye + step * depth;
    place.scale = glm::vec3(depth * half_width * dice.between(0.08, 0.16));
    return place;
  }
  // A beam of which only one end is in view.
  const int axis = dice.axis();
  const float depth = std::min(range, unit_ * 12) * dice.between(0.3, 0.9);
  place.scale = glm::vec3(depth * half_width * dice.between(0.1, 0.4));
  place.scale[axis] = depth * dice.magnitude(2, 60);
  if (dice.one_in(4)) place.scale[dice.axis()] *= -1;
  const glm::vec3 along = rotation_matrix(place.rotation)[axis];
  place.position = eye + step * depth + along * (place.scale[axis] * 0.495F * dice.sign());
  return place;
}

Transform Stage::tiny_placement() {
  const Sight axis = sight([] { return 0.0F; });
  const auto texels = static_cast<float>(scene.field_or(ATLAS, "spot_size", 1U));
  const float texel = 2 * axis.half_width * glm::length(axis.eye) / texels;
  // About the origin, where a position has the most digits to spare.
  return {.position = dice.in_cube(texel * texels / 3), .scale = glm::vec3(texel * dice.between(3, 12))};
}

glm::vec3 Stage::caster_scale() {
  glm::vec3 scale{dice.between(0.5, 3), dice.between(0.5, 3), dice.between(0.5, 3)};
  if (dice.one_in(5)) scale[dice.axis()] *= -1;
  if (extreme()) {
    const float factor = dice.one_in(4) ? 0 : dice.magnitude(1e-4, dice.one_in(4) ? 1e6 : 100);
    const int axis = dice.axis();
    // Along one axis, two or all: sheets, needles, walls, specks and boxes around everything.
    for (int count = dice.axis(); count >= 0; --count) scale[(axis + count) % 3] *= factor;
  }
  return scale * unit_;
}

Transform Stage::placement() {
  if (casters_ == Casters::tiny) return tiny_placement();
  if (casters_ == Casters::on_grid) return {.position = on_grid(caster_position())};
  if (casters_ == Casters::marginal ? !dice.one_in(4) : extreme() && dice.one_in(2))
    return marginal_placement();
  const auto eighth_turns = [this] { return 45 * static_cast<float>(dice.below(8)); };
  return {.position = caster_position(),
          .rotation = dice.one_in(3)   ? glm::vec3(0)
                      : dice.one_in(4) ? glm::vec3{eighth_turns(), eighth_turns(), eighth_turns()}
                                       : dice.in_cube(180),
          .scale = caster_scale()};
}

Placements Stage::placements(std::uint32_t count) {
  Placements all(count);
  std::ranges::generate(all, [this] { return placement(); });
  return all;
}

Value Stage::mesh() {
  if (casters_ == Casters::tiny || (casters_ == Casters::marginal && dice.one_in(2))) return "box";
  if (const std::optional<Key> own = choose(Section::meshes); own && dice.one_in(2)) return *own;
  // The round shapes have a thousand triangles, and would slow a software device.
  if (dice.one_in(30)) return dice.pick({"sphere", "cylinder", "cone", "torus"});
  return dice.pick({"box", "box", "quad", "plane"});
}

Numbers Stage::numbers(std::size_t count, double least, double most) {
  Numbers all(count);
  std::ranges::generate(all, [&] { return dice.between(least, most); });
  return all;
}

Numbers Stage::positions(std::size_t vertices) {
  if (casters_ == Casters::on_grid) {
    // Lopsided within a box's bounds, which then tell nothing of a swap, a half turn or a mirror.
    Numbers inside = numbers(3 * vertices, -0.5, 0.5);
    std::fill_n(inside.begin(), 3, -0.5F);
    std::fill_n(inside.rbegin(), 3, 0.5F);
    return inside;
  }
  Numbers all = numbers(3 * vertices, -0.8, 0.8);
  if (!extreme()) return all;
  // Flat, or far from its own origin.
  const bool flat = dice.one_in(2);
  const float offset = flat ? 0 : dice.magnitude(0.5, 20);
  for (std::size_t index = dice.below(3); index < all.size(); index += 3)
    all[index] = flat ? 0 : all[index] + offset;
  return all;
}

Numbers Stage::indices(std::size_t vertices) {
  Numbers all;
  for (std::uint32_t triangles = dice.from_to(1, 5); triangles > 0; --triangles) {
    const std::vector<std::uint32_t> order = dice.permutation(vertices);
    for (std::size_t corner = 0; corner < 3; ++corner) all.push_back(static_cast<float>(order[corner]));
  }
  return all;
}

void Stage::paint(Key texture, bool resized) {
  const auto side = [this] {
    return static_cast<float>(casters_ == Casters::cutouts ? dice.pick({4, 8})
                                                           : dice.pick({1, 2, 3, 4, 4, 8}));
  };
  const Numbers size = resized ? Numbers{side(), side()} : scene.field_or(texture, "size", Numbers());
  scene.set(texture, "size", size);
  std::optional<Value> pattern;
  std::optional<Value> rgba;
  if (size[0] * size[1] > 8) {
    pattern = Pattern{.kind = dice.pick({PatternKind::checker, PatternKind::gradient, PatternKind::leaves,
                                         PatternKind::noise, PatternKind::noise}),
                      .count = dice.from_to(2, 4),
                      .seed = dice.below(1000)};
  } else {
    Numbers bytes(static_cast<std::size_t>(4 * size[0] * size[1]), 255);
    for (std::size_t alpha = 3; alpha < bytes.size(); alpha += 4)
      bytes[alpha] = static_cast<float>(dice.below(256));
    rgba = bytes;
  }
  scene.set(texture, "pattern", pattern);
  scene.set(texture, "rgba", rgba);
}

glm::vec3 Stage::light_position() {
  const glm::vec3 position = dice.one_in(4) ? origin_ : origin_ + dice.in_cube(unit_ * 5);
  return casters_ == Casters::on_grid ? on_grid(position) : position;
}

glm::vec3 Stage::light_direction() {
  if (!extreme() && !dice.one_in(8)) return dice.direction();
  glm::vec3 direction(0);
  const float sign = dice.sign();
  direction[dice.axis()] = sign;
  // Around where a spot's image turns over, at 0.99 of straight up or down.
  if (direction.y != 0 && dice.one_in(2)) direction.x = dice.between(0.05, 0.155);
  return direction;
}

float Stage::light_range() {
  if (!extreme()) return unit_ * dice.between(5, 20);
  if (dice.one_in(3)) return NEAR_DISTANCE * dice.pick({0.01F, 1.0F, 1.01F, 2.0F});
  return unit_ * dice.magnitude(0.5, 1e5);
}

float Stage::outer_angle() {
  if (casters_ == Casters::marginal && dice.one_in(2)) return dice.between(65, 85);
  if (!extreme()) return dice.between(15, 70);
  return dice.one_in(2) ? 85 : dice.magnitude(0.01, 15);
}

Entry Stage::new_mesh() {
  const std::size_t vertices = std::size_t{3} * dice.from_to(1, 3);
  Entry entry{{"positions", positions(vertices)}, {"uvs", numbers(2 * vertices, -0.5, 1.5)}};
  if (dice.one_in(2)) entry["indices"] = indices(vertices);
  return entry;
}

Entry Stage::new_material() {
  Entry entry{{"alpha_mode", casters_ == Casters::cutouts
                                 ? "mask"
                                 : dice.pick({"mask", "mask", "mask", "opaque", "blend"})}};
  if (const std::optional<Key> texture = choose(Section::textures); texture && !dice.one_in(5))
    entry["albedo_tex"] = *texture;
  return entry;
}

Entry Stage::new_caster(Section section) {
  Entry entry{{"mesh", mesh()}};
  if (const std::optional<Key> material = choose(Section::materials);
      material && (casters_ == Casters::cutouts || !dice.one_in(3)))
    entry["material"] = *material;
  if (dice.one_in(8)) entry["layers"] = layer_bits();
  if (section == Section::blocks) {
    entry["instances"] = placements(dice.from_to(1, extreme() ? 24 : 4));
  } else {
    const Transform place = placement();
    entry.insert({{"position", place.position}, {"rotation", place.rotation}, {"scale", place.scale}});
  }
  return entry;
}

Entry Stage::new_light() {
  const bool spot = dice.one_in(2) || (casters_ == Casters::marginal && dice.one_in(2));
  Entry entry{{"type", spot ? "spot" : "point"}, {"position", light_position()}, {"range", light_range()}};
  if (spot) entry.insert({{"direction", light_direction()}, {"outer_angle", outer_angle()}});
  if (dice.one_in(8)) entry["caster_mask"] = layer_bits();
  return entry;
}

}  // namespace shadowbench::soak
