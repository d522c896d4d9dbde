#include "scene/frame_views.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <shadow_cache/camera_culling.hpp>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

shadow_cache::Vec3 plain_vector(const glm::vec3& vector) {
  return {vector.x, vector.y, vector.z};
}

}  // namespace

std::array<shadow_cache::AtlasShape, ATLASES> atlas_shapes(const WorldState& state) {
  if (state.packing)
    return {shadow_cache::atlas_shape({}, 0), shadow_cache::atlas_shape({}, 1),
            shadow_cache::AtlasShape{"packed", 1, 1, state.packing->size}};
  const SunAtlas& suns = state.sun_atlas;
  return {atlas_shape(state.atlas, 0), atlas_shape(state.atlas, 1),
          shadow_cache::AtlasShape{"sun", suns.rows, suns.cascades, suns.size}};
}

std::uint32_t face_count(const LightState& light) {
  return light.sun ? light.sun->cascades : shadow_cache::face_count(light.kind);
}

std::string face_name(const LightState& light, std::uint32_t face) {
  return light.sun ? fmt::format("c{}", face) : std::string(shadow_cache::face_name(light.kind, face));
}

shadow_cache::CameraView camera_view(const Camera& camera) {
  const glm::dvec3 sight = glm::dvec3(camera.target) - glm::dvec3(camera.position);
  const glm::dvec3 forward = glm::normalize(sight);
  // Looking straight up or down, the picture lies as a spot's map does.
  const glm::dvec3 up = sight.x == 0 && sight.z == 0 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0);
  const glm::dvec3 right = glm::normalize(glm::cross(forward, up));
  const double half_height = std::tan(glm::radians(camera.fov / 2.0));
  return {.position = {camera.position.x, camera.position.y, camera.position.z},
          .axes = {plain_vector(right), plain_vector(glm::cross(forward, right)), plain_vector(forward)},
          .half_width = static_cast<float>(half_height * camera.width / camera.height),
          .half_height = static_cast<float>(half_height),
          .near_plane = std::min(NEAR_PLANE, static_cast<float>(glm::length(sight) / 100)),
          .far_plane = std::numeric_limits<float>::infinity(),
          .height = camera.height};
}

void FrameViews::update(const WorldState& state, const TilePlacer& placer) {
  state_ = &state;
  if (camera_ != state.camera) {
    camera_ = state.camera;
    camera_view_ = camera_ ? camera_view(*camera_) : shadow_cache::CameraView();
  }
  rows_as_views_ = state.rows_need_views || state.packing;
  views_.clear();
  owners_.clear();
  if (!rows_as_views_ && state.sun_atlas.rows == 0) return;

  if (state.packing && std::exchange(packed_frame_, state.frame) != state.frame)
    packed_.update(state, camera_view_, placer);
  suns_.resize(state.sun_atlas.rows);
  for (std::uint32_t position = 0; position < state.lights.size(); ++position) {
    const LightState& light = state.lights[position];
    if (!light.has_map() || (!light.sun && !rows_as_views_)) continue;
    const std::span<const shadow_cache::Tile> tiles = place(position);
    if (tiles.empty()) continue;
    if (light.sun) {
      add_cascades(light, tiles);
    } else {
      add_faces(light, tiles);
    }
    const float priority = state.budget.defers() ? light_priority(light, camera_view_) : 0;
    for (shadow_cache::View& view : std::span(views_).subspan(owners_.size())) {
      view.priority = priority;
      owners_.push_back({position, shadow_cache::face_of_view_id(view.id)});
    }
  }
}

std::span<const shadow_cache::Tile> FrameViews::place(std::uint32_t light) {
  if (state_->packing) return packed_.of(light);
  const LightState& placed = state_->lights[light];
  const std::uint32_t count = face_count(placed);
  if (placed.sun) {
    const std::uint32_t first = static_cast<std::uint32_t>(placed.sun->row) * state_->sun_atlas.cascades;
    for (std::uint32_t face = 0; face < count; ++face)
      tiles_[face] = {VIEW_ATLAS, first + face, 0, 0, placed.sun->size};
  } else {
    const ViewGroup row = views_of(*state_, placed);
    if (!row.has_tiles()) return {};
    for (std::uint32_t face = 0; face < count; ++face) tiles_[face] = row.tile(face);
  }
  return {tiles_.data(), count};
}

