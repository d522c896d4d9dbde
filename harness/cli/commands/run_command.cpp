#include <random>

#include <fmt/format.h>

#include "cli/bench_flags.hpp"
#include "cli/check_flags.hpp"
#include "cli/command.hpp"
#include "cli/common_flags.hpp"
#include "cli/level_flags.hpp"
#include "cli/result_output.hpp"
#include "cli/run_stamp.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "measure/sweeps.hpp"
#include "measure/view_bench.hpp"
#include "report/ci_formats.hpp"
#include "report/files/report_files.hpp"
#include "report/files/unfinished.hpp"
#include "report/savings.hpp"
#include "report/sections/bench_report.hpp"
#include "report/sections/check_report.hpp"
#include "scene/script.hpp"
#include "stir/stirrer.hpp"

namespace shadowbench {
namespace {

Flag run_shard_flag() {
  return {"shard", "I/N", "only part I of N of the scenarios; part 1 also takes the timings"};
}

/// The command line as `check` would get it. The scene flags and recorders are for the timings alone: at
/// another size no golden would match.
Arguments checking_arguments(const Arguments& arguments) {
  const std::vector<Flag> flags =
      joined_flags({{cache_flag(CHECKED_POLICIES), blind_flag(), filter_flag(), no_stir_flag(),
                     run_shard_flag(), golden_flag(), out_flag(), outside_files_flag()},
                    budget_flags(),
                    device_flags()});
  // A model has no goldens, so it is checked at the size at which it is timed.
  const std::optional<std::filesystem::path> level = timed_file(arguments);
  const std::vector<Flag> all =
      level && is_model_file(*level) ? joined_flags({flags, {{"size", "N"}}}) : flags;
  return {all, given_words_and_operands(arguments, all)};
}

/// So that a folder which cannot be made is known before the work, and not after it.
void make_folder(const std::filesystem::path& folder) {
  if (std::error_code error; !create_directories(folder, error) && error) {
    throw OutputError(
        fmt::format("{}: cannot make the folder: {}", printable(folder.string()), error.message()));
  }
}

RunFiles new_run_files(bool timed) {
  std::random_device random;
  RunFiles run{fmt::format("{:08x}{:08x}", random(), random()), {std::string(RUN_CHECK_FILE)}};
  if (timed) run.names.insert(run.names.end(), {std::string(RUN_BENCH_FILE), std::string(RUN_SCALING_FILE)});
  return run;
}

/// Each stage's results are written as soon as it ends, so they outlast a failure in a later one.
class FullRun {
 public:
  explicit FullRun(const Arguments& arguments)
      : arguments_(arguments),
        out_(out_folder(arguments)),
        history_(arguments.text("history")),
        shard_(selected_shard(arguments)),
        timing_(bench_options(arguments, line_)) {
    const Arguments checking = checking_arguments(arguments);
    checking_ = check_options(checking, line_);
    scenarios_ = load_scenarios(sharded(selected_files(checking), shard_.value_or(Shard())), checking);
    selection_ = sharded_selection(checking);
    choose_workloads(checking);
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
    const bool timed = shard_.value_or(Shard()).index == 1;
    files_ = new_run_files(timed);
    results_.stamps = {current_stamp(arguments_)};
    const RunStamp& stamp = results_.stamps.front();
    if (timed) {
      time_workloads(graphics);
    } else {
      // An earlier run's timings must not pass for this one's.
      for (const std::string_view name : {RUN_BENCH_FILE, RUN_SCALING_FILE}) remove(out_ / name);
    }
    for (const std::string_view name : {RUN_BENCH_FILE, RUN_SCALING_FILE}) mark_finished(out_ / name);
    check(graphics);
    if (history_) results_.history = read_history(*history_);

    // Many scenarios have scrolled the savings off the screen.
    if (timed && !level_)
      print_text(arguments_, "\n" + terminal_passages(saving_passages(results_.benches.front())));
    for (const BenchResult* bench : swept_benches(results_))
      print_text(arguments_, "\n" + terminal_passages(saving_passages(*bench)));
    // Before the reports, so that an earlier result never stands beside a new page.
    write_json_result(arguments_,
                      with_origin(results_json(results_), {.selection = selection_, .stamp = stamp}));
    const std::filesystem::path page = write_reports(out_, results_);
    print_text(arguments_,
               fmt::format("\n{}The report is {}\n", results_text(results_), printable(page.string())));
    return outcome_of(results_);
  }

 private:
  /// The one operand, if it is a model or a scenario that imports one. Else null.
  [[nodiscard]] std::shared_ptr<const Scenario> given_level(const Arguments& checking) const {
    const std::optional<std::filesystem::path> file = timed_file(arguments_);
    if (!file) return nullptr;
    const bool as_checked =
        !scenarios_.empty() && !arguments_.has("frames") && arguments_.has("size") == checking.has("size");
    std::shared_ptr<const Scenario> scenario =
        as_checked ? scenarios_.front() : load_scenario(*file, load_options(arguments_));
    return scenario->script->imported.entries.empty() ? nullptr : scenario;
  }

