#pragma once

#include <cstdint>
#include <span>

#include "gltf/model.hpp"

namespace shadowbench {

/// Takes the channels of the chosen animations out of the model, as one animation that is named after the
/// longest. Where two drive one property, the first wins, and the model gets a note.
gltf::Animation mix_animations(gltf::Model& model, std::span<const std::uint32_t> chosen);

}  // namespace shadowbench
