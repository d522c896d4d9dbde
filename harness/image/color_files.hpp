#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "image/image.hpp"

namespace shadowbench {

/// Decodes a PNG or JPEG. Throws InputError, starting with `name`, if it is corrupt or past the size limit.
ColorImage decode_color_image(std::string_view bytes, std::string_view name);
ColorImage read_color_image(const std::filesystem::path& path);

std::string encode_png(const ColorImage& image);

}  // namespace shadowbench
