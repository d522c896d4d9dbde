#include "render/lit/lit_pass.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <shaders/lit.frag.h>
#include <shaders/lit.vert.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "gpu/requirements.hpp"
#include "io/errors.hpp"
#include "render/resources/material_table.hpp"
#include "render/resources/mesh_pool.hpp"
#include "render/resources/texture_pool.hpp"
#include "render/shadows/face_view.hpp"

namespace shadowbench {
namespace {

constexpr std::uint32_t VIEW_ALBEDO_BINDING = 6;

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
  const Camera& camera = *state.camera;
  const glm::dvec3 sight = glm::dvec3(camera.target) - glm::dvec3(camera.position);
  const glm::dvec3 forward = glm::normalize(sight);
  // Looking straight up or down, the picture lies as a spot's map does.
  const glm::dvec3 up = sight.x == 0 && sight.z == 0 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0);
  const glm::dvec3 right = glm::normalize(glm::cross(forward, up));
  const double zoom = 1 / std::tan(glm::radians(camera.fov / 2.0));
  return {.right = right * (zoom * camera.height / camera.width),
          .near_plane = std::min(NEAR_PLANE, static_cast<float>(glm::length(sight) / 100)),
          .down = glm::cross(forward, right) * zoom,
          .ambient = camera.ambient,
          .forward = forward,
          .light_count = static_cast<std::uint32_t>(state.lights.size()),
          .position = camera.position};
}

shader::ViewLight view_light(const LightState& light, const ViewGroup& views, std::int32_t cookie_layer,
                             glm::vec3 camera) {
  const auto chord = [](float degrees) { return 2 * std::sin(glm::radians(degrees) / 2); };
  const bool spot = light.kind == LightKind::spot;
  shader::ViewLight seen = {
      .power = glm::min(light.color * light.intensity, std::numeric_limits<float>::max()),
      .range = light.range,
      .inner_chord = chord(light.inner_angle),
      .outer_chord = chord(light.outer_angle),
      .flags = (spot ? shader::LIGHT_IS_SPOT : 0) | (light.has_map() ? shader::LIGHT_HAS_MAP : 0) |
               (spot && cookie_layer != NO_COOKIE ? shader::LIGHT_HAS_COOKIE : 0),
      .cookie_layer = static_cast<std::uint32_t>(cookie_layer)};
  write_face_view(views, AtlasEncoding(light.range), 0, seen.face);
  seen.face.position -= camera;
  return seen;
}

}  // namespace

ViewPipelines::ViewPipelines(const Device& device)
    : layout(device, VK_PIPELINE_BIND_POINT_GRAPHICS, 3, 4, sizeof(shader::ViewConstants)),
      lit(make_graphics_pipeline(device, layout,
                                 {.vertex_shader = LIT_VERT,
                                  .fragment_shader = LIT_FRAG,
                                  .attributes = VERTEX_ATTRIBUTES,
                                  .vertex_stride = sizeof(Vertex),
                                  .color_format = COLOR_TEXTURE_FORMAT,
                                  .depth = true})),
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
      readback_(graphics.device(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, MemoryUse::transfer) {}

WorkCost LitPass::draw(const WorldState& state, const Atlases& atlases, const FillQueue& cookies,
                       const DeviceImage& features) {
  const Camera& camera = state.camera.value();
  if (!targets_ || targets_->picture.shape().width != camera.width ||
      targets_->picture.shape().height != camera.height) {
    targets_.emplace(graphics_.device(), camera);
  }
  commands_.record([&](VkCommandBuffer commands) {
    constexpr VkImageLayout READ = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const Pipelines& shared = graphics_.pipelines();
    upload(state, cookies);
    for (const DeviceImage& atlas : atlases.images()) atlas.transition(commands, ATLAS_LAYOUT, READ);
    begin_rendering(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.lit);
    resources_.meshes().bind(commands);
    pipelines_.layout.bind(commands, 0,
                           {models_,
                            resources_.materials().buffer(),
                            lights_,
                            {atlases.image(0).view(), shared.nearest},
                            {atlases.image(1).view(), shared.nearest},
                            {features.view(), shared.bilinear(Wrap::clamp, Wrap::clamp)}});
    const shader::ViewConstants constants = camera_constants(state);
    draw_instances(commands, state.casters, 0, constants);
    draw_instances(commands, state.non_casters, static_cast<std::uint32_t>(state.casters.models.size()),
                   constants);
    vkCmdEndRendering(commands);
    for (const DeviceImage& atlas : atlases.images()) atlas.transition(commands, READ, ATLAS_LAYOUT);
    average_samples(commands);
  });
  return commands_.submit();
}

void LitPass::upload(const WorldState& state, const FillQueue& cookies) {
  models_.reserve((state.casters.models.size() + state.non_casters.models.size()) * sizeof(glm::mat4));
  std::ranges::copy(state.non_casters.models,
                    std::ranges::copy(state.casters.models, models_.mapped<glm::mat4>()).out);
  lights_.reserve(state.lights.size() * sizeof(shader::ViewLight));
  std::ranges::transform(state.lights, lights_.mapped<shader::ViewLight>(), [&](const LightState& light) {
    return view_light(light, views_of(state, light), cookies.layer_of(light.id), state.camera->position);
  });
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

void LitPass::draw_instances(VkCommandBuffer commands, const InstanceArrays& instances,
                             std::uint32_t first_model, shader::ViewConstants constants) const {
  const auto count = static_cast<std::uint32_t>(instances.models.size());
  std::optional<std::int32_t> texture;
  for (std::uint32_t first = 0, end = 0; first < count; first = end) {
    const std::uint32_t mesh = instances.meshes[first];
    const std::uint32_t material = instances.materials[first];
    while (end < count && instances.meshes[end] == mesh && instances.materials[end] == material) ++end;

    const MaterialRoute& route = resources_.materials().routes()[material];
    if (std::exchange(texture, route.texture) != route.texture) {
      pipelines_.layout.bind(commands, VIEW_ALBEDO_BINDING, {resources_.textures().binding(route.texture)});
    }
    if (std::exchange(constants.material, material) != material || first == 0) {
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
