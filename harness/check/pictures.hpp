// The pictures of a frame that goldens hold, and those that show a failure.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "image/depth_pictures.hpp"
#include "render/light_maps.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

struct PictureMismatch {
  /// In words, to follow a colon.
  std::string cause;
  DifferencePictures pictures;
};

struct GoldenPicture {
  /// As in FailureImages.
  std::string subject;
  /// As messages name it, such as `light "lamp"`.
  std::string title;
  std::string file_name;
  /// As it is stored.
  ColorImage pixels;
  /// How a golden of the same size differs, if it does.
  std::function<std::optional<PictureMismatch>(const ColorImage& golden)> compare;
  /// Pixels as they are stored, made readable, for when there is nothing to compare.
  std::function<ColorImage(const ColorImage& stored, std::string_view caption)> shown;
};

/// One for each map. The bits are those of the device that drew them.
std::vector<GoldenPicture> map_pictures(const std::vector<LightMap>& maps, const WorldState& state,
                                        std::uint32_t sub_pixel_bits);

/// Every texel whose bits differ is marked.
DifferencePictures stale_map_pictures(const LightMap& uncached, const LightMap& cached);

/// Writes those that have pixels, as STEM.expected.png, STEM.actual.png and STEM.difference.png.
FailureImages write_difference_pictures(const DifferencePictures& pictures, std::string subject,
                                        const std::filesystem::path& stem);

}  // namespace shadowbench
