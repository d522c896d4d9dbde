#include "measure/bench.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/stopwatch.hpp"
#include "measure/rota.hpp"
#include "measure/run_limits.hpp"
#include "render/atlas_comparer.hpp"
#include "scene/world.hpp"

namespace shadowbench {
namespace {

Yardstick floor_yardstick(const std::vector<glm::mat4>& models) {
  return {[first = models, second = models] {
    // Called through a volatile pointer, the comparison can be neither hoisted nor dropped.
    static int (*volatile compare)(const void*, const void*, std::size_t) = std::memcmp;
    const Stopwatch span;
    if (!first.empty()) compare(first.data(), second.data(), first.size() * sizeof(glm::mat4));
    return span.microseconds();
  }};
}

/// The cases and yardsticks of one workload.
class WorkloadBench {
 public:
  WorkloadBench(Graphics& graphics, const Workload& workload, const BenchOptions& options)
      : graphics_(graphics), workload_(workload), options_(options) {
    const Scenario& scenario = *workload.scenario;
    const std::uint32_t counted =
        is_played_whole(scenario)
            ? script_frames(scenario)
            : options.frames.value_or(is_replayed(scenario) ? script_frames(scenario) : FEWEST_FRAMES);
    const World world(workload.scenario);
    scene_ = summarize_scene(workload.scenario, world.state());
    yardsticks_.push_back(floor_yardstick(world.state().casters.models));
    for (const CaseSpec& spec : options.cases) {
      cases_.emplace_back(graphics, workload, spec, options.execution, counted);
    }
    if (options.bare_loop) {
      const auto bare = std::make_shared<TimedCase>(graphics, workload.scenario,
                                                    CaseSpec{built_in_policy(std::string(UNCACHED_POLICY))},
                                                    Execution::record_only);
      yardsticks_.push_back({[bare] { return bare->time_bare_draws(); }});
    }
  }

  /// It must not move while the rota is in use.
  void join(Rota& rota) {
    for (SampledCase& sampled : cases_) rota.cases.push_back(&sampled);
    for (Yardstick& yardstick : yardsticks_) rota.yardsticks.push_back(&yardstick);
    rota.seconds += options_.seconds;
    rota.most_script_seconds += options_.most_script_seconds;
  }

  BenchResult finish() {
    BenchResult result{.environment = current_environment(graphics_),
                       .scene = scene_,
                       .record_only = options_.execution == Execution::record_only,
                       .floor_us = summarize(yardsticks_.front().samples).median};
    if (options_.bare_loop) result.bare_loop_us = summarize(yardsticks_.back().samples).median;
    std::vector<const TimedCase*> finished;
    for (SampledCase& sampled : cases_) {
      if (!result.record_only) sampled.catch_up();
      if (sampled.failed()) {
        result.errors.push_back(sampled.failure());
      } else {
        result.cases.push_back(sampled.result());
        finished.push_back(&sampled.timed());
      }
    }
    add_speedups(result.cases);
    if (!result.cases.empty()) {
      const std::uint32_t script = script_frames(*workload_.scenario);
      result.unplayed_frames = script - std::min(script, result.cases.front().frames);
    }
    if (!result.record_only && !finished.empty()) add_stale_texels(finished, result.cases);
    return result;
  }

 private:
  static void add_speedups(std::vector<CaseResult>& results) {
    const auto reference = std::find_if(results.begin(), results.end(),
                                        [](const CaseResult& result) { return result.id.is_reference(); });
    if (reference == results.end()) return;
    for (CaseResult& result : results) {
      if (result.cpu_us.median > 0) result.speedup = reference->cpu_us.median / result.cpu_us.median;
    }
  }

  /// Holds every atlas to a fresh redraw of the last frame, which also judges a case that is listed alone.
  void add_stale_texels(std::span<const TimedCase* const> finished, std::vector<CaseResult>& results) {
    std::optional<ShadowMaps> fresh;
    AtlasComparer comparer(graphics_);
    for (std::size_t index = 0; index < finished.size(); ++index) {
      const ShadowMaps& maps = finished[index]->maps();
      if (!fresh || !std::ranges::equal(fresh->views().views(), maps.views().views()))
        fresh.emplace(finished[index]->playback(), RecorderKind::indirect).draw_views_of(maps);
      std::uint64_t texels = 0;
      for (const FaceDifference& face : comparer.compare(maps, *fresh)) {
        texels += face.texels;
      }
      results[index].stale_texels = texels;
    }
  }

