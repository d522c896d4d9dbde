#include "image/depth_files.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <stb_image.h>

#include "image/color_files.hpp"
#include "image/decoding.hpp"
#include "io/files.hpp"

namespace shadowbench {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr float SIXTEEN_BIT_MAX = 65535;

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

ColorImage pack_depths(const DepthImage& depths) {
  ColorImage packed(depths.width, depths.height);
  std::ranges::transform(depths.pixels, packed.pixels.begin(), [](float depth) {
    const auto steps = static_cast<unsigned>(std::lround(std::clamp(depth, 0.0F, 1.0F) * SIXTEEN_BIT_MAX));
    const auto high = static_cast<std::uint8_t>(steps >> 8U);
    return Rgba{high, high, static_cast<std::uint8_t>(steps), 255};
  });
  return packed;
}

bool holds_packed_depths(const ColorImage& image) {
  return std::ranges::all_of(image.pixels, [](Rgba pixel) { return pixel.r == pixel.g && pixel.a == 255; });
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
  if (!is_png(bytes)) refuse_image(name, "not a PFM or PNG image");

  const PngHeader header = checked_png_header(bytes, name);
  check_image_size(name, header.width, header.height, MAX_MAP_SIDE);
  if (header.bits == 16) return decode_deep_png(bytes, header, name);
  if (header.grey) refuse_image(name, fmt::format("{} bits are too coarse for depths: save 16", header.bits));
  const ColorImage packed = decode_color_image(bytes, name, MAX_MAP_SIDE);
  if (!holds_packed_depths(packed))
    refuse_image(name, "a picture, not depths: use a golden, a .pfm or a 16-bit grey PNG");
  return unpack_depths(packed);
}

DepthImage read_depth_image(const std::filesystem::path& path) {
  return decode_depth_image(read_file(path, MAX_IMAGE_FILE_BYTES), path.string());
}

}  // namespace shadowbench
