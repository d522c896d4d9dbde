// The fields of an imported model's lights and materials, as its file and its animation set them.
#pragma once

#include "gltf/model.hpp"
#include "scene/playing/model_player.hpp"
#include "scene/script.hpp"

namespace shadowbench {

/// Sets one field of a light from the model's own, within the scene's limits.
void set_light_field(gltf::Property property, const gltf::Light& source, const ImportedModel& imported,
                     LightEntry& light);

/// The entry with its driven fields as the player has them. A hidden light is dark, and has no map.
LightEntry driven_light(LightEntry light, const DrivenEntry& driven, const ModelPlayer& model,
                        std::uint32_t frame);

void drive_material(MaterialSlot& material, const DrivenEntry& driven, const ModelPlayer& model,
                    std::uint32_t frame);

}  // namespace shadowbench
