#include "image/color_files.hpp"

#include <cstring>
#include <memory>
#include <new>

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include "image/decoding.hpp"
#include "io/files.hpp"

namespace shadowbench {
namespace {

constexpr int RGBA_CHANNELS = 4;

/// Reads the size from the frame header, and refuses a file with no end marker after its first scan, which
/// stb_image may finish in grey. Segments are skipped by length, since a thumbnail holds markers of its own.
std::uint64_t count_jpeg_pixels(std::string_view bytes, std::string_view name, std::uint64_t max_side) {
  const auto byte = [&](std::size_t at) -> std::size_t {
    if (at >= bytes.size()) refuse_image(name, "corrupt JPEG: the file is cut short");
    return static_cast<unsigned char>(bytes[at]);
  };
  const auto pair = [&](std::size_t at) { return byte(at) << 8U | byte(at + 1); };
  constexpr std::size_t FIRST_FRAME_MARKER = 0xFFC0;
  constexpr std::size_t LAST_FRAME_MARKER = 0xFFC2;
  constexpr std::size_t SCAN_MARKER = 0xFFDA;
  std::uint64_t pixels = 0;
  std::size_t at = 2;
  while (pair(at) != SCAN_MARKER) {
    if (byte(at) != 0xFF || byte(at + 1) == 0xFF) {
      ++at;  // Padding.
      continue;
    }
    if (pair(at) >= FIRST_FRAME_MARKER && pair(at) <= LAST_FRAME_MARKER) {
      check_image_size(name, pair(at + 7), pair(at + 5), max_side);
      pixels = pair(at + 7) * pair(at + 5);
    }
    at += 2 + pair(at + 2);
  }
  if (bytes.find("\xFF\xD9", at) == std::string_view::npos) {
    refuse_image(name, "corrupt JPEG: the file is cut short");
  }
  return pixels;
}

}  // namespace

std::uint64_t count_color_pixels(std::string_view bytes, std::string_view name, std::uint64_t max_side) {
  if (bytes.size() > MAX_IMAGE_FILE_BYTES) {
    refuse_image(name, fmt::format("{} bytes is past the limit of {}", bytes.size(), MAX_IMAGE_FILE_BYTES));
  }
  if (bytes.starts_with("\xFF\xD8")) return count_jpeg_pixels(bytes, name, max_side);
  if (!is_png(bytes)) refuse_image(name, "not a PNG or JPEG image");
  const PngHeader header = checked_png_header(bytes, name);
  check_image_size(name, header.width, header.height, max_side);
  return std::uint64_t{header.width} * header.height;
}

ColorImage decode_color_image(std::string_view bytes, std::string_view name, std::uint64_t max_side) {
  count_color_pixels(bytes, name, max_side);
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> decoded(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                            &width, &height, nullptr, RGBA_CHANNELS),
      stbi_image_free);
  if (!decoded) {
    const char* cause = stbi_failure_reason();
    refuse_image(name,
                 fmt::format("corrupt or unsupported image ({})", cause != nullptr ? cause : "no data"));
  }
  ColorImage image(width, height);
  std::memcpy(static_cast<void*>(image.pixels.data()), decoded.get(), image.pixels.size() * sizeof(Rgba));
  return image;
}

ColorImage read_color_image(const std::filesystem::path& path) {
  return decode_color_image(read_file(path, MAX_IMAGE_FILE_BYTES), path.string());
}

std::string encode_png(const ColorImage& image) {
  std::string bytes;
  const auto append = [](void* out, void* data, int size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, static_cast<int>(image.width), static_cast<int>(image.height),
                             RGBA_CHANNELS, image.pixels.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return bytes;
}

}  // namespace shadowbench
