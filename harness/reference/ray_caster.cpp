#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#if SHADOWBENCH_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "reference/reference.hpp"
#include "scene/cutouts.hpp"

namespace shadowbench {
namespace {

constexpr float NEAREST_HIT = 0.05F;

/// The ray through (s, t) of a face, each from -1 at its top left to 1. It advances by 1 along the face's
/// axis.
glm::vec3 texel_ray(const LightState& light, std::uint32_t face, float s, float t) {
  if (light.kind == LightKind::point) {
    // The Vulkan specification's table of cube-map faces, solved for the direction.
    return std::array<glm::vec3, 6>{
        {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}}
        .at(face);
  }
  const glm::vec3 forward = light.direction;
  const glm::vec3 reference = std::abs(forward.y) > 0.99F ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0);
  const glm::vec3 right = glm::normalize(glm::cross(forward, reference));
  return forward + (s * right - t * glm::cross(right, forward)) * std::tan(glm::radians(light.outer_angle));
}

void intersect(RTCScene scene, RTCRayHit& cast) {
#if SHADOWBENCH_EMBREE == 3
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &cast);
#else
  rtcIntersect1(scene, &cast);
#endif
}

bool is_culled(const WorldState& state, const RTCHit& hit, const RTCRay& ray) {
  const Cull cull = state.materials[state.casters.materials[hit.geomID]].cull;
  if (cull == Cull::none) return false;
  const float slope = hit.Ng_x * ray.dir_x + hit.Ng_y * ray.dir_y + hit.Ng_z * ray.dir_z;
  const bool reversed = (glm::determinant(state.casters.models[hit.geomID]) < 0) != (ray.time > 0);
  return cull == ((slope < 0) != reversed ? Cull::front : Cull::back);
}

/// A geometry's user data is the world. A ray's id is its light's caster mask, and its time is 1 if it runs
/// toward the light.
void drop_what_does_not_cast(const RTCFilterFunctionNArguments* arguments) {
  const WorldState& state = *static_cast<const WorldState*>(arguments->geometryUserPtr);
  for (unsigned i = 0; i < arguments->N; ++i) {
    if (arguments->valid[i] == 0) continue;
    const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, i);
    const bool casts =
        (state.casters.layers[hit.geomID] & RTCRayN_id(arguments->ray, arguments->N, i)) != 0 &&
        !is_culled(state, hit, rtcGetRayFromRayN(arguments->ray, arguments->N, i)) &&
        passes_alpha_test(state, hit.geomID, hit.primID, {1 - hit.u - hit.v, hit.u, hit.v});
    if (!casts) arguments->valid[i] = 0;
  }
}

template <class Item>
Item* new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, std::size_t triples) {
  return static_cast<Item*>(rtcSetNewGeometryBuffer(geometry, type, 0, format, 12, triples));
}

}  // namespace

RayCaster::RayCaster(const WorldState& state, const glm::dvec3& middle) : middle_(middle), state_(state) {
  // The scene keeps its device alive.
  const std::shared_ptr<RTCDeviceTy> device(rtcNewDevice("threads=1"), rtcReleaseDevice);
  scene_.reset(rtcNewScene(device.get()), rtcReleaseScene);
  RTCScene scene = scene_.get();
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  for (std::uint32_t slot = 0; slot < state.casters.models.size(); ++slot) {
    const MeshSlot& mesh = state.meshes[state.casters.meshes[slot]];
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    std::ranges::transform(
        *mesh.positions,
        new_buffer<glm::vec3>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions->size()),
        [&](glm::vec3 position) {
          position += state.materials[state.casters.materials[slot]].displace;
          return glm::vec3(glm::dvec3(glm::dmat4(state.casters.models[slot]) * glm::dvec4(position, 1)) -
                           middle);
        });
    std::ranges::copy(*mesh.indices, new_buffer<std::uint32_t>(geometry, RTC_BUFFER_TYPE_INDEX,
                                                               RTC_FORMAT_UINT3, mesh.indices->size() / 3));
    rtcSetGeometryUserData(geometry, const_cast<WorldState*>(&state));
    rtcSetGeometryIntersectFilterFunction(geometry, drop_what_does_not_cast);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, slot);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene);
  if (rtcGetDeviceError(device.get()) != RTC_ERROR_NONE) throw std::runtime_error("Embree failed");
}

