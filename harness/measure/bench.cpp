#include "measure/bench.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/stopwatch.hpp"
#include "measure/interruptions.hpp"
#include "measure/run_limits.hpp"
#include "render/atlas_comparer.hpp"
#include "scene/world.hpp"

namespace shadowbench {
namespace {

/// Without a frame count: the frames that every run plays after the warm-up, and takes its counters from.
/// They are an untimed and a timed frame for each turn that an interval needs.
constexpr std::uint32_t FEWEST_FRAMES = 2 * FEWEST_FOR_INTERVAL;
constexpr std::uint32_t MOST_FRAMES = 20'000;
constexpr std::uint32_t WANTED_BLOCKS = 20;
constexpr std::uint32_t SHORTEST_BLOCK = 2;
constexpr std::uint32_t LONGEST_BLOCK = 64;

/// One turn: frames that bring the case back into the processor's caches, then timed ones.
struct Block {
  std::uint32_t untimed = 0;
  std::uint32_t timed = 0;
};

/// A short script is played whole in each turn, so that each of its steps weighs the same.
bool is_played_whole(const Scenario& scenario) {
  return is_replayed(scenario) && scenario.frames <= LONGEST_BLOCK;
}

/// A script's noise shows only between passes.
constexpr std::uint32_t FEWEST_PASSES = 2;

/// A short run has short blocks, so that there are enough of them for an interval.
Block block_for(const Scenario& scenario, double frames_in_all) {
  if (is_played_whole(scenario)) return {0, scenario.frames - 1};
  frames_in_all = std::max<double>(frames_in_all, FEWEST_PASSES * script_frames(scenario));
  const std::uint32_t shortest =
      frames_in_all < (SHORTEST_BLOCK + 1) * FEWEST_FOR_INTERVAL ? 1 : SHORTEST_BLOCK;
  const auto timed =
      static_cast<std::uint32_t>(std::clamp<double>(frames_in_all / WANTED_BLOCKS, shortest, LONGEST_BLOCK));
  // In a script, untimed frames could fall on just those that have edits.
  return {is_replayed(scenario) ? 0 : std::clamp(timed / 4, 1U, 8U), timed};
}

/// Something timed beside the cases, to hold them against.
struct Yardstick {
  std::function<double()> sample_us;
  SampleBlocks samples;

  void take_turn(Block block) {
    for (std::uint32_t frame = 0; frame < std::max(block.untimed, 1U); ++frame) sample_us();
    std::vector<double>& timed = samples.emplace_back(block.timed);
    for (double& sample : timed) sample = sample_us();
  }
};

Yardstick floor_yardstick(const std::vector<glm::mat4>& models) {
  return {[first = models, second = models] {
    // Called through a volatile pointer, the comparison can be neither hoisted nor dropped.
    static int (*volatile compare)(const void*, const void*, std::size_t) = std::memcmp;
    const Stopwatch span;
    if (!first.empty()) compare(first.data(), second.data(), first.size() * sizeof(glm::mat4));
    return span.microseconds();
  }};
}

class SampledCase {
 public:
  SampledCase(Graphics& graphics, const Workload& workload, const CaseSpec& spec, Execution execution,
              std::uint32_t counted_frames)
      : id_(case_id(workload.name, spec)),
        frames_to_count_(counted_frames),
        script_frames_(script_frames(*workload.scenario)) {
    attempt([&] { timed_.emplace(graphics, workload.scenario, spec, execution); });
  }

  [[nodiscard]] const TimedCase& timed() const { return *timed_; }
  [[nodiscard]] bool failed() const { return failure_.has_value(); }
  [[nodiscard]] const FailedCase& failure() const { return *failure_; }

  void warm_up() {
    attempt([this] { timed_->play_frame(); });
  }

  void catch_up() {
    attempt([this] { timed_->play_still_frames(); });
  }

  void take_turn(Block block) {
    attempt([&] { sample(block); });
  }

