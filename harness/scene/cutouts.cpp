#include "scene/cutouts.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

namespace shadowbench {
namespace {

std::uint32_t wrapped_texel(double texel, double size, Wrap wrap) {
  const double within = wrap == Wrap::clamp ? std::clamp(texel, 0.0, size - 1)
                                            : glm::mod(texel, wrap == Wrap::mirror ? 2 * size : size);
  const double wrapped = within < size ? within : 2 * size - 1 - within;
  // A coordinate too large for a double to wrap must still fall in the image.
  return wrapped >= 0 && wrapped < size ? static_cast<std::uint32_t>(wrapped) : 0;
}

double sampled_alpha(const TextureSlot& texture, glm::dvec2 uv, std::uint32_t frame) {
  const ColorImage& image = *texture.pixels;
  const glm::dvec2 place = uv * glm::dvec2(image.width, image.height) - (texture.nearest ? 0 : 0.5);
  const glm::dvec2 corner = glm::floor(place);
  const auto alpha = [&](double right, double down) {
    const std::uint32_t x = wrapped_texel(corner.x + right, image.width, texture.wrap_u);
    const std::uint32_t y = wrapped_texel(corner.y + down, image.height, texture.wrap_v);
    const bool behind_band = texture.live && (x + y + frame) / std::max(1U, image.width / 4) % 2 == 1;
    return behind_band ? 0 : image.at(x, y).a / 255.0;
  };
  if (texture.nearest) return alpha(0, 0);
  const glm::dvec2 share = place - corner;
  return std::lerp(std::lerp(alpha(0, 0), alpha(1, 0), share.x), std::lerp(alpha(0, 1), alpha(1, 1), share.x),
                   share.y);
}

glm::dvec2 transformed_uv(const MaterialSlot& material, glm::dvec2 uv) {
  const double angle = glm::radians(double{material.uv_rotation});
  const glm::dvec2 scaled = uv * glm::dvec2(material.uv_scale);
  return glm::dvec2(material.uv_offset) + glm::dvec2(std::cos(angle) * scaled.x + std::sin(angle) * scaled.y,
                                                     std::cos(angle) * scaled.y - std::sin(angle) * scaled.x);
}

}  // namespace

bool passes_alpha_test(const WorldState& state, std::uint32_t slot, std::uint32_t triangle,
                       glm::vec3 weights) {
  const MaterialSlot& material = state.materials[state.casters.materials[slot]];
  if (material.alpha_mode != AlphaMode::mask) return true;

  const MeshSlot& mesh = state.meshes[state.casters.meshes[slot]];
  const auto interpolated = [&](const auto& values) {
    const std::uint32_t* corners = &(*mesh.indices)[std::size_t{3} * triangle];
    const auto first = values[corners[0]];
    return first + (values[corners[1]] - first) * weights[1] + (values[corners[2]] - first) * weights[2];
  };
  double alpha = material.albedo.a;
  if (mesh.alphas) alpha *= interpolated(*mesh.alphas);
  if (material.albedo_tex >= 0 && (material.features & 1U) == 0) {
    const glm::dvec2 uv = transformed_uv(material, mesh.uvs ? interpolated(*mesh.uvs) : glm::vec2(0));
    alpha *= sampled_alpha(state.textures[material.albedo_tex], uv, state.frame);
  }
  return alpha >= material.alpha_cutoff;
}

}  // namespace shadowbench