std::optional<float> RayCaster::first_hit(const glm::dvec3& from, glm::vec3 along, float least, float most,
                                          std::uint32_t mask, bool toward_light) const {
  const glm::vec3 start(from - middle_);
  RTCRayHit cast{.ray = {start.x, start.y, start.z, least, along.x, along.y, along.z,
                         toward_light ? 1.0F : 0.0F, most, ~0U, mask},
                 .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  intersect(scene_.get(), cast);
  return cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? std::nullopt : std::optional(cast.ray.tfar);
}

DepthImage RayCaster::perspective_map(const LightState& light, std::uint32_t size, glm::vec2 shift) const {
  const auto centre = [size](std::uint32_t texel, float off) {
    return (static_cast<float>(2 * (texel % size) + 1) + 2 * off) / static_cast<float>(size) - 1;
  };
  DepthImage depths(light.kind == LightKind::point ? 6 * size : size, size, 1);
  for (std::uint32_t y = 0; y < depths.height; ++y) {
    for (std::uint32_t x = 0; x < depths.width; ++x) {
      const glm::vec3 along = texel_ray(light, x / size, centre(x, shift.x), centre(y, shift.y));
      const std::optional<float> hit =
          first_hit(light.position, along, NEAREST_HIT, light.range, light.caster_mask);
      if (!hit) continue;
      const float biased = 1 / std::lerp(1 / *hit, 1 / light.range, light.depth_bias);
      depths.at(x, y) = std::min(biased * glm::length(along) / light.range, 1.0F);
    }
  }
  return depths;
}

DepthImage RayCaster::cascades(const LightMap& drawn, glm::vec2 shift) const {
  const auto vector = [](const auto& values) { return glm::dvec3(values[0], values[1], values[2]); };
  const std::uint32_t size = drawn.raw.height;
  const std::uint32_t mask = drawn.light.caster_mask;
  DepthImage depths(drawn.raw.width, size, 1);
  for (std::uint32_t y = 0; y < depths.height; ++y) {
    for (std::uint32_t x = 0; x < depths.width; ++x) {
      const shadow_cache::Cascade& cascade = drawn.faces[x / size].cascade;
      const glm::dvec3 across = vector(cascade.axes.right) * (x % size + 0.5 + shift.x) +
                                vector(cascade.axes.down) * (y + 0.5 + shift.y);
      const glm::dvec3 from = vector(cascade.origin) + across * (double{cascade.width} / size);
      const glm::vec3 along = vector(cascade.axes.forward);
      const float hit = first_hit(from, -along, 0, std::numeric_limits<float>::infinity(), mask, true)
                            ? 0
                            : first_hit(from, along, 0, cascade.depth, mask).value_or(cascade.depth);
      depths.at(x, y) = std::lerp(hit / cascade.depth, 1.0F, drawn.light.depth_bias);
    }
  }
  return depths;
}

DepthImage RayCaster::map(const LightState& light, glm::vec2 shift) const {
  return perspective_map(
      light, light.kind == LightKind::point ? state_.atlas.point_size : state_.atlas.spot_size, shift);
}

DepthImage RayCaster::map_like(const LightMap& drawn, glm::vec2 shift) const {
  if (drawn.light.sun) return cascades(drawn, shift);
  const std::uint32_t size = drawn.raw.height;
  DepthImage depths = perspective_map(drawn.light, size, shift);
  for (std::uint32_t face = 0; face < drawn.faces.size(); ++face) {
    for (std::uint32_t y = 0; y < size && !drawn.faces[face].wanted(); ++y)
      std::fill_n(&depths.at(face * size, y), size, 1);
  }
  return depths;
}

}  // namespace shadowbench
