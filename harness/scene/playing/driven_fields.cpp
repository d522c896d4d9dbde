#include "scene/playing/driven_fields.hpp"

#include <algorithm>

#include "scene/limits.hpp"

namespace shadowbench {

void set_light_field(gltf::Property property, const gltf::Light& source, const ImportedModel& imported,
                     LightEntry& light) {
  const auto within = [](double value, double least, double most = scene_limits::MAGNITUDE) {
    return static_cast<float>(std::clamp(value, least, most));
  };
  const double scale = source.type == gltf::LightType::directional ? 1 : imported.scale();
  if (property == gltf::Property::color) light.color = source.color;
  if (property == gltf::Property::intensity)
    light.intensity = within(source.intensity.value_or(1) * scale * scale / imported.exposure, 0);
  if (property == gltf::Property::range && source.range)
    light.range = within(*source.range * scale, scene_limits::LEAST_RANGE);
  if (source.type != gltf::LightType::spot) return;
  if (property == gltf::Property::inner_angle) light.asked_inner_angle = source.inner_angle;
  if (property == gltf::Property::outer_angle)
    light.outer_angle = within(source.outer_angle, scene_limits::LEAST_CONE_ANGLE, scene_limits::CONE_ANGLE);
}

LightEntry driven_light(LightEntry light, const DrivenEntry& driven, const ModelPlayer& model,
                        std::uint32_t frame) {
  const gltf::Light& source = model.pose().lights[*model.imported().model.nodes[driven.source].light];
  for (const auto& [property, until] : driven.until) {
    if (frame < until) set_light_field(property, source, model.imported(), light);
  }
  if (model.is_shown(driven.source)) return light;
  light.intensity = 0;
  light.row = shadow_cache::NO_ROW;
  if (light.sun) light.sun->row = shadow_cache::NO_ROW;
  return light;
}

void drive_material(MaterialSlot& material, const DrivenEntry& driven, const ModelPlayer& model,
                    std::uint32_t frame) {
  const gltf::Material& source = model.pose().materials[driven.source];
  for (const auto& [property, until] : driven.until) {
    if (frame >= until) continue;
    if (property == gltf::Property::base_color) material.albedo = source.base_color;
    if (property == gltf::Property::alpha_cutoff) material.alpha_cutoff = source.alpha_cutoff;
    if (property == gltf::Property::uv_offset) material.uv_offset = source.uv_offset;
    if (property == gltf::Property::uv_rotation) material.uv_rotation = source.uv_rotation;
    if (property == gltf::Property::uv_scale) material.uv_scale = source.uv_scale;
  }
}

}  // namespace shadowbench