  Graphics& graphics_;
  const Workload& workload_;
  const BenchOptions& options_;
  SceneSummary scene_;
  std::vector<SampledCase> cases_;
  std::vector<Yardstick> yardsticks_;
};

/// `together` workloads like this one hold their memory at once.
void refuse_oversized_workload(const Graphics& graphics, const Workload& workload, std::size_t together,
                               const BenchOptions& options) {
  std::vector<CaseSpec> cases;
  for (std::size_t index = 0; index < together; ++index) {
    cases.insert(cases.end(), options.cases.begin(), options.cases.end());
    if (options.bare_loop) cases.push_back({built_in_policy(std::string(UNCACHED_POLICY))});
  }
  std::uint64_t frames = FEWEST_FRAMES;
  if (options.frames) {
    const Block block = block_for(*workload.scenario, *options.frames);
    frames = (std::uint64_t{*options.frames} + block.timed - 1) / block.timed * (block.untimed + block.timed);
  }
  const World world(workload.scenario);
  try {
    refuse_oversized_run(*workload.scenario, world.state(), cases, options.warm_up + frames);
    if (graphics.info().is_software()) refuse_oversized_atlases(world.state(), cases);
  } catch (const InputError& error) {
    if (together == 1) throw;
    throw InputError(
        fmt::format("{}. The {} values of --sweep are timed together, so fewer of those help too",
                    error.what(), together));
  }
}

std::vector<BenchResult> time_together(Graphics& graphics, std::span<const Workload> workloads,
                                       const BenchOptions& options, std::function<void(double)> progress) {
  std::vector<WorkloadBench> benches;
  benches.reserve(workloads.size());
  Rota rota{.frames = options.frames, .warm_up = options.warm_up, .progress = std::move(progress)};
  for (const Workload& workload : workloads) benches.emplace_back(graphics, workload, options).join(rota);
  play_rota(rota, *workloads.front().scenario);
  std::vector<BenchResult> results;
  results.reserve(benches.size());
  for (WorkloadBench& bench : benches) results.push_back(bench.finish());
  return results;
}

/// Of one result for each workload.
BenchResult joined_results(std::span<const BenchResult> results, std::optional<Sweep> sweep) {
  BenchResult all = results.front();
  for (const BenchResult& one : results.subspan(1)) {
    all.unplayed_frames = std::max(all.unplayed_frames, one.unplayed_frames);
    all.cases.insert(all.cases.end(), one.cases.begin(), one.cases.end());
    all.errors.insert(all.errors.end(), one.errors.begin(), one.errors.end());
  }
  for (std::size_t index = 0; sweep && index < results.size(); ++index) {
    sweep->points.at(index).scene = results[index].scene;
    sweep->points.at(index).floor_us = results[index].floor_us;
  }
  all.sweep = std::move(sweep);
  return all;
}

}  // namespace

BenchResult run_bench(Graphics& graphics, std::span<const Workload> workloads, const BenchOptions& options) {
  if (workloads.empty() || options.cases.empty()) throw InputError("the selection holds no case to time");
  const std::size_t together = options.sweep && is_budget_sweep(*options.sweep) ? workloads.size() : 1;
  for (const Workload& workload : workloads) refuse_oversized_workload(graphics, workload, together, options);

  std::vector<BenchResult> results;
  for (std::size_t first = 0; first < workloads.size(); first += together) {
    const std::string activity = "timing " + (together > 1 ? "the budgets" : workloads[first].name);
    const auto progress = [&](double done) {
      if (!options.progress) return;
      options.progress(std::lerp(first, first + together, done) / static_cast<double>(workloads.size()),
                       activity);
    };
    std::ranges::move(time_together(graphics, workloads.subspan(first, together), options, progress),
                      std::back_inserter(results));
  }
  return joined_results(results, options.sweep);
}

}  // namespace shadowbench
