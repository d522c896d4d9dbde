#include "measure/sweeps.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "scene/scene_flags.hpp"

namespace shadowbench {
namespace {

/// Sizes grow only while a sweep stays within a few seconds.
constexpr std::uint64_t MOST_SWEPT_PAIRS = 20'000;
constexpr double SECONDS_PER_SIZE = 0.08;
constexpr double SECONDS_PER_MOVER_COUNT = 0.25;

std::vector<GenerateOptions> scene_sizes(const GenerateOptions& scene) {
  std::vector<GenerateOptions> sizes = {scene};
  const auto add = [&](std::uint64_t meshes, std::uint64_t point_lights) {
    const bool grows = meshes > scene.meshes || point_lights > scene.point_lights;
    const bool too_large = meshes * (point_lights + scene.spot_lights) > MOST_SWEPT_PAIRS;
    if ((grows && too_large) || meshes < std::max({2U, scene.cutouts, scene.churn, scene.deforming,
                                                   scene.meshes - most_movers(scene)}))
      return;
    GenerateOptions sized = scene;
    sized.meshes = static_cast<std::uint32_t>(meshes);
    sized.point_lights = static_cast<std::uint32_t>(point_lights);
    if (std::find(sizes.begin(), sizes.end(), sized) == sizes.end()) sizes.push_back(sized);
  };
  const std::uint64_t meshes = scene.meshes;
  for (const std::uint64_t count : {meshes / 4, meshes * 4, meshes * 16}) add(count, scene.point_lights);
  if (scene.point_lights > 0) {
    for (const std::uint64_t lights : {1, 4, 16}) add(meshes, lights);
  }
  return sizes;
}

}  // namespace

void SweptWorkloads::add(const std::string& value, const GenerateOptions& scene, const LoadOptions& options) {
  GenerateOptions others = scene;
  for (const SceneCount& count : SCENE_COUNTS) {
    if (count.key == sweep.key && count.value({}) == 0) count.visit(others, [](auto& number) { number = 0; });
  }
  const std::string name = (others.moves() ? motion_name(others) + "_" : "") + sweep.key + "=" + value;
  workloads.push_back({name, generate_scenario(scene, options)});
  sweep.points.push_back({value, name});
}

SweptWorkloads movers_sweep(GenerateOptions scene) {
  std::set<std::uint32_t> counts = {0, std::min(most_movers(scene), 1U)};
  for (const std::uint32_t one_in : {50, 20, 10, 5, 2, 1})
    counts.insert(std::min(scene.meshes / one_in, most_movers(scene)));
  SweptWorkloads swept{{"movers"}};
  for (const std::uint32_t movers : counts) {
    scene.movers = movers;
    swept.add(std::to_string(movers), scene);
  }
  return swept;
}

std::vector<BenchResult> quick_sweeps(Graphics& graphics, const GenerateOptions& scene,
                                      BenchOptions options) {
  const auto is_indirect = [](const CaseSpec& spec) { return spec.recorder == RecorderKind::indirect; };
  if (std::any_of(options.cases.begin(), options.cases.end(), is_indirect)) {
    std::erase_if(options.cases, [&](const CaseSpec& spec) {
      return !is_indirect(spec) && spec.policy.name != UNCACHED_POLICY;
    });
  }
  const Execution asked = std::exchange(options.execution, Execution::record_only);
  options.seconds = SECONDS_PER_SIZE;
  const MeasureProgress progress = std::exchange(options.progress, nullptr);

  const std::vector<GenerateOptions> sizes = scene_sizes(scene);
  std::vector<BenchResult> sweep;
  for (const GenerateOptions& sized : sizes) {
    if (progress)
      progress(static_cast<double>(sweep.size()) / static_cast<double>(sizes.size()), "timing other sizes");
    std::vector<Workload> workloads = standard_workloads(sized);
    std::erase_if(workloads,
                  [](const Workload& workload) { return workload.scenario->generated->moving_lights > 0; });
    sweep.push_back(run_bench(graphics, workloads, options));
  }

  SweptWorkloads movers = movers_sweep(scene);
  if (std::ranges::any_of(options.cases, is_indirect)) std::erase_if(options.cases, std::not_fn(is_indirect));
  if (graphics.info().type != "software") options.execution = asked;
  options.seconds = SECONDS_PER_MOVER_COUNT;
  options.progress = progress;
  options.sweep = std::move(movers.sweep);
  sweep.push_back(run_bench(graphics, movers.workloads, options));
  return sweep;
}

}  // namespace shadowbench
