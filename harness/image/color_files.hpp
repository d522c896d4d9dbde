#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "image/image.hpp"

namespace shadowbench {

inline constexpr std::uint64_t MAX_IMAGE_FILE_BYTES = std::uint64_t{512} << 20;
inline constexpr std::uint64_t MAX_IMAGE_PIXELS = std::uint64_t{8192} * 8192;
inline constexpr std::uint64_t MAX_IMAGE_SIDE = 16384;
/// A point light's row is six faces wide.
inline constexpr std::uint64_t MAX_MAP_SIDE = 6 * MAX_IMAGE_SIDE;

enum class ColorFormat : std::uint8_t { other, png, jpeg, webp };

/// By the file's first bytes. A WebP whose header libwebp cannot read is `other`.
ColorFormat color_format(std::string_view bytes);

/// The pixels that a colour image's header declares, without decoding any. Throws as decoding does.
std::uint64_t count_color_pixels(std::string_view bytes, std::string_view name,
                                 std::uint64_t max_side = MAX_IMAGE_SIDE);

/// Decodes a PNG, JPEG or WebP. Throws InputError, starting with `name`, if it is corrupt or past the size
/// limit.
ColorImage decode_color_image(std::string_view bytes, std::string_view name,
                              std::uint64_t max_side = MAX_IMAGE_SIDE);
ColorImage read_color_image(const std::filesystem::path& path);

std::string encode_png(const ColorImage& image);

}  // namespace shadowbench
