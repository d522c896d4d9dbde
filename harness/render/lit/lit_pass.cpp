#include "render/lit/lit_pass.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <shaders/lit.frag.h>
#include <shaders/lit.vert.h>
#include <shaders/lit_rows.frag.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "gpu/requirements.hpp"
#include "io/errors.hpp"
#include "render/resources/material_table.hpp"
#include "render/resources/mesh_pool.hpp"
#include "render/resources/texture_pool.hpp"
#include "render/shadows/face_view.hpp"
#include "render/shadows/shadow_pass.hpp"

namespace shadowbench {
namespace {

constexpr std::uint32_t VIEW_ALBEDO_BINDING = 8;

/// An image with two samples each way for every pixel, or with one for a view that is large already.
ImageShape sample_shape(const Device& device, const Camera& camera, VkFormat format,
                        VkImageUsageFlags usage) {
  constexpr std::uint32_t LARGEST_SUPERSAMPLED = 2048;
  const VkPhysicalDeviceLimits& limits = device.limits();
  const std::uint32_t side = std::max(camera.width, camera.height);
  const std::uint32_t limit =
      std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
  if (side > limit) {
    throw InputError(fmt::format("the camera's size is {} x {}, and {} allows {} a side", camera.width,
                                 camera.height, device.info().name, limit));
  }
  const std::uint32_t samples = side <= LARGEST_SUPERSAMPLED ? 2 : 1;
  return {format, camera.width * samples, camera.height * samples, usage};
}

shader::ViewConstants camera_constants(const WorldState& state) {
  const shadow_cache::CameraView camera = camera_view(state.camera.value());
  const auto suns =
      static_cast<std::uint32_t>(std::ranges::count(state.lights, LightType::directional, &LightState::type));
  return {.right = glm_vector(camera.axes.right) / camera.half_width,
          .near_plane = camera.near_plane,
          .down = glm_vector(camera.axes.down) / camera.half_height,
          .ambient = state.camera->ambient,
          .forward = glm_vector(camera.axes.forward),
          .light_count = static_cast<std::uint32_t>(state.lights.size()) - suns,
          .position = state.camera->position,
          .sun_count = suns};
}

/// With no maps.
shader::ViewLight view_light(const WorldState& state, const LightState& light, std::int32_t cookie_layer,
                             const glm::dvec3& camera) {
  const auto chord = [](float degrees) { return 2 * std::sin(glm::radians(degrees) / 2); };
  const bool spot = light.kind == LightKind::spot;
  shader::ViewLight seen = {
      .power = glm::min(light.color * light.intensity, std::numeric_limits<float>::max()),
      .range = light.range,
      .inner_chord = chord(light.inner_angle),
      .outer_chord = chord(light.outer_angle),
      .flags = (spot ? shader::LIGHT_IS_SPOT : 0) |
               (spot && cookie_layer != NO_COOKIE ? shader::LIGHT_HAS_COOKIE : 0),
      .cookie_layer = static_cast<std::uint32_t>(cookie_layer)};
  write_face_view(views_of(state, light).view(0), camera, seen.face);
  if (light.sun) seen.face.forward = light.direction;
  return seen;
}

/// Gives each light its range of the answer.
std::vector<shader::ViewMap> view_maps(const ShadowMaps& shadows, const glm::dvec3& camera,
                                       std::span<shader::ViewLight> lights) {
  std::vector<shader::ViewMap> maps;
  for (const PlacedFace& face : shadows.views().faces()) {
    shader::ViewLight& light = lights[face.light];
    if (face.face == 0) light.first_map = static_cast<std::uint32_t>(maps.size());
    for (const shadow_cache::View& view : shadows.drawn_views(face)) {
      shader::ViewMap& map =
          maps.emplace_back(shader::ViewMap{.x = view.tile.x, .y = view.tile.y, .layer = view.tile.layer});
      if (view.projection == shadow_cache::Projection::orthographic) {
        const shadow_cache::Rect& window = view.window;
        write_orthographic_view(view, camera, map.sheet);
        map.window = {window.x, window.y, window.x + window.width, window.y + window.height};
        map.camera_depth = shadows.views().cascade_end(face);
      } else if (face.wanted || face.face == 0) {
        // A light that moved is redrawn whole, so its wanted faces share their geometry.
        write_face_view(view, camera, light.drawn);
      }
    }
    light.end_map = static_cast<std::uint32_t>(maps.size());
    light.atlas = face.tile.atlas;
    light.map_size = face.tile.size;
  }
  return maps;
}

OwnedPipeline lit_pipeline(const Device& device, const ShaderLayout& layout,
                           std::span<const std::uint32_t> fragment_shader) {
  return make_graphics_pipeline(device, layout,
                                {.vertex_shader = LIT_VERT,
                                 .fragment_shader = fragment_shader,
                                 .attributes = VERTEX_ATTRIBUTES,
                                 .vertex_stride = sizeof(Vertex),
                                 .color_format = COLOR_TEXTURE_FORMAT,
                                 .depth = true});
}

}  // namespace

ViewPipelines::ViewPipelines(const Device& device)
    : layout(device, VK_PIPELINE_BIND_POINT_GRAPHICS, 4, 5, sizeof(shader::ViewConstants)),
      depth_only(lit_pipeline(device, layout, {})),
      lit(lit_pipeline(device, layout, LIT_FRAG)),
      lit_rows(lit_pipeline(device, layout, LIT_ROWS_FRAG)),
      fill(device) {}

LitPass::Targets::Targets(const Device& device, const Camera& camera)
    : samples(device, sample_shape(device, camera, COLOR_TEXTURE_FORMAT,
                                   VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT)),
      depth(device, sample_shape(device, camera, DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)),
      picture(device, {COLOR_TEXTURE_FORMAT, camera.width, camera.height,
                       VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                           VK_IMAGE_USAGE_TRANSFER_DST_BIT}) {}

LitPass::LitPass(Graphics& graphics, const SceneResources& resources)
    : graphics_(graphics),
      pipelines_(graphics.view_pipelines()),
      resources_(resources),
      commands_(graphics.device()),
      models_(graphics.device(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream),
      lights_(graphics.device(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream),
      maps_(graphics.device(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream),
      readback_(graphics.device(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer) {}

WorkCost LitPass::draw(const WorldState& state, const ShadowMaps& shadows, const FillQueue& cookies,
                       const DeviceImage& features) {
  const Atlases& atlases = shadows.pass().atlases();
  const Camera& camera = state.camera.value();
  if (!targets_ || targets_->picture.shape().width != camera.width ||
      targets_->picture.shape().height != camera.height) {
    targets_.emplace(graphics_.device(), camera);
  }
  commands_.record([&](VkCommandBuffer commands) {
    constexpr VkImageLayout READ = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const Pipelines& shared = graphics_.pipelines();
    upload(state, shadows, cookies);
    for (const DeviceImage& atlas : atlases.images()) atlas.transition(commands, ATLAS_LAYOUT, READ);
    begin_rendering(commands);

    resources_.meshes().bind(commands);
    pipelines_.layout.bind(commands, 0,
                           {models_,
                            resources_.materials().buffer(),
                            lights_,
                            maps_,
                            {atlases.image(0).view(), shared.nearest},
                            {atlases.image(1).view(), shared.nearest},
                            {atlases.image(VIEW_ATLAS).view(), shared.nearest},
                            {features.view(), shared.bilinear(Wrap::clamp, Wrap::clamp)}});
    hide_covered_surfaces(commands, state);
    const bool only_rows =
        camera_constants(state).sun_count == 0 && atlas_shapes(state)[VIEW_ATLAS].rows == 0;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      only_rows ? pipelines_.lit_rows : pipelines_.lit);
    draw_scene(commands, state, true);
    vkCmdEndRendering(commands);
    for (const DeviceImage& atlas : atlases.images()) atlas.transition(commands, READ, ATLAS_LAYOUT);
    average_samples(commands);
  });
  return commands_.submit();
}

void LitPass::upload(const WorldState& state, const ShadowMaps& shadows, const FillQueue& cookies) {
  models_.reserve((state.casters.models.size() + state.non_casters.models.size()) * sizeof(glm::mat4));
  std::ranges::copy(state.non_casters.models,
                    std::ranges::copy(state.casters.models, models_.mapped<glm::mat4>()).out);
  const glm::dvec3 camera = state.camera.value().position;
  std::vector<shader::ViewLight> lights;
  lights.reserve(state.lights.size());
  for (const LightState& light : state.lights)
    lights.push_back(view_light(state, light, cookies.layer_of(light.id), camera));
  const std::vector<shader::ViewMap> maps = view_maps(shadows, camera, lights);
  maps_.reserve(maps.size() * sizeof(shader::ViewMap));
  std::ranges::copy(maps, maps_.mapped<shader::ViewMap>());
  lights_.reserve(lights.size() * sizeof(shader::ViewLight));
  auto* next = lights_.mapped<shader::ViewLight>();
  for (const bool suns : {false, true}) {
    for (std::size_t index = 0; index < lights.size(); ++index) {
      if (state.lights[index].sun.has_value() == suns) *next++ = lights[index];
    }
  }
}

void LitPass::begin_rendering(VkCommandBuffer commands) const {
  const auto attach = [commands](const DeviceImage& image, VkImageLayout layout, VkClearValue clear) {
    image.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = image.view(),
                                     .imageLayout = layout,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                     .clearValue = clear};
  };
  const VkRenderingAttachmentInfo color =
      attach(targets_->samples, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, {.color = {{0, 0, 0, 1}}});
  const VkRenderingAttachmentInfo depth =
      attach(targets_->depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, {.depthStencil = {0, 0}});
  const ImageShape& shape = targets_->samples.shape();
  const VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                     .renderArea = {{0, 0}, {shape.width, shape.height}},
                                     .layerCount = 1,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &color,
                                     .pDepthAttachment = &depth};
  vkCmdBeginRendering(commands, &rendering);
  set_whole_viewport(commands, shape.width, shape.height);
}

/// Lays down the solid surfaces' depths, a little too far. Lighting then skips what they cover, and draws
/// all else as if they were not there.
void LitPass::hide_covered_surfaces(VkCommandBuffer commands, const WorldState& state) const {
  const ImageShape& shape = targets_.value().samples.shape();
  const VkViewport pushed_back = {0, 0,    static_cast<float>(shape.width), static_cast<float>(shape.height),
                                  0, 0.99F};
  vkCmdSetViewportWithCount(commands, 1, &pushed_back);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.depth_only);
  draw_scene(commands, state, false);
  set_whole_viewport(commands, shape.width, shape.height);
}

void LitPass::draw_scene(VkCommandBuffer commands, const WorldState& state, bool cutouts) const {
  const shader::ViewConstants constants = camera_constants(state);
  draw_instances(commands, state.casters, 0, constants, cutouts);
  draw_instances(commands, state.non_casters, static_cast<std::uint32_t>(state.casters.models.size()),
                 constants, cutouts);
}

void LitPass::draw_instances(VkCommandBuffer commands, const InstanceArrays& instances,
                             std::uint32_t first_model, shader::ViewConstants constants, bool cutouts) const {
  const auto count = static_cast<std::uint32_t>(instances.models.size());
  std::optional<std::int32_t> texture;
  for (std::uint32_t first = 0, end = 0; first < count; first = end) {
    const std::uint32_t mesh = instances.meshes[first];
    const std::uint32_t material = instances.materials[first];
    while (end < count && instances.meshes[end] == mesh && instances.materials[end] == material) ++end;

    const MaterialRoute& route = resources_.materials().routes()[material];
    if (route.cutout && !cutouts) continue;
    const bool is_first = !texture;
    if (std::exchange(texture, route.texture) != route.texture) {
      pipelines_.layout.bind(commands, VIEW_ALBEDO_BINDING, {resources_.textures().binding(route.texture)});
    }
    if (std::exchange(constants.material, material) != material || is_first) {
      constants.cutout = route.cutout ? 1 : 0;
      pipelines_.layout.push(commands, constants);
    }
    const MeshRange& range = resources_.meshes().ranges()[mesh];
    vkCmdDrawIndexed(commands, range.index_count, end - first, range.first_index, range.first_vertex,
                     first_model + first);
  }
}

void LitPass::average_samples(VkCommandBuffer commands) const {
  constexpr VkImageLayout SOURCE = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  constexpr VkImageLayout TARGET = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  const auto far_corner = [](const DeviceImage& image) {
    return VkOffset3D{static_cast<std::int32_t>(image.shape().width),
                      static_cast<std::int32_t>(image.shape().height), 1};
  };
  const DeviceImage& samples = targets_->samples;
  const DeviceImage& picture = targets_->picture;
  const VkImageBlit region = {
      samples.layer(0), {{}, far_corner(samples)}, picture.layer(0), {{}, far_corner(picture)}};
  samples.transition(commands, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, SOURCE);
  picture.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, TARGET);
  vkCmdBlitImage(commands, samples.handle(), SOURCE, picture.handle(), TARGET, 1, &region, VK_FILTER_LINEAR);
  picture.transition(commands, TARGET, SOURCE);
}

ColorImage LitPass::read_picture() {
  const DeviceImage& source = targets_.value().picture;
  ColorImage picture(source.shape().width, source.shape().height);
  readback_.reserve(picture.pixels.size() * sizeof(Rgba));
  commands_.record([&](VkCommandBuffer commands) {
    const VkBufferImageCopy region = {.imageSubresource = source.layer(0),
                                      .imageExtent = {picture.width, picture.height, 1}};
    vkCmdCopyImageToBuffer(commands, source.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                           readback_.handle(), 1, &region);
    make_visible_to_host(commands);
  });
  commands_.submit();
  std::copy_n(readback_.mapped<Rgba>(), picture.pixels.size(), picture.pixels.begin());
  return picture;
}

}  // namespace shadowbench
