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
    const Faces faces = map.kind();
    const auto compare = [actual, tolerance,
                          faces](const ColorImage& golden) -> std::optional<PictureMismatch> {
      const DepthImage expected = unpack_depths(golden);
      const DepthComparison comparison = compare_depths(expected, actual, tolerance, faces);
      if (comparison.matches()) return std::nullopt;
      return PictureMismatch{mismatch_text(comparison),
                             difference_pictures(expected, actual, comparison.texels, faces)};
    };
    pictures.push_back({.subject = map.light.name,
                        .title = "light " + in_quotes(map.light.name),
                        .file_name = golden_file_name(state.frame, map.light.name),
                        .pixels = pack_depths(actual),
                        .compare = compare,
                        .shown = [faces](const ColorImage& stored, std::string_view caption) {
                          return captioned_preview(unpack_depths(stored), faces, caption);
                        }});
  }
  return pictures;
}

DifferencePictures stale_map_pictures(const LightMap& uncached, const LightMap& cached) {
  Image<TexelMatch> texels(uncached.raw.width, uncached.raw.height);
  for (std::uint32_t y = 0; y < texels.height; ++y) {
    for (std::uint32_t x = 0; x < texels.width; ++x) {
      const bool same = std::bit_cast<std::uint32_t>(uncached.unwrapped(x, y)) ==
                        std::bit_cast<std::uint32_t>(cached.unwrapped(x, y));
      if (!same && uncached.faces[x / texels.height].wanted()) texels.at(x, y) = TexelMatch::wrong;
    }
  }
  return difference_pictures(user_depths(uncached), user_depths(cached), texels, uncached.kind());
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
