// Colour and depth images in PNG, JPEG, WebP and PFM files.
#include <zlib.h>
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>

#include "image/color_files.hpp"
#include "image/depth_files.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr float SIXTEEN_BIT_MAX = 65535;
constexpr int RGBA_CHANNELS = 4;
constexpr std::string_view PNG_SIGNATURE = "\x89PNG\r\n\x1a\n";

std::uint32_t big_endian_word(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  for (const char byte : bytes.substr(at, 4)) word = word << 8U | static_cast<unsigned char>(byte);
  return word;
}

[[noreturn]] void refuse_image(std::string_view name, std::string_view cause) {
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

struct PngHeader {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t bits = 0;
  bool grey = false;
};

/// Walks the chunks and checks their sums, which stb_image does not: it decodes many damaged files to wrong
/// pixels. Throws InputError if the file is cut short or damaged.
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

/// Nothing if the bytes do not start with a WebP's header.
std::optional<WebPBitstreamFeatures> webp_header(std::string_view bytes) {
  WebPBitstreamFeatures header{};
  const bool readable =
      bytes.starts_with("RIFF") && WebPGetFeatures(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                   bytes.size(), &header) == VP8_STATUS_OK;
  return readable ? std::optional(header) : std::nullopt;
}

ColorImage decode_webp(std::string_view bytes, const WebPBitstreamFeatures& header, std::string_view name) {
  if (header.has_animation != 0) refuse_image(name, "an animated WebP; save one frame of it");
  ColorImage image(header.width, header.height);
  if (WebPDecodeRGBAInto(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(),
                         reinterpret_cast<std::uint8_t*>(image.pixels.data()),
                         image.pixels.size() * sizeof(Rgba), header.width * RGBA_CHANNELS) == nullptr) {
    refuse_image(name, "corrupt WebP: its pixels cannot be decoded");
  }
  return image;
}

template <class Number>
Number take_pfm_number(std::string_view& rest, std::string_view name) {
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n")));
  Number number{};
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  if (error != std::errc()) refuse_image(name, "corrupt PFM: the header needs a width, a height and a scale");
  rest.remove_prefix(end - rest.data());
  return number;
}

/// Some tools can save a depth only as a grey colour.
template <class Sample>
DepthImage only_channel(std::span<const Sample> samples, DepthImage image, std::string_view name) {
  const std::size_t channels = samples.size() / image.pixels.size();
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const std::span<const Sample> pixel = samples.subspan(i * channels, channels);
    if (std::ranges::any_of(pixel, [&](Sample other) { return other < pixel[0] || other > pixel[0]; })) {
      refuse_image(name, "a picture, not depths: its colour channels differ");
    }
    image.pixels[i] = pixel[0];
  }
  return image;
}

DepthImage decode_pfm(std::string_view bytes, std::string_view name) {
  const std::size_t channels = bytes.starts_with("PF") ? 3 : 1;
  std::string_view rest = bytes.substr(2);
  const auto width = take_pfm_number<std::uint32_t>(rest, name);
  const auto height = take_pfm_number<std::uint32_t>(rest, name);
  const bool big_endian = take_pfm_number<double>(rest, name) > 0;
  check_image_size(name, width, height, MAX_MAP_SIDE);

  const std::size_t length = channels * width * height * sizeof(float);
  const bool ends_with_crlf = rest.starts_with("\r\n") && rest.size() == length + 2;
  rest.remove_prefix(std::min<std::size_t>(rest.size(), ends_with_crlf ? 2 : 1));
  if (rest.size() != length) {
    refuse_image(name, fmt::format("corrupt PFM: {} x {} takes {} bytes of pixels, and it has {}", width,
                                   height, length, rest.size()));
  }
  std::vector<float> samples(length / sizeof(float));
  std::memcpy(samples.data(), rest.data(), length);
  if (big_endian) {
    for (float& value : samples) {
      value = std::bit_cast<float>(__builtin_bswap32(std::bit_cast<std::uint32_t>(value)));
    }
  }
  DepthImage image = only_channel<float>(samples, {width, height}, name);
  flip_rows(image);
  const auto bad = std::ranges::find_if(image.pixels, [](float value) { return !(value > -INFINITY); });
  if (bad != image.pixels.end()) {
    const auto index = bad - image.pixels.begin();
    refuse_image(name,
                 fmt::format("the texel at ({}, {}) is {}, not a depth", index % width, index / width, *bad));
  }
  return image;
}

