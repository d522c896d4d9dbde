#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "image/image.hpp"

namespace shadowbench {

/// Depths from 0 to 1 in 16 bits, for an 8-bit PNG: the high byte in red and green, the low byte in blue.
ColorImage pack_depths(const DepthImage& depths);
DepthImage unpack_depths(const ColorImage& packed);

/// One channel, little-endian, bottom row first.
std::string encode_pfm(const DepthImage& depths);

/// The values in a PNG of packed depths, a 16-bit grey PNG or a grey PFM. Throws InputError, starting
/// with `name`, for anything else, and for a NaN.
DepthImage decode_depth_image(std::string_view bytes, std::string_view name);
DepthImage read_depth_image(const std::filesystem::path& path);

}  // namespace shadowbench