void FrameViews::add_cascades(const LightState& light, std::span<const shadow_cache::Tile> tiles) {
  const Sun& sun = light.sun.value();
  FollowedSun& followed = suns_[static_cast<std::size_t>(sun.row)];
  if (followed.id != light.id) followed = {light.id, {}};
  try {
    followed.fitter.fit(camera_view_,
                        {.id = light.id,
                         .direction = plain_vector(light.direction),
                         .distance = sun.distance,
                         .direction_step = sun.direction_step,
                         .caster_mask = light.caster_mask,
                         .generation = light.generation,
                         .layout = layout_},
                        tiles, views_);
  } catch (const std::invalid_argument& error) {
    throw InputError(
        fmt::format("frame {}, light {}: {}", state_->frame, in_quotes(light.name), error.what()));
  }
}

void FrameViews::add_faces(const LightState& light, std::span<const shadow_cache::Tile> tiles) {
  const ViewGroup group = views_of(*state_, light);
  add_light_views(group, tiles, light.generation, views_);
  if (!camera_ || !camera_->cull_lights) return;
  const bool in_sight = sees_sphere(camera_view_, group.geometry.origin, light.range);
  for (shadow_cache::View& view : std::span(views_).last(tiles.size()))
    view.wanted = in_sight && sees_view(camera_view_, view) ? 1 : 0;
}

void FrameViews::add_to(shadow_cache::FrameInputs& inputs) const {
  if (rows_as_views_) inputs.lights.rows = {&shadow_cache::NO_ROW, 0};
  inputs.views = {static_cast<std::uint32_t>(views_.size()), views_};
  inputs.camera = camera_view_;
}

shadow_cache::FrameInputs FrameViews::pass_inputs() const {
  shadow_cache::FrameInputs inputs = shadowbench::pass_inputs(*state_);
  add_to(inputs);
  return inputs;
}

shadow_cache::FrameInputs FrameViews::policy_inputs() const {
  shadow_cache::FrameInputs inputs = shadowbench::policy_inputs(*state_);
  add_to(inputs);
  return inputs;
}

std::vector<PlacedFace> FrameViews::faces() const {
  std::vector<PlacedFace> placed;
  std::size_t next = 0;
  for (std::uint32_t light = 0; light < state_->lights.size(); ++light) {
    const ViewGroup row = views_of(*state_, state_->lights[light]);
    for (std::uint32_t face = 0; shows_rows() && row.has_tiles() && face < row.count; ++face)
      placed.push_back({{light, face}, row.tile(face)});
    for (; next < views_.size() && owners_[next].light == light; ++next) {
      const bool further_sheet = next > 0 && views_[next - 1].tile == views_[next].tile;
      if (!further_sheet) placed.push_back({owners_[next], views_[next].tile, views_[next].wanted != 0});
    }
  }
  return placed;
}

std::vector<shadow_cache::View> FrameViews::drawn_views(FaceId face, const shadow_cache::Plan& plan) const {
  const shadow_cache::FrameInputs frame = pass_inputs();
  // Only the geometry is taken from the plan, so that a wrong one cannot point outside the atlas.
  const auto drawn = [&](std::uint32_t light, std::uint32_t number) {
    const shadow_cache::View now = view_of(frame, light, number);
    shadow_cache::View view = drawn_view(frame, plan, light, number);
    if (view.same_geometry(now)) return now;
    view.tile = now.tile;
    view.wanted = now.wanted;
    view.projection = now.projection;
    return view;
  };
  if (frame.owns_row(face.light)) return {drawn(face.light, face.face)};
  const auto [first, last] = std::ranges::equal_range(owners_, face);
  std::vector<shadow_cache::View> found;
  for (auto owner = first; owner != last; ++owner)
    found.push_back(drawn(frame.lights.count + static_cast<std::uint32_t>(owner - owners_.begin()), 0));
  return found;
}

float FrameViews::cascade_end(FaceId face) const {
  const auto row = static_cast<std::size_t>(state_->lights[face.light].own_row());
  return suns_[row].fitter.cascades()[face.face].camera_depth;
}

}  // namespace shadowbench
