// What the colour and depth readers share.
#pragma once

#include <cstdint>
#include <string_view>

namespace shadowbench {

inline constexpr std::uint64_t MAX_IMAGE_FILE_BYTES = std::uint64_t{512} << 20;
inline constexpr std::uint64_t MAX_IMAGE_PIXELS = std::uint64_t{8192} * 8192;
inline constexpr std::uint64_t MAX_IMAGE_SIDE = 16384;
/// A point light's row is six faces wide.
inline constexpr std::uint64_t MAX_MAP_SIDE = 6 * MAX_IMAGE_SIDE;

[[noreturn]] void refuse_image(std::string_view name, std::string_view cause);

/// Throws InputError if the size is empty or past the limits.
void check_image_size(std::string_view name, std::uint64_t width, std::uint64_t height,
                      std::uint64_t max_side = MAX_IMAGE_SIDE);

struct PngHeader {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t bits = 0;
  bool grey = false;
};

bool is_png(std::string_view bytes);

/// Walks the chunks and checks their sums, which stb_image does not: it decodes many damaged files to wrong
/// pixels. Throws InputError if the file is cut short or damaged.
PngHeader checked_png_header(std::string_view bytes, std::string_view name);

}  // namespace shadowbench
