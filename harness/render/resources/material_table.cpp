#include "render/resources/material_table.hpp"

#include <cfloat>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "shaders/layouts.h"

namespace shadowbench {

MaterialTable::MaterialTable(const Device& device)
    : buffer_(device, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::stream) {}

void MaterialTable::sync(const std::vector<MaterialSlot>& materials) {
  buffer_.reserve(materials.size() * sizeof(shader::Material));
  routes_.resize(materials.size());
  for (std::size_t index = 0; index < materials.size(); ++index) {
    const MaterialSlot& material = materials[index];
    const bool is_cutout = shadow_cache::is_cutout(material.alpha_mode);
    const double angle = glm::radians(static_cast<double>(material.uv_rotation));
    const auto cosine = static_cast<float>(std::cos(angle));
    const auto sine = static_cast<float>(std::sin(angle));
    const glm::vec2 scale = material.uv_scale;
    buffer_.mapped<shader::Material>()[index] = {
        .albedo = material.albedo,
        .u_row = {cosine * scale.x, sine * scale.y, material.uv_offset.x},
        .alpha_cutoff = is_cutout ? material.alpha_cutoff : -FLT_MAX,
        .v_row = {-sine * scale.x, cosine * scale.y, material.uv_offset.y},
        .culled_side = material.cull == Cull::none    ? 0.0F
                       : material.cull == Cull::front ? 1.0F
                                                      : -1.0F,
        .displace = material.displace};
    routes_[index] = {is_cutout || material.shapes_meshes(),
                      shadow_cache::sampled_texture(material.albedo_tex, material.features)};
  }
}

}  // namespace shadowbench