DepthImage decode_deep_png(std::string_view bytes, const PngHeader& header, std::string_view name) {
  const int channels = header.grey ? 1 : 3;
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> decoded(
      stbi_load_16_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), static_cast<int>(bytes.size()),
                               &width, &height, nullptr, channels),
      stbi_image_free);
  if (!decoded) refuse_image(name, "corrupt PNG: its pixels cannot be decoded");
  DepthImage image =
      only_channel<stbi_us>({decoded.get(), std::size_t{header.width} * header.height * channels},
                            {header.width, header.height}, name);
  for (float& value : image.pixels) value /= SIXTEEN_BIT_MAX;
  return image;
}

}  // namespace

ColorFormat color_format(std::string_view bytes) {
  if (bytes.starts_with(PNG_SIGNATURE)) return ColorFormat::png;
  if (bytes.starts_with("\xFF\xD8")) return ColorFormat::jpeg;
  return webp_header(bytes) ? ColorFormat::webp : ColorFormat::other;
}

std::uint64_t count_color_pixels(std::string_view bytes, std::string_view name, std::uint64_t max_side) {
  if (bytes.size() > MAX_IMAGE_FILE_BYTES) {
    refuse_image(name, fmt::format("{} bytes is past the limit of {}", bytes.size(), MAX_IMAGE_FILE_BYTES));
  }
  if (const auto header = webp_header(bytes)) {
    check_image_size(name, header->width, header->height, max_side);
    return static_cast<std::uint64_t>(header->width) * header->height;
  }
  const ColorFormat format = color_format(bytes);
  if (format == ColorFormat::jpeg) return count_jpeg_pixels(bytes, name, max_side);
  if (format != ColorFormat::png) refuse_image(name, "not a PNG or JPEG image, nor a readable WebP");
  const PngHeader header = checked_png_header(bytes, name);
  check_image_size(name, header.width, header.height, max_side);
  return std::uint64_t{header.width} * header.height;
}

ColorImage decode_color_image(std::string_view bytes, std::string_view name, std::uint64_t max_side) {
  count_color_pixels(bytes, name, max_side);
  if (const auto header = webp_header(bytes)) return decode_webp(bytes, *header, name);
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

ColorImage pack_depths(const DepthImage& depths) {
  ColorImage packed(depths.width, depths.height);
  std::ranges::transform(depths.pixels, packed.pixels.begin(), [](float depth) {
    const auto steps = static_cast<unsigned>(std::lround(std::clamp(depth, 0.0F, 1.0F) * SIXTEEN_BIT_MAX));
    const auto high = static_cast<std::uint8_t>(steps >> 8U);
    return Rgba{high, high, static_cast<std::uint8_t>(steps), 255};
  });
  return packed;
}

DepthImage unpack_depths(const ColorImage& packed) {
  DepthImage depths(packed.width, packed.height);
  std::ranges::transform(packed.pixels, depths.pixels.begin(), [](Rgba pixel) {
    return static_cast<float>(pixel.r * 256 + pixel.b) / SIXTEEN_BIT_MAX;
  });
  return depths;
}

std::string encode_pfm(const DepthImage& depths) {
  std::string bytes = fmt::format("Pf\n{} {}\n-1.0\n", depths.width, depths.height);
  for (std::uint32_t y = depths.height; y-- > 0;) {
    bytes.append(reinterpret_cast<const char*>(&depths.at(0, y)), depths.width * sizeof(float));
  }
  return bytes;
}

DepthImage decode_depth_image(std::string_view bytes, std::string_view name) {
  if (bytes.starts_with("Pf") || bytes.starts_with("PF")) return decode_pfm(bytes, name);
  if (!bytes.starts_with(PNG_SIGNATURE)) refuse_image(name, "not a PFM or PNG image");

  const PngHeader header = checked_png_header(bytes, name);
  check_image_size(name, header.width, header.height, MAX_MAP_SIDE);
  if (header.bits == 16) return decode_deep_png(bytes, header, name);
  if (header.grey) refuse_image(name, fmt::format("{} bits are too coarse for depths: save 16", header.bits));
  const ColorImage packed = decode_color_image(bytes, name, MAX_MAP_SIDE);
  if (!std::ranges::all_of(packed.pixels, [](Rgba pixel) { return pixel.r == pixel.g && pixel.a == 255; }))
    refuse_image(name, "a picture, not depths: use a golden, a .pfm or a 16-bit grey PNG");
  return unpack_depths(packed);
}

DepthImage read_depth_image(const std::filesystem::path& path) {
  return decode_depth_image(read_file(path, MAX_IMAGE_FILE_BYTES), path.string());
}

}  // namespace shadowbench
