#include "image/decoding.hpp"

#include <zlib.h>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view PNG_SIGNATURE = "\x89PNG\r\n\x1a\n";

std::uint32_t big_endian_word(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  for (const char byte : bytes.substr(at, 4)) word = word << 8U | static_cast<unsigned char>(byte);
  return word;
}

}  // namespace

void refuse_image(std::string_view name, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", printable(name), cause));
}

void check_image_size(std::string_view name, std::uint64_t width, std::uint64_t height,
                      std::uint64_t max_side) {
  if (width == 0 || height == 0) refuse_image(name, "the image has no pixels");
  if (width > max_side || height > max_side || width * height > MAX_IMAGE_PIXELS) {
    refuse_image(name, fmt::format("{} x {} pixels is past the limit of {} on a side and {} in all", width,
                                   height, max_side, MAX_IMAGE_PIXELS));
  }
}

bool is_png(std::string_view bytes) {
  return bytes.starts_with(PNG_SIGNATURE);
}

PngHeader checked_png_header(std::string_view bytes, std::string_view name) {
  constexpr std::size_t FRAMING = 12;  // Length, type and sum.
  constexpr std::size_t HEADER_LENGTH = 13;
  const std::string_view chunks = bytes.substr(PNG_SIGNATURE.size());
  for (std::string_view rest = chunks;;) {
    const std::size_t length = big_endian_word(rest, 0);
    if (rest.size() < FRAMING + length) refuse_image(name, "corrupt PNG: the file is cut short");
    const std::string_view summed = rest.substr(4, 4 + length);
    if (crc32_z(0, reinterpret_cast<const Bytef*>(summed.data()), summed.size()) !=
        big_endian_word(rest, 8 + length)) {
      refuse_image(name, fmt::format("corrupt PNG: the chunk at byte {} fails its checksum",
                                     bytes.size() - rest.size()));
    }
    if (summed.starts_with("IEND")) break;
    rest.remove_prefix(FRAMING + length);
  }
  if (big_endian_word(chunks, 0) != HEADER_LENGTH || chunks.substr(4, 4) != "IHDR") {
    refuse_image(name, "corrupt PNG: it does not start with a header");
  }
  constexpr unsigned HAS_COLOR = 2;
  return {.width = big_endian_word(chunks, 8),
          .height = big_endian_word(chunks, 12),
          .bits = static_cast<unsigned char>(chunks[16]),
          .grey = (static_cast<unsigned char>(chunks[17]) & HAS_COLOR) == 0};
}

}  // namespace shadowbench
