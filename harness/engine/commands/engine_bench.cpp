#include "engine/commands/engine_bench.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/geometric.hpp>

#include "check/play_limits.hpp"
#include "io/errors.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"
#include "render/playback.hpp"

namespace shadowbench {
namespace {

/// An engine may leave out the maps that its camera does not see, so this one sees all of every light.
EngineCamera camera_over_lights(const std::shared_ptr<const Scenario>& scenario, std::uint32_t frames) {
  std::vector<glm::dvec4> spheres;
  for (World world(scenario); world.state().frame < frames; world.advance()) {
    for (const LightState& light : world.state().lights) spheres.emplace_back(light.position, light.range);
  }
  glm::dvec3 centre(0);
  for (const glm::dvec4& sphere : spheres) centre += glm::dvec3(sphere) / static_cast<double>(spheres.size());
  double radius = 1;
  for (const glm::dvec4& sphere : spheres)
    radius = std::max(radius, glm::distance(glm::dvec3(sphere), centre) + sphere.w);
  return EngineCamera::framing(centre, radius);
}

class WorkloadCount {
 public:
  WorkloadCount(const Workload& workload, const EngineBenchOptions& options, EngineBenchResult& result)
      : workload_(workload),
        result_(result),
        first_(is_replayed(*workload.scenario) ? 1 : options.warm_up),
        end_(is_replayed(*workload.scenario) ? workload.scenario->frames : first_ + options.frames) {
    if (first_ >= end_) throw InputError(printable(workload.name) + ": has no frame to count after frame 0");
  }

  void count_engine(Engine& engine) {
    const EnginePlay played =
        engine.play(workload_.scenario,
                    {.frames = end_, .counting_camera = camera_over_lights(workload_.scenario, end_)});
    const std::string name = printable(workload_.name);
    if (played.error) {
      result_.problems.push_back(fmt::format("{}: {}", name, *played.error));
      return;
    }
    if (const auto frame = played.faulty_frame()) {
      result_.problems.push_back(fmt::format("{}: frame {}, {} {}", name, *frame, printable(engine.name()),
                                             played.frames[*frame].fault->cause));
    }
    ShadowDraws sum;
    std::uint32_t untested = 0;
    for (std::uint32_t frame = first_; frame < end_; ++frame) {
      const EngineFrame& found = played.frames[frame];
      if (!found.draws) {
        result_.counted = false;
        note("The adapter does not count draws, so the engine has no row.");
        return;
      }
      sum.cached += found.draws->cached;
      sum.invalidated += found.draws->invalidated;
      untested += played.is_step(frame) && !found.shown ? 1 : 0;
    }
    if (untested > 0)
      note(fmt::format("{}: on {} of the frames a map changed and no receiver showed it.", name, untested));
    add_row(engine.name(), sum.cached);
    add_row(engine.name() + " invalidated", sum.invalidated);
  }

  void count_policy(Graphics& graphics, const PolicySource& policy) {
    Playback playback(graphics, workload_.scenario);
    ShadowMaps shadows(playback, RecorderKind::indirect, policy.make());
    double sum = 0;
    for (std::uint32_t frame = 0; frame < end_; ++frame) {
      playback.advance();
      const FrameSample sample = shadows.draw(Execution::record_only);
      if (frame >= first_) sum += static_cast<double>(sample.counters.draws);
    }
    add_row(policy.name, sum);
  }

 private:
  void add_row(const std::string& cache, double sum) {
    result_.counts.push_back({workload_.name, cache, sum / (end_ - first_), end_ - first_});
  }

  void note(const std::string& sentence) {
    if (std::ranges::count(result_.unmeasured, sentence) == 0) result_.unmeasured.push_back(sentence);
  }

  const Workload& workload_;
  EngineBenchResult& result_;
  std::uint32_t first_;
  std::uint32_t end_;
};

}  // namespace

EngineBenchResult count_shadow_draws(Engine& engine, std::span<const Workload> workloads,
                                     const EngineBenchOptions& options) {
  EngineBenchResult result{.environment = current_environment(engine.graphics()), .engine = engine.info()};
  result.unmeasured = {
      "CPU and GPU time, faces and texels are not measured: the exchange gives only a count of draws.",
      "The engine's shadow draws are its draws less those of the same scene without shadows. It may count a "
      "block as one draw, where a policy counts each instance."};
  for (const Workload& workload : workloads) {
    if (const auto lacks = unmet_needs(scenario_needs(workload.scenario), engine.info()); !lacks.empty())
      throw InputError(
          fmt::format("{}: the adapter lacks {}", printable(workload.name), fmt::join(lacks, ", ")));
    refuse_oversized_twin(engine.graphics(), *workload.scenario, World(workload.scenario).state(), {});
  }
  for (const Workload& workload : workloads) {
    WorkloadCount count(workload, options, result);
    count.count_engine(engine);
    for (const PolicySource& policy : options.policies) count.count_policy(engine.graphics(), policy);
  }
  return result;
}

}  // namespace shadowbench
