#include "reference/reference.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "image/depth_comparison.hpp"

namespace shadowbench {
namespace {

/// A rasteriser rounds vertices to a fraction of a texel, `snap`, so an edge that near a centre can fall on
/// either side of it. Each texel takes the ray, within that distance, that is most like the drawn one.
void allow_for_snapping(DepthImage& expected, const DepthImage& drawn, const RayCaster& rays,
                        const LightMap& map, float snap) {
  for (const glm::vec2 corner : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
    const DepthImage shifted = rays.map_like(map, corner * snap);
    for (std::size_t texel = 0; texel < expected.pixels.size(); ++texel) {
      const float depth = drawn.pixels[texel];
      if (std::abs(shifted.pixels[texel] - depth) < std::abs(expected.pixels[texel] - depth))
        expected.pixels[texel] = shifted.pixels[texel];
    }
  }
}

}  // namespace

void hold_to_reference(std::span<const LightMap> maps, const WorldState& state, const DeviceInfo& device,
                       ReferenceVerdict& verdict) {
  const RayCaster rays_from_origin(state);
  // Cascades follow the camera, and stay sharp however far it is from the origin.
  std::optional<RayCaster> rays_from_camera;
  const DepthTolerance tolerance{
      .specks = std::ranges::count(state.materials, AlphaMode::mask, &MaterialSlot::alpha_mode) > 0,
      .sub_pixel_bits = device.sub_pixel_bits};
  for (const LightMap& map : maps) {
    if (map.light.sun && !rays_from_camera) rays_from_camera.emplace(state, state.camera.value().position);
    const RayCaster& rays = map.light.sun ? rays_from_camera.value() : rays_from_origin;
    DepthImage expected = rays.map_like(map);
    verdict.covered += std::ranges::count_if(expected.pixels, [](float depth) { return depth < 1; });
    const DepthImage drawn = user_depths(map);
    if (compare_depths(expected, drawn, tolerance, map.kind()).matches()) continue;
    allow_for_snapping(expected, drawn, rays, map, tolerance.snap());
    const DepthComparison comparison = compare_depths(expected, drawn, tolerance, map.kind());
    if (comparison.matches()) continue;
    verdict.mismatches.push_back(
        fmt::format("frame {}, light {}: {}", state.frame, map.light.name, mismatch_text(comparison)));
  }
}

ReferenceVerdict compare_with_reference(Graphics& graphics, std::shared_ptr<const Scenario> scenario,
                                        std::span<const std::uint32_t> frames) {
  Playback playback(graphics, std::move(scenario));
  ShadowMaps uncached(playback, RecorderKind::direct);
  ReferenceVerdict verdict;
  for (const std::uint32_t frame : frames) {
    while (playback.frames_played() <= frame) playback.advance();
    uncached.draw();
    hold_to_reference(read_light_maps(uncached), playback.state(), graphics.info(), verdict);
  }
  return verdict;
}

}  // namespace shadowbench
