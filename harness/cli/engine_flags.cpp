#include "cli/engine_flags.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/common_flags.hpp"
#include "cli/result_output.hpp"
#include "cli/run_stamp.hpp"
#include "engine/commands/engine_bench.hpp"
#include "engine/commands/engine_check.hpp"
#include "engine/commands/engine_selftest.hpp"
#include "engine/commands/engine_soak.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/process.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"
#include "report/sections/check_report.hpp"
#include "report/sections/engine_report.hpp"
#include "report/sections/soak_report.hpp"

namespace shadowbench {
namespace {

constexpr std::array<std::string_view, 2> SHIPPED_ENGINES = {"godot", "three"};

/// A name is a shipped adapter, which is found from where the program stands. Anything else is a path.
std::string adapter_program(const std::string& name) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (std::ranges::count(SHIPPED_ENGINES, name) == 0) {
    if (fs::is_regular_file(name, ignored)) return fs::absolute(name);
    if (name.find('/') != std::string::npos)
      throw InputError(fmt::format("--engine: {} is not a file", printable(name)));
    throw InputError(
        fmt::format("--engine: {} is neither a file nor a shipped adapter; {}", in_quotes(name),
                    name == "godot4" ? "there is none for Godot 4" : suggestion(name, SHIPPED_ENGINES)));
  }
  const fs::path above = this_program().parent_path().parent_path();
  for (const char* folder : {"share/shadowbench/adapters", "harness/engine/adapters"}) {
    if (const fs::path program = above / folder / name / "adapter"; fs::exists(program, ignored))
      return program;
  }
  throw InputError(fmt::format("--engine: the shipped adapters are not in {}",
                               printable((above / "share/shadowbench/adapters").string())));
}

EngineOptions selected_engine(const Arguments& arguments) {
  EngineOptions options{.name = *arguments.text("engine"),
                        .timeout_seconds = device_options(arguments).timeout_seconds};
  options.command = {adapter_program(options.name)};
  for (const std::string& word : arguments.texts("engine-arg")) {
    options.command.push_back(word);
    options.name += " " + word;
  }
  return options;
}

/// As CheckOptions::flags takes them.
std::string engine_words(const Arguments& arguments) {
  std::string words = flags_to_repeat(arguments, {{"engine", "NAME"}});
  for (const std::string& word : arguments.texts("engine-arg")) words += " --engine-arg=" + shell_word(word);
  return words;
}

Outcome outcome_of_engine(bool passed, bool tested) {
  if (!passed) return Outcome::regressed;
  return tested ? Outcome::passed : Outcome::undecided;
}

}  // namespace

std::vector<Flag> engine_flags(std::string_view command) {
  std::vector<Flag> flags = {
      {"engine", "NAME",
       fmt::format("test a real engine: {}, or an adapter's path", fmt::join(SHIPPED_ENGINES, ", "))},
      {"engine-arg", "WORD", "an argument for the adapter; repeatable"}};
  if (command == "check") {
    flags.push_back({"known-failures", "FILE", "the frames on which the engine is expected to be stale"});
    flags.push_back({"save-known-failures", "FILE", "write such a file from this run"});
  }
  if (command == "soak")
    flags.push_back(
        {"edits", "LIST", fmt::format("with --engine, only these: {}", fmt::join(edit_group_names(), ", "))});
  return flags;
}

bool selects_engine(const Arguments& arguments) {
  if (!arguments.has("engine")) {
    for (const char* flag : {"engine-arg", "known-failures", "save-known-failures", "edits"}) {
      if (arguments.has(flag)) throw InputError(fmt::format("--{}: needs --engine", flag));
    }
    return false;
  }
  for (const char* flag : {"recorder", "blind", "golden", "explain", "list", "bare-loop", "themes",
                           "budget-faces", "budget-draws"}) {
    if (arguments.has(flag))
      throw InputError(fmt::format("--{}: is for policies, so it cannot go with --engine", flag));
  }
  return true;
}

