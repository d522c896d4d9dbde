#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "check/pictures.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "image/depth_encoding.hpp"
#include "image/depth_files.hpp"
#include "io/errors.hpp"
#include "report/sections/check_report.hpp"

namespace shadowbench {
namespace {

constexpr double LEAST_PLANE = 1e-9;
constexpr double MOST_PLANE = 1e30;

/// `side` is "a" or "b". A flag for one side wins over the flag for both.
DepthEncoding side_encoding(const Arguments& arguments, const std::string& side) {
  const auto flag = [&](const std::string& name) {
    const std::string own = side + "-" + name;
    return arguments.has(own) ? own : name;
  };
  DepthEncoding encoding;
  encoding.kind = static_cast<DepthKind>(arguments.choice(flag("depth"), DEPTH_KIND_NAMES).value_or(0));
  // An orthographic view's planes may lie behind its origin.
  const bool orthographic = arguments.has("orthographic");
  const double least = orthographic ? -MOST_PLANE : LEAST_PLANE;
  encoding.near_plane =
      arguments.number(flag("near"), least, MOST_PLANE).value_or(orthographic ? 0 : encoding.near_plane);
  encoding.far_plane = arguments.number(flag("far"), least, MOST_PLANE);
  encoding.flipped = arguments.has(side + "-flipped");
  encoding.outer_angle = arguments.number("outer-angle", 0.01, 89.99).value_or(encoding.outer_angle);
  const bool needs_far = orthographic ? encoding.kind == DepthKind::distance || arguments.has(flag("near"))
                                      : encoding.kind != DepthKind::linear;
  if (needs_far && !encoding.far_plane) {
    throw InputError(
        fmt::format("--{}: this encoding needs its far plane: give --far or --{}-far", flag("depth"), side));
  }
  if (encoding.far_plane && *encoding.far_plane <= encoding.near_plane) {
    throw InputError(fmt::format("--{}: {} is not beyond the near plane, {}", flag("far"),
                                 *encoding.far_plane, encoding.near_plane));
  }
  return encoding;
}

/// Only between both images' planes can both hold anything.
std::pair<double, double> shared_depths(const DepthEncoding& a, const DepthEncoding& b) {
  if (!a.far_plane && !b.far_plane) return {0, 1};
  const DepthEncoding& first = a.far_plane ? a : b;
  const DepthEncoding& second = b.far_plane ? b : a;
  const double start = std::max(first.near_plane, second.near_plane);
  const double end = std::min(first.far_plane.value_or(0), second.far_plane.value_or(0));
  if (end <= start) throw InputError("--near, --far: the two images have no depths in common");
  return {start, end};
}

DiffResult diff_images(const DepthImage& a, const DepthImage& b, const DepthTolerance& tolerance, Faces faces,
                       const std::filesystem::path& out) {
  if (!same_size(a, b)) {
    return {.mismatch =
                fmt::format("the sizes differ: {} x {} and {} x {}", a.width, a.height, b.width, b.height)};
  }
  const DepthComparison comparison = compare_depths(a, b, tolerance, faces);
  DiffResult result{
      .wrong = comparison.wrong, .forgiven = comparison.forgiven, .largest = std::abs(comparison.worst)};
  if (comparison.matches()) return result;
  result.mismatch = mismatch_text(comparison) + " in B";
  result.images =
      write_difference_pictures(difference_pictures(a, b, comparison.texels, faces), "", out / "diff");
  return result;
}

bool is_uniform(const DepthImage& image) {
  return std::ranges::adjacent_find(image.pixels, std::not_equal_to()) == image.pixels.end();
}

/// Only an orthographic map is cut off at 0.
bool shows_no_depth(const DepthImage& depths, bool orthographic) {
  return std::ranges::all_of(depths.pixels,
                             [=](float depth) { return depth == 1 || (orthographic && depth == 0); });
}

Outcome run_diff_command(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.operands(2, 2);
  const bool orthographic = arguments.has("orthographic");
  if (orthographic && arguments.has("outer-angle"))
    throw InputError("--outer-angle does not go with --orthographic, which has no field of view");
  const DepthEncoding a = side_encoding(arguments, "a");
  const DepthEncoding b = side_encoding(arguments, "b");
  DepthTolerance tolerance{.specks = arguments.has("cutouts")};
  tolerance.depth = static_cast<float>(arguments.number("tolerance", 0, 1).value_or(tolerance.depth));

  // Past the nearer far plane only one image can hold anything.
  const double range = std::min(a.far_plane.value_or(MOST_PLANE), b.far_plane.value_or(MOST_PLANE));
  const DepthImage stored_a = read_depth_image(files[0]);
  const DepthImage stored_b = read_depth_image(files[1]);
  const auto decoded = [&](const DepthImage& stored, const DepthEncoding& encoding) {
    if (!orthographic) return decoded_depths(stored, encoding, range);
    const auto [start, end] = shared_depths(a, b);
    return decoded_orthographic_depths(stored, encoding, start, end);
  };
  const DepthImage first = decoded(stored_a, a);
  const DepthImage second = decoded(stored_b, b);
  DiffResult result = diff_images(first, second, tolerance, orthographic ? Faces::cascades : Faces::cube,
                                  out_folder(arguments));
  // Two maps that are blank as stored do match.
  if (result.mismatch.empty() && shows_no_depth(first, orthographic) &&
      shows_no_depth(second, orthographic) && !(is_uniform(stored_a) && is_uniform(stored_b))) {
    result.untested =
        orthographic ? "all that the images show lies outside the planes; check --depth, --near and --far"
                     : "all that the images show lies beyond the far plane; check --depth and --far";
  }

  print_text(arguments, diff_text(result));
  write_json_result(arguments, diff_json(result));
  if (!result.untested.empty()) return Outcome::undecided;
  return result.mismatch.empty() ? Outcome::passed : Outcome::regressed;
}

std::vector<Flag> one_side_flags(const std::string& side, std::string_view image) {
  return {{side + "-depth", "KIND", fmt::format("--depth for {} alone", image)},
          {side + "-near", "Z", fmt::format("--near for {} alone", image)},
          {side + "-far", "Z", fmt::format("--far for {} alone", image)},
          {side + "-flipped", "", fmt::format("{} is upside down", image)}};
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .operands = "A B",
      .summary = "compare two depth images, from this program or any other renderer",
      .example = "shadowbench diff out/lamp.pfm engine.pfm --b-depth reversed --b-near 0.1 --b-far 10",
      .flags = joined_flags(
          {{{"depth", "KIND",
             "what the values are: linear (distance over the far plane; the default), distance (in scene "
             "units), planar (view depth over the far plane), hardware or reversed (a perspective Z buffer)"},
            {"near", "Z", "the near plane of hardware or reversed depth (default 0.05)"},
            {"far", "Z", "the far plane, which is the light's range"},
            {"outer-angle", "DEGREES", "half a face's vertical field of view (default 45, a cube face)"},
            {"orthographic", "",
             "the images are a sun's cascades, whose depths are linear from --near (default 0) to --far"}},
           one_side_flags("a", "A"),
           one_side_flags("b", "B"),
           {{"tolerance", "SHARE", "the part of the range by which depths may differ (default 0.001)"},
            {"cutouts", "", "forgive a few lone texels, as alpha tests differ between devices"},
            out_flag(),
            json_flag()}}),
      .run = run_diff_command};
}

}  // namespace shadowbench
