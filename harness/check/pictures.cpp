#include "check/pictures.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "check/goldens/golden_store.hpp"
#include "image/color_files.hpp"
#include "image/depth_files.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench {

std::vector<GoldenPicture> map_pictures(const std::vector<LightMap>& maps, const WorldState& state,
                                        std::uint32_t sub_pixel_bits) {
  const DepthTolerance tolerance{
      .specks = std::ranges::any_of(state.casters.materials,
                                    [&](std::uint32_t material) {
                                      return shadow_cache::is_cutout(state.materials[material].alpha_mode);
                                    }),
      .sub_pixel_bits = sub_pixel_bits};
  std::vector<GoldenPicture> pictures;
  for (const LightMap& map : maps) {
    const DepthImage actual = user_depths(map);
    const auto compare = [actual, tolerance](const ColorImage& golden) -> std::optional<PictureMismatch> {
      const DepthImage expected = unpack_depths(golden);
      const DepthComparison comparison = compare_depths(expected, actual, tolerance);
      if (comparison.matches()) return std::nullopt;
      return PictureMismatch{mismatch_text(comparison),
                             difference_pictures(expected, actual, comparison.texels)};
    };
    pictures.push_back({.subject = map.light.name,
                        .title = "light " + in_quotes(map.light.name),
                        .file_name = golden_file_name(state.frame, map.light.name),
                        .pixels = pack_depths(actual),
                        .compare = compare,
                        .shown = [](const ColorImage& stored, std::string_view caption) {
                          return captioned_preview(unpack_depths(stored), caption);
                        }});
  }
  return pictures;
}

DifferencePictures stale_map_pictures(const LightMap& uncached, const LightMap& cached) {
  Image<TexelMatch> texels(uncached.raw.width, uncached.raw.height);
  std::ranges::transform(uncached.raw.pixels, cached.raw.pixels, texels.pixels.begin(), [](float a, float b) {
    return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b) ? TexelMatch::same
                                                                              : TexelMatch::wrong;
  });
  return difference_pictures(user_depths(uncached), user_depths(cached), texels);
}

FailureImages write_difference_pictures(const DifferencePictures& pictures, std::string subject,
                                        const std::filesystem::path& stem) {
  const auto write = [&stem](const ColorImage& picture, std::string_view role) {
    if (picture.pixels.empty()) return std::string();
    std::string file = fmt::format("{}.{}.png", stem.string(), role);
    write_file(file, encode_png(picture));
    return file;
  };
  return {std::move(subject), write(pictures.expected, "expected"), write(pictures.actual, "actual"),
          write(pictures.difference, "difference")};
}

}  // namespace shadowbench
