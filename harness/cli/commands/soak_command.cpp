#include <algorithm>
#include <cerrno>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/engine_flags.hpp"
#include "cli/run_stamp.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"
#include "report/sections/soak_report.hpp"
#include "scene/limits.hpp"
#include "soak/soak.hpp"

namespace shadowbench {
namespace {

/// Beyond its own frames, which may be slow to draw.
constexpr std::uint32_t DEFAULT_STIRRED_FRAMES = 2000;
/// An episode is held in memory as a whole scene for every step.
constexpr std::uint32_t MOST_EPISODE_FRAMES = 20'000;
constexpr double MOST_SOAK_SECONDS = 1e7;

std::vector<std::string_view> theme_group_names() {
  std::vector<std::string_view> names(soak::THEME_GROUPS.size());
  std::ranges::transform(soak::THEME_GROUPS, names.begin(), &soak::ThemeGroup::name);
  return names;
}

void select_themes(const Arguments& arguments, SoakOptions& options) {
  if (!arguments.has("themes")) return;
  if (options.scene) throw InputError("--themes: a soak of SCENE stirs that scene, and invents none");
  options.shape.groups.reset();
  for (const std::string& name : arguments.list("themes"))
    options.shape.groups.set(choose("themes", name, theme_group_names()));
  if (options.shape.groups.none()) throw InputError("--themes: the list is empty");
}

SoakOptions soak_options(const Arguments& arguments, ProgressLine& line) {
  // Without its type's name, GCC 12 destroys a nested aggregate twice when a later member throws.
  SoakOptions options{
      .check =
          CheckOptions{
              .policies = selected_policies(arguments, CHECKED_POLICIES),
              .recorders = selected_recorders(arguments, "indirect"),
              .fault = selected_fault(arguments),
              .out = out_folder(arguments),
              .program = shell_word(program_invocation_name),
              .flags = flags_to_repeat(arguments, joined_flags({budget_flags(), device_flags()})),
              .progress = [&line](double done, std::string_view activity) { line.show(done, activity); }},
      .frames = arguments.whole_number("frames", 1, UINT32_MAX),
      .seconds = arguments.number("seconds", 0.001, MOST_SOAK_SECONDS)};
  options.check.overrides.budget = budget_overrides(arguments);
  if (const std::vector<std::string>& files = arguments.operands(0, 1); !files.empty()) {
    // Here --frames counts all that is played, and saved scenarios hold the size themselves.
    const bool outside_files = arguments.has("allow-outside-files");
    options.scene = scenario_with_notes(files.front(),
                                        {.size = arguments.whole_number("size", 1, scene_limits::FACE_SIZE),
                                         .allow_outside_files = outside_files,
                                         .budget = options.check.overrides.budget,
                                         .packing = packing_overrides(arguments)});
    options.check.overrides.allow_outside_files = outside_files;
    if (outside_files) options.check.flags += " --allow-outside-files";
  } else if (packing_overrides(arguments).any()) {
    throw InputError(
        "--atlas, --atlas-size and --auto-sizes need a SCENE: random episodes choose their own atlases");
  }
  if (!options.frames && !options.seconds)
    options.frames = options.scene ? options.scene->frames + DEFAULT_STIRRED_FRAMES : soak::DEFAULT_FRAMES;
  options.seed = arguments.whole_number("seed", 0, UINT32_MAX).value_or(options.seed);
  if (!arguments.has("size")) options.shape = soak::DEFAULT_SHAPE;
  options.shape.largest_face =
      arguments.whole_number("size", 1, scene_limits::FACE_SIZE).value_or(options.shape.largest_face);
  options.shape.frames = arguments.whole_number("episode-frames", 2, MOST_EPISODE_FRAMES);
  select_themes(arguments, options);
  options.shrink_seconds =
      arguments.number("shrink-seconds", 0, MOST_SOAK_SECONDS).value_or(options.shrink_seconds);
  return options;
}

Outcome run_soak_command(const Arguments& arguments) {
  ProgressLine line;
  const SoakOptions options = soak_options(arguments, line);
  if (selects_engine(arguments)) return run_engine_soak(arguments, options, line);
  Graphics graphics(device_options(arguments));
  const SoakResult result = run_soak(graphics, options);
  line.erase();

  const Environment environment = current_environment(graphics);
  print_text(arguments, soak_text(result, environment));
  write_json_result(arguments, stamped(soak_json(result, environment), arguments));
  if (result.failure) return Outcome::regressed;
  return result.untested.empty() ? Outcome::passed : Outcome::undecided;
}

}  // namespace

Command soak_command() {
  const SoakOptions defaults;
  return {
      .name = "soak",
      .operands = "[SCENE]",
      .summary = "play random edits until a shadow goes stale, then shrink the case to a scenario file",
      .example = "shadowbench soak --cache precise --seconds 60 --seed 7",
      .flags = joined_flags(
          {{{"seed", "N", fmt::format("chooses the scenes and edits (default {})", defaults.seed)},
            {"frames", "N",
             fmt::format("stop after this many frames (without --seconds: {}, or {} more than SCENE has)",
                         soak::DEFAULT_FRAMES, DEFAULT_STIRRED_FRAMES)},
            {"seconds", "S", "stop after this long"},
            {"size", "N",
             fmt::format(
                 "the largest face, in texels (default {}); with SCENE, every face (default: its own)",
                 defaults.shape.largest_face)},
            {"themes", "LIST",
             fmt::format("which scenes are invented: any of {} (default: all)",
                         fmt::join(theme_group_names(), ", "))},
            {"episode-frames", "N", "frames that each scene and its policies live for (default: 10 to 700)"},
            {"shrink-seconds", "S",
             fmt::format("the longest that shrinking may take (default {})", defaults.shrink_seconds)},
            outside_files_flag(),
            cache_flag(CHECKED_POLICIES),
            recorder_flag("indirect"),
            blind_flag(),
            out_flag(),
            json_flag()},
           budget_flags(),
           packing_flags(),
           engine_flags("soak"),
           device_flags()}),
      .run = run_soak_command};
}

}  // namespace shadowbench