Outcome run_engine_check(const Arguments& arguments, const Scenarios& scenarios, CheckOptions check,
                         ProgressLine& line) {
  if (arguments.has("cache")) throw InputError("--cache: the engine's own cache is what --engine tests");
  EngineCheckOptions options;
  options.check = std::move(check);
  options.check.flags = engine_words(arguments) + options.check.flags;
  options.check.finished = [&](std::span<const ScenarioResult> entries) {
    line.erase();
    print_text(arguments, engine_scenario_text(entries));
  };
  if (const auto file = arguments.text("known-failures")) options.known = read_known_failures(*file);
  const std::optional<std::string> saved = arguments.text("save-known-failures");
  // A file that is there must be one of these, and what it says of other scenarios is kept.
  if (std::error_code ignored; saved && std::filesystem::exists(*saved, ignored)) {
    ExpectedFailures earlier = read_known_failures(*saved);
    if (!arguments.has("known-failures")) options.known = std::move(earlier);
  }
  const EngineOptions named = selected_engine(arguments);

  Graphics graphics(device_options(arguments));
  Engine engine(graphics, named);
  CheckResult result = check_in_engine(engine, scenarios, options);
  result.shard = selected_shard(arguments);

  print_text(arguments, engine_check_summary(result));
  if (saved) {
    write_file(*saved, known_failures_text(result, options.known));
    print_text(arguments, fmt::format("The stale frames are listed in {}\n", printable(*saved)));
  }
  keep_result(arguments, "check", check_json(result));
  return outcome_of_engine(result.passed(), result.tested());
}

Outcome run_engine_soak(const Arguments& arguments, SoakOptions soak, ProgressLine& line) {
  if (arguments.has("cache")) throw InputError("--cache: the engine's own cache is what --engine tests");
  if (arguments.has("edits") && soak.scene)
    throw InputError("--edits: a scene is stirred with every kind of edit");
  EngineSoakOptions options;
  options.soak = std::move(soak);
  options.soak.check.flags = engine_words(arguments) + options.soak.check.flags;
  if (!arguments.has("frames") && !arguments.has("seconds")) options.soak.frames = DEFAULT_ENGINE_SOAK_FRAMES;
  const std::vector<std::string_view> groups = edit_group_names();
  for (const std::string& name : arguments.list("edits"))
    options.edit_groups.push_back(groups[choose("edits", name, groups)]);
  const EngineOptions named = selected_engine(arguments);

  Graphics graphics(device_options(arguments));
  Engine engine(graphics, named);
  const SoakResult result = soak_engine(engine, options);
  line.erase();

  print_text(arguments, engine_soak_text(result));
  write_json_result(arguments, stamped(soak_json(result, current_environment(graphics)), arguments));
  return outcome_of_engine(!result.failure, result.untested.empty());
}

Outcome run_engine_bench(const Arguments& arguments, std::span<const Workload> workloads) {
  EngineBenchOptions options;
  options.policies = selected_policies(arguments, "precise,none");
  options.warm_up = arguments.whole_number("warm-up", 1, 100'000).value_or(options.warm_up);
  options.frames = load_options(arguments).frames.value_or(options.frames);
  const EngineOptions named = selected_engine(arguments);

  Graphics graphics(device_options(arguments));
  Engine engine(graphics, named);
  const EngineBenchResult result = count_shadow_draws(engine, workloads, options);

  print_text(arguments, engine_bench_text(result));
  keep_result(arguments, "bench", engine_bench_json(result));
  return outcome_of_engine(result.problems.empty(), result.counted);
}

Outcome run_engine_selftest(const Arguments& arguments) {
  if (!arguments.operands(0, SIZE_MAX).empty() || arguments.has("cache") || arguments.has("filter"))
    throw InputError(
        "--engine: an adapter's selftest has scenes of its own, and takes no SCENE, --filter or --cache");
  const EngineOptions named = selected_engine(arguments);
  Graphics graphics(device_options(arguments));
  Engine engine(graphics, named);
  const AdapterSelftestResult result = test_adapter(engine);

  print_text(arguments, adapter_selftest_text(result));
  keep_result(arguments, "selftest", adapter_selftest_json(result));
  return outcome_of_engine(result.passed(), true);
}

}  // namespace shadowbench
