#pragma once

#include <optional>
#include <span>

#include "render/light_maps.hpp"

namespace shadowbench {

/// The atlas that holds cascades and packed tiles, as it is stored, with what the redraws touched marked.
/// `maps` were drawn with `views`. There is no picture of an atlas without tiles.
std::optional<ColorImage> atlas_picture(const FrameViews& views, std::span<const LightMap> maps,
                                        std::span<const shadow_cache::Redraw> redraws);

}  // namespace shadowbench
