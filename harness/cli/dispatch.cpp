#include "cli/dispatch.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "cli/common_flags.hpp"
#include "cli/result_output.hpp"
#include "gpu/device_info.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "plugin/host.hpp"

namespace shadowbench {

// Each is defined in the file of its name.
Command run_command();
Command bench_command();
Command check_command();
Command approve_command();
Command render_command();
Command diff_command();
Command soak_command();
Command selftest_command();
Command gate_command();
Command report_command();
Command devices_command();

std::vector<Command> all_commands() {
  return {
      run_command(),    bench_command(),  check_command(),   approve_command(),
      render_command(), diff_command(),   soak_command(),    selftest_command(),
      gate_command(),   report_command(), devices_command(),
  };
}

namespace {

std::string program_help(const std::vector<Command>& commands) {
  std::string help =
      "Measures what a shadow-map cache saves, and proves that no map went stale.\n\n"
      "Usage: shadowbench COMMAND [FLAGS]\n"
      "       shadowbench COMMAND --help\n"
      "       shadowbench help scenes\n"
      "       shadowbench --version\n\n";
  for (const Command& command : commands) {
    help += fmt::format("  {:<10}{}\n  {:<12}{}\n", command.name, command.summary, "", command.example);
  }
  return help +
         "\nExit codes: 0 passed, 1 a regression, 2 bad usage or input, 3 no usable device or a device "
         "failure,\n"
         "4 undecided: the gate could not tell, or a check tested nothing.\n";
}

std::string command_help(const Command& command) {
  std::vector<Flag> own = command.flags;
  const bool generates = std::erase_if(own, std::mem_fn(&Flag::generates_scene)) > 0;
  const std::string flags =
      flags_help(own) + (generates ? "\n`shadowbench help scenes` lists the flags of generated scenes, such "
                                     "as --meshes and --movers.\n"
                                   : "");
  return fmt::format("shadowbench {}: {}\n\nUsage: shadowbench {} {}{}[FLAGS]\n\n{}\nExample:\n  {}\n",
                     command.name, command.summary, command.name, command.operands,
                     command.operands.empty() ? "" : " ", flags, command.example);
}

std::string scenes_help() {
  return fmt::format(
      "Without a SCENE, these flags describe a generated one. In run, bench and gate, --movers and\n"
      "--moving-lights also go with a SCENE.\n\n{}\nExample:\n  shadowbench bench --preset rooms --meshes "
      "2000 --movers 20\n",
      flags_help(generator_flags()));
}

const Command& command_named(const std::vector<Command>& commands, std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  if (found != commands.end()) return *found;
  std::vector<std::string_view> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::name);
  throw InputError(fmt::format("unknown command {}; {}", in_quotes(name), suggestion(name, names)));
}

bool asks_for_help(std::string_view word) {
  return word == "--help" || word == "-h";
}

}  // namespace

Outcome dispatch(const std::vector<std::string>& words) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) throw InputError("no command was given\n\n" + program_help(commands));
  if (words.size() == 2 && words.front() == HOST_ARGUMENT) {
    serve_plugin(words.back());
    return Outcome::passed;
  }
  if (words.front() == "--version") {
    fmt::print("shadowbench {}\n", SHADOWBENCH_VERSION);
    return Outcome::passed;
  }
  if (words == Words{"help", "scenes"}) {
    fmt::print("{}", scenes_help());
    return Outcome::passed;
  }
  if (words.front() == "help" || asks_for_help(words.front())) {
    fmt::print("{}",
               words.size() > 1 ? command_help(command_named(commands, words[1])) : program_help(commands));
    return Outcome::passed;
  }

  const Command& command = command_named(commands, words.front());
  if (std::any_of(words.begin(), std::ranges::find(words, "--"), asks_for_help)) {
    fmt::print("{}", command_help(command));
    return Outcome::passed;
  }
  PendingResults pending(command, std::span(words).subspan(1));
  const Arguments arguments(command.flags, std::span(words).subspan(1));
  refuse_harmful_json_target(arguments);
  const Outcome outcome = command.run(arguments);
  // Leaked objects are reported only when the device goes, at the command's end.
  throw_if_validation_failed();
  pending.finish();
  return outcome;
}

}  // namespace shadowbench