  [[nodiscard]] CaseResult result() const {
    CaseResult result{.id = id_,
                      .frames = timed_frames_,
                      .cpu_us = summary_of(cpu_us_),
                      .counters = totals_,
                      .policy_bytes = policy_bytes_};
    if (gpu_timed_) result.gpu_us = summary_of(gpu_us_);
    result.atlas_bytes = atlas_bytes_;
    result.static_layer_bytes = timed_->has_static_layer() ? atlas_bytes_ : 0;
    result.script_frames = script_frames_;
    result.uncached_views = uncached_views_;
    for (double& counter : result.counters) counter /= counted_frames_;
    result.p99 = {percentile_99(cpu_us_), gpu_timed_ ? std::optional(percentile_99(gpu_us_)) : std::nullopt,
                  percentile_99(draws_), percentile_99(faces_)};
    return result;
  }

 private:
  [[nodiscard]] TimeSummary summary_of(const SampleBlocks& blocks) const {
    if (script_frames_ == 0) return summarize(blocks);
    std::vector<double> samples = all_samples(blocks);
    mend_script_samples(samples, script_frames_);
    return summarize_script(samples, script_frames_);
  }

  void attempt(const std::function<void()>& work) {
    if (failure_) return;
    try {
      work();
    } catch (const PolicyError& error) {
      failure_ = {id_, error.what()};
      timed_.reset();
    }
  }

  void sample(Block block) {
    const InterruptionWatch watch;
    for (std::uint32_t frame = 0; frame < block.untimed; ++frame) count(timed_->play_counted_frame());
    cpu_us_.emplace_back().reserve(block.timed);
    for (SampleBlocks* samples : {&gpu_us_, &draws_, &faces_}) samples->emplace_back().reserve(block.timed);
    for (std::uint32_t frame = 0; frame < block.timed; ++frame) {
      const FrameSample sample = timed_->play_counted_frame();
      count(sample);
      cpu_us_.back().push_back(sample.cpu_us);
      gpu_us_.back().push_back(sample.gpu_us.value_or(0));
      draws_.back().push_back(static_cast<double>(sample.counters.draws));
      faces_.back().push_back(static_cast<double>(sample.counters.faces));
      gpu_timed_ = gpu_timed_ && sample.gpu_us.has_value();
    }
    if (script_frames_ == 0) watch.mend(cpu_us_.back());
    timed_frames_ += block.timed;
    policy_bytes_ = std::max<std::uint64_t>(policy_bytes_, timed_->policy_bytes());
  }

  void count(const FrameSample& sample) {
    if (counted_frames_ == frames_to_count_) return;
    ++counted_frames_;
    add_counters(totals_, sample.counters);
    uncached_views_ =
        std::max<std::uint64_t>(uncached_views_, timed_->maps().policy().uncached_views().size());
    atlas_bytes_ = std::max(atlas_bytes_, atlas_bytes(timed_->state()));
  }