  void choose_workloads(const Arguments& checking) {
    const std::shared_ptr<const Scenario> scenario = given_level(checking);
    if (!scenario) {
      workloads_ = generated_workloads(arguments_);
      if (workloads_.size() > 1) {
        if (auto walking = walking_workload(generate_options(arguments_), load_options(arguments_)))
          workloads_.push_back(std::move(*walking));
      }
      if (arguments_.operands(0, SIZE_MAX).empty()) return;
      fmt::print(stderr,
                 "note: the files are checked, and a generated scene is timed. run times a model, or a "
                 "scenario that imports one, if it is given alone and without the flags of a generated "
                 "scene; bench times any scenario\n");
      return;
    }
    level_.emplace(scenario);
    workloads_ = {workload_of(level_->under(arguments_))};
    // Any cache wins where nothing moves, so the advice needs a workload in which something does.
    const bool is_still =
        workloads_.front().scenario == scenario && !scenario->scripted && needs_stirring(*scenario);
    if (is_still && level_->movers().seen_casters() > 0)
      workloads_.push_back(workload_of(level_->movers().scene(1, 0)));
  }

  void time_workloads(Graphics& graphics) {
    if (level_ && !arguments_.has("recorder")) {
      timing_.cases = telling_cases(timing_.cases);
      // The advice does not use it, and there it would take as long as all the other cases together.
      if (graphics.info().is_software())
        std::erase_if(timing_.cases,
                      [](const CaseSpec& spec) { return spec.recorder == RecorderKind::direct; });
    }
    BenchResult& bench =
        results_.benches.emplace_back(bench_with_commands(graphics, workloads_, timing_, arguments_));
    if (!bench.record_only) bench.picture = write_scene_picture(graphics, workloads_.front().scenario, out_);
    line_.erase();
    print_text(arguments_, bench_text(bench) + "\n");
    write_file(out_ / RUN_BENCH_FILE,
               with_origin(bench_json(bench), {.run = files_, .stamp = results_.stamps.front()}));

    BenchOptions sweep = timing_;
    std::erase_if(sweep.cases, [&bench](const CaseSpec& spec) {
      return std::ranges::any_of(
          bench.errors, [&spec](const FailedCase& failed) { return failed.id.cache == spec.policy.name; });
    });
    if (!sweep.cases.empty()) {
      results_.scaling = level_ ? quick_sweeps(graphics, level_->movers(), sweep)
                                : quick_sweeps(graphics, generate_options(arguments_), sweep,
                                               {.budget = budget_overrides(arguments_),
                                                .packing = packing_overrides(arguments_)});
    }
    write_file(out_ / RUN_SCALING_FILE, with_origin(scaling_json(results_.scaling), {files_}));
    // Last, since a plug-in that crashes in the sweep starts the timings again.
    if (history_) add_to_history(*history_, current_stamp(arguments_), bench);
  }

  void check(Graphics& graphics) {
    checking_.finished = [this](std::span<const ScenarioResult> entries) {
      line_.erase();
      print_text(arguments_, scenario_text(entries, false));
    };
    const CheckResult& result =
        results_.checks.emplace_back(check_shard(graphics, scenarios_, checking_, shard_));
    print_text(arguments_, check_summary_text(result));
    write_file(out_ / RUN_CHECK_FILE,
               with_origin(check_json(result), {files_, selection_, results_.stamps.front()}));
  }

  const Arguments& arguments_;
  ProgressLine line_;
  std::filesystem::path out_;
  std::optional<std::string> history_;
  std::optional<Shard> shard_;
  BenchOptions timing_;
  std::optional<TimedLevel> level_;
  std::vector<Workload> workloads_;
  CheckOptions checking_;
  Scenarios scenarios_;
  std::optional<ShardedSelection> selection_;
  RunFiles files_;
  Results results_;
};

}  // namespace

Command run_command() {
  const std::vector<Flag> flags = {
      out_flag(),
      {"history", "DIR", "add the timings to this folder, and plot its trends in the report"},
      {"commit", "ID", "the commit that --history records (default: the CI job's, else the checkout's)"},
      {"machine", "NAME", "a label that keeps this machine's history apart from others of its make"},
      run_shard_flag(),
      filter_flag(),
      no_stir_flag(),
      golden_flag(),
      json_flag()};
  return {.name = "run",
          .operands = "[SCENE or FOLDER ...]",
          .summary = "time a level or the standard workloads, check the caches, and say which to use",
          .example = "shadowbench run level.glb --out out",
          .flags = joined_flags({flags, bench_flags(), scene_flags(), device_flags()}),
          .run = [](const Arguments& arguments) { return FullRun(arguments).run(); }};
}

}  // namespace shadowbench
