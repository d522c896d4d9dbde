#include "render/pipelines.hpp"

#include <cstdint>
#include <span>

#include <shaders/compare_atlases.comp.h>
#include <shaders/live_texture.frag.h>
#include <shaders/orthographic_cutout.vert.h>
#include <shaders/orthographic_opaque.vert.h>
#include <shaders/restore.frag.h>
#include <shaders/restore.vert.h>
#include <shaders/shadow_cutout.frag.h>
#include <shaders/shadow_cutout.vert.h>
#include <shaders/shadow_opaque.vert.h>
#include <shaders/whole_target.vert.h>

#include "render/resources/mesh_pool.hpp"
#include "shaders/layouts.h"

namespace shadowbench {
namespace {

CasterPipelines caster_pipelines(const Device& device, const ShaderLayout& layout,
                                 std::span<const std::uint32_t> opaque_shader,
                                 std::span<const std::uint32_t> cutout_shader, bool clamp_depth) {
  GraphicsPipelineSpec spec = {.vertex_shader = opaque_shader,
                               .attributes = std::span(VERTEX_ATTRIBUTES).first(1),
                               .vertex_stride = sizeof(Vertex),
                               .depth = true,
                               .clamp_depth = clamp_depth};
  CasterPipelines made;
  made.opaque = make_graphics_pipeline(device, layout, spec);
  spec.vertex_shader = cutout_shader;
  spec.fragment_shader = SHADOW_CUTOUT_FRAG;
  spec.attributes = VERTEX_ATTRIBUTES;
  made.cutout = make_graphics_pipeline(device, layout, spec);
  return made;
}

}  // namespace

Pipelines::Pipelines(const Device& device)
    : shadow_layout(device, VK_PIPELINE_BIND_POINT_GRAPHICS, FIRST_CUTOUT_BINDING + 1, 1,
                    sizeof(shader::DrawConstants)),
      casters{
          caster_pipelines(device, shadow_layout, SHADOW_OPAQUE_VERT, SHADOW_CUTOUT_VERT, false),
          caster_pipelines(device, shadow_layout, ORTHOGRAPHIC_OPAQUE_VERT, ORTHOGRAPHIC_CUTOUT_VERT, true)},
      restore(make_graphics_pipeline(device, shadow_layout,
                                     {.vertex_shader = RESTORE_VERT,
                                      .fragment_shader = RESTORE_FRAG,
                                      .depth = true,
                                      .depth_test = VK_COMPARE_OP_ALWAYS})),
      live_texture_layout(device, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, 1, sizeof(std::uint32_t)),
      live_texture(make_graphics_pipeline(device, live_texture_layout,
                                          {.vertex_shader = WHOLE_TARGET_VERT,
                                           .fragment_shader = LIVE_TEXTURE_FRAG,
                                           .color_format = COLOR_TEXTURE_FORMAT})),
      compare_layout(device, VK_PIPELINE_BIND_POINT_COMPUTE, 1, 2, 2 * sizeof(std::uint32_t)),
      compare(make_compute_pipeline(device, compare_layout, COMPARE_ATLASES_COMP)),
      nearest(make_sampler(device, VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                           VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE)) {
  // In the order of Wrap.
  constexpr std::array MODES = {VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
  for (std::size_t u = 0; u < MODES.size(); ++u) {
    for (std::size_t v = 0; v < MODES.size(); ++v) {
      samplers[0][u][v] = make_sampler(device, VK_FILTER_LINEAR, MODES[u], MODES[v]);
      samplers[1][u][v] = make_sampler(device, VK_FILTER_NEAREST, MODES[u], MODES[v]);
    }
  }
}

}  // namespace shadowbench
