#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "image/decoding.hpp"
#include "image/image.hpp"

namespace shadowbench {

/// The pixels that a PNG's or JPEG's header declares, without decoding any. Throws as decoding does.
std::uint64_t count_color_pixels(std::string_view bytes, std::string_view name,
                                 std::uint64_t max_side = MAX_IMAGE_SIDE);

/// Decodes a PNG or JPEG. Throws InputError, starting with `name`, if it is corrupt or past the size limit.
ColorImage decode_color_image(std::string_view bytes, std::string_view name,
                              std::uint64_t max_side = MAX_IMAGE_SIDE);
ColorImage read_color_image(const std::filesystem::path& path);

std::string encode_png(const ColorImage& image);

}  // namespace shadowbench
