#include <fmt/format.h>

#include "check/snapshot.hpp"
#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "results/policy_names.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view RENDERED_RECORDER = "indirect";

Contender rendering_contender(const Arguments& arguments) {
  const std::vector<PolicySource> policies = selected_policies(arguments, DEFAULT_POLICY);
  const std::vector<RecorderKind> recorders = selected_recorders(arguments, RENDERED_RECORDER);
  if (policies.size() != 1) throw InputError("--cache: render takes one policy");
  if (recorders.size() != 1) throw InputError("--recorder: render takes one recorder");
  const PlantedFault* fault = selected_fault(arguments);
  return {fault != nullptr ? fault->wrap(policies.front()) : policies.front(), recorders.front()};
}

Outcome run_render_command(const Arguments& arguments) {
  constexpr std::uint32_t LAST_FRAME = 999'999;
  const Contender contender = rendering_contender(arguments);
  const std::uint32_t frame = arguments.whole_number("frame", 0, LAST_FRAME).value_or(0);
  const std::shared_ptr<const Scenario> scenario = selected_scenario(arguments);
  // A scene that flags describe has no end but the one that --frames gives it.
  if (frame >= scenario->frames && (!scenario->file.empty() || arguments.has("frames"))) {
    throw InputError(
        fmt::format("--frame: {} is past the last frame of {}, which is {}; --frames makes it longer", frame,
                    in_quotes(scenario->name), scenario->frames - 1));
  }

  Graphics graphics(device_options(arguments));
  ProgressLine line;
  const std::vector<std::filesystem::path> files = write_snapshot(
      graphics, scenario, contender, frame, out_folder(arguments),
      [&](double done) { line.show(done, scenario->name); }, warning_printer(line));
  line.erase();
  for (const std::filesystem::path& file : files) print_text(arguments, printable(file.string()) + "\n");
  if (files.empty())
    print_text(arguments,
               fmt::format("nothing to write: frame {} has no camera, and no light with a map\n", frame));
  return Outcome::passed;
}

}  // namespace

Command render_command() {
  return {.name = "render",
          .operands = "[SCENE]",
          .summary = "play up to a frame through the cache, and write its maps and lit view as images",
          .example = "shadowbench render scenes/caster-moves.json --frame 2 --out out",
          .flags = joined_flags({{{"frame", "N", "the frame to write, counted from 0 (default 0)"},
                                  out_flag(),
                                  cache_flag(DEFAULT_POLICY),
                                  recorder_flag(RENDERED_RECORDER),
                                  blind_flag()},
                                 scene_flags(),
                                 device_flags()}),
          .run = run_render_command};
}

}  // namespace shadowbench