  CaseId id_;
  std::optional<TimedCase> timed_;
  std::optional<FailedCase> failure_;
  std::uint32_t frames_to_count_;
  std::uint32_t script_frames_;
  std::uint64_t atlas_bytes_ = 0;
  std::uint32_t counted_frames_ = 0;
  std::uint32_t timed_frames_ = 0;
  CounterMeans totals_{};
  std::uint64_t policy_bytes_ = 0;
  std::uint64_t uncached_views_ = 0;
  SampleBlocks cpu_us_;
  SampleBlocks gpu_us_;
  SampleBlocks draws_;
  SampleBlocks faces_;
  bool gpu_timed_ = true;
};

class WorkloadBench {
 public:
  WorkloadBench(Graphics& graphics, const Workload& workload, const BenchOptions& options,
                std::function<void(double)> progress)
      : graphics_(graphics), workload_(workload), options_(options), progress_(std::move(progress)) {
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

  BenchResult run() {
    const double frame_seconds = warm_up();
    const double frames_that_fit = options_.seconds / std::max(frame_seconds, 1e-9);
    take_turns(block_for(*workload_.scenario, options_.frames ? *options_.frames : frames_that_fit));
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
  /// Gives the seconds that the last frame took, over all cases.
  double warm_up() {
    const std::uint32_t frames = is_replayed(*workload_.scenario) ? 1 : std::max(options_.warm_up, 1U);
    double seconds = 0;
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      progress_(0);
      const Stopwatch span;
      for (SampledCase& sampled : cases_) sampled.warm_up();
      seconds = span.seconds();
    }
    return seconds;
  }

  /// From 0, and at 1 or more it is time to stop.
  [[nodiscard]] double share_done(std::uint32_t timed, std::uint32_t played, double seconds) const {
    const double by_time = std::max(seconds / options_.seconds, double{1} * timed / MOST_FRAMES);
    const double done = options_.frames ? double{1} * timed / *options_.frames
                                        : std::min(by_time, double{1} * played / FEWEST_FRAMES);
    const std::uint32_t pass = script_frames(*workload_.scenario);
    if (pass == 0 || timed == 0) return done;
    const double passes = double{1} * timed / pass;
    const double by_passes = passes / std::ceil(passes);
    if (options_.frames) return std::min(done, by_passes);
    const double most_seconds = std::max(options_.most_script_seconds, options_.seconds);
    if (timed < pass) return std::max(std::min(done, passes / FEWEST_PASSES), seconds / most_seconds);
    if (timed == pass && FEWEST_PASSES * seconds > most_seconds) return 1;
    return std::min({done, by_passes, passes / FEWEST_PASSES});
  }

  void take_turns(Block whole_block) {
    const Stopwatch clock;
    const std::uint32_t pass = script_frames(*workload_.scenario);
    std::uint32_t timed = 0;
    std::uint32_t played = 0;
    for (std::size_t round = 0;; ++round) {
      const double done = share_done(timed, played, clock.seconds());
      // The yardsticks need one round, even if every case failed while warming up.
      if (done >= 1 || (round > 0 && std::ranges::all_of(cases_, &SampledCase::failed))) return;
      Block block = whole_block;
      if (pass > 0) {
        block.timed = std::min(block.timed, pass - timed % pass);
      } else if (options_.frames) {
        block.timed = std::min(block.timed, *options_.frames - timed);
      }
      // The order rotates and reverses, so that no case always follows the same neighbour.
      for (std::size_t turn = 0; turn < cases_.size(); ++turn) {
        progress_(done);
        const std::size_t step = round % 2 == 0 ? turn : cases_.size() - 1 - turn;
        cases_[(step + round / 2) % cases_.size()].take_turn(block);
      }
      for (Yardstick& yardstick : yardsticks_) yardstick.take_turn(block);
      timed += block.timed;
      played += block.untimed + block.timed;
    }
  }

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
  std::function<void(double)> progress_;
  SceneSummary scene_;
  std::vector<SampledCase> cases_;
  std::vector<Yardstick> yardsticks_;
};

void refuse_oversized_workload(const Graphics& graphics, const Workload& workload,
                               const BenchOptions& options) {
  std::vector<CaseSpec> cases = options.cases;
  if (options.bare_loop) cases.push_back({built_in_policy(std::string(UNCACHED_POLICY))});
  std::uint64_t frames = FEWEST_FRAMES;
  if (options.frames) {
    const Block block = block_for(*workload.scenario, *options.frames);
    frames = (std::uint64_t{*options.frames} + block.timed - 1) / block.timed * (block.untimed + block.timed);
  }
  const World world(workload.scenario);
  refuse_oversized_run(*workload.scenario, world.state(), cases, options.warm_up + frames);
  if (graphics.info().is_software()) refuse_oversized_atlases(world.state(), cases);
}

}  // namespace

BenchResult run_bench(Graphics& graphics, std::span<const Workload> workloads, const BenchOptions& options) {
  if (workloads.empty() || options.cases.empty()) throw InputError("the selection holds no case to time");
  for (const Workload& workload : workloads) refuse_oversized_workload(graphics, workload, options);

  BenchResult all;
  std::optional<Sweep> sweep = options.sweep;
  for (std::size_t index = 0; index < workloads.size(); ++index) {
    const std::string activity = fmt::format("timing {}", workloads[index].name);
    const auto progress = [&](double done) {
      if (!options.progress) return;
      options.progress((static_cast<double>(index) + done) / static_cast<double>(workloads.size()), activity);
    };
    BenchResult one = WorkloadBench(graphics, workloads[index], options, progress).run();
    if (sweep) {
      sweep->points.at(index).scene = one.scene;
      sweep->points.at(index).floor_us = one.floor_us;
    }
    if (index == 0) {
      all = std::move(one);
    } else {
      all.unplayed_frames = std::max(all.unplayed_frames, one.unplayed_frames);
      all.cases.insert(all.cases.end(), one.cases.begin(), one.cases.end());
      all.errors.insert(all.errors.end(), one.errors.begin(), one.errors.end());
    }
  }
  all.sweep = std::move(sweep);
  return all;
}

}  // namespace shadowbench
