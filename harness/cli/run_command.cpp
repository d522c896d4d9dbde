#include <fmt/format.h>

#include "cli/bench_flags.hpp"
#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/given_words.hpp"
#include "cli/run_stamp.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "measure/scaling.hpp"
#include "report/bench_report.hpp"
#include "report/check_report.hpp"
#include "report/ci_formats.hpp"
#include "report/report_files.hpp"
#include "report/savings.hpp"

namespace shadowbench {
namespace {

/// The command line as `check` would get it. The scene flags and recorders are for the timings alone: at
/// another size no golden would match.
Arguments checking_arguments(const Arguments& arguments) {
  const std::vector<Flag> flags = joined_flags({{cache_flag(CHECKED_POLICIES),
                                                 blind_flag(),
                                                 filter_flag(),
                                                 golden_flag(),
                                                 out_flag(),
                                                 {"allow-outside-files", "", ""}},
                                                device_flags()});
  return {flags, given_words_and_operands(arguments, flags)};
}

/// So that a folder which cannot be made is known before the work, and not after it.
void make_folder(const std::filesystem::path& folder) {
  if (std::error_code error; !create_directories(folder, error) && error) {
    throw OutputError(
        fmt::format("{}: cannot make the folder: {}", printable(folder.string()), error.message()));
  }
}

/// Each stage's results are written as soon as it ends, so they outlast a failure in a later one.
class FullRun {
 public:
  explicit FullRun(const Arguments& arguments)
      : arguments_(arguments),
        out_(out_folder(arguments)),
        history_(arguments.text("history")),
        shard_(selected_shard(arguments)),
        timing_(bench_options(arguments, line_)),
        workloads_(generated_workloads(arguments)) {
    const Arguments checking = checking_arguments(arguments);
    checking_ = check_options(checking, line_);
    scenarios_ = load_scenarios(sharded(selected_files(checking), shard_.value_or(Shard())), checking);
    if (history_ && arguments.has("blind")) {
      throw InputError(
          "--blind does not go with --history: a planted fault's times would pass for the commit's");
    }
    for (const char* flag : {"commit", "machine"}) {
      if (arguments.has(flag) && !history_) throw InputError(fmt::format("--{} needs --history", flag));
    }
  }

  Outcome run() {
    supervise_timed_plugins(arguments_);
    Graphics graphics(device_options(arguments_));
    make_folder(out_);
    if (history_) make_folder(*history_);
    if (shard_.value_or(Shard()).index == 1) {
      time_workloads(graphics);
    } else {
      // An earlier run's timings must not pass for this one's.
      for (const char* name : {"bench.json", "scaling.json"}) remove(out_ / name);
    }
    check(graphics);
    if (history_) results_.history = read_history(*history_);

    for (const BenchResult& bench : results_.benches) {
      print_text(arguments_, "\n" + terminal_passages(saving_passages(bench)));
    }
    const std::filesystem::path page = write_reports(out_, results_);
    print_text(arguments_,
               fmt::format("\n{}The report is {}\n", results_text(results_), printable(page.string())));
    write_json_result(arguments_, results_json(results_));
    return overall_standing(findings(results_)) == Standing::passed ? Outcome::passed : Outcome::regressed;
  }

 private:
  void time_workloads(Graphics& graphics) {
    const BenchResult& bench =
        results_.benches.emplace_back(bench_with_commands(graphics, workloads_, timing_, arguments_));
    line_.erase();
    print_text(arguments_, bench_text(bench) + "\n");
    write_file(out_ / "bench.json", bench_json(bench));

    BenchOptions sweep = timing_;
    std::erase_if(sweep.cases, [&bench](const CaseSpec& spec) {
      return std::ranges::any_of(
          bench.errors, [&spec](const FailedCase& failed) { return failed.id.cache == spec.policy.name; });
    });
    if (!sweep.cases.empty())
      results_.scaling = sweep_scene_sizes(graphics, generate_options(arguments_), sweep);
    write_file(out_ / "scaling.json", scaling_json(results_.scaling));
    // Last, since a plug-in that crashes in the sweep starts the timings again.
    if (history_) {
      add_to_history(*history_,
                     current_stamp(arguments_.text("commit"), arguments_.text("machine").value_or("")),
                     bench);
    }
  }

  void check(Graphics& graphics) {
    checking_.finished = [this](std::span<const ScenarioResult> entries) {
      line_.erase();
      print_text(arguments_, scenario_text(entries, false));
    };
    const CheckResult& result =
        results_.checks.emplace_back(check_shard(graphics, scenarios_, checking_, shard_));
    print_text(arguments_, check_summary_text(result));
    write_file(out_ / "check.json", check_json(result));
  }

  const Arguments& arguments_;
  ProgressLine line_;
  std::filesystem::path out_;
  std::optional<std::string> history_;
  std::optional<Shard> shard_;
  BenchOptions timing_;
  std::vector<Workload> workloads_;
  CheckOptions checking_;
  Scenarios scenarios_;
  Results results_;
};

}  // namespace

Command run_command() {
  const std::vector<Flag> flags = {
      out_flag(),
      {"history", "DIR", "add the timings to this folder, and plot its trends in the report"},
      {"commit", "ID", "the commit that --history records (default: the CI job's, else the checkout's)"},
      {"machine", "NAME", "a label that keeps this machine's history apart from others of its make"},
      {"shard", "I/N", "only part I of N of the scenarios; part 1 also takes the timings"},
      filter_flag(),
      golden_flag(),
      json_flag()};
  return {.name = "run",
          .operands = "[SCENE or FOLDER ...]",
          .summary = "time the standard workloads, check the scenarios, and write report.html",
          .example = "shadowbench run --out out --history history",
          .flags = joined_flags({flags, bench_flags(), scene_flags(), device_flags()}),
          .run = [](const Arguments& arguments) { return FullRun(arguments).run(); }};
}

}  // namespace shadowbench
