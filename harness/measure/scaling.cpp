#include "measure/scaling.hpp"

#include <algorithm>
#include <utility>

namespace shadowbench {
namespace {

/// Sizes grow only while a sweep stays within a few seconds.
constexpr std::uint64_t MOST_SWEPT_PAIRS = 20'000;
constexpr double SWEEP_SECONDS = 0.08;

std::vector<GenerateOptions> scene_sizes(const GenerateOptions& scene) {
  std::vector<GenerateOptions> sizes = {scene};
  const auto add = [&](std::uint64_t meshes, std::uint64_t point_lights) {
    const bool grows = meshes > scene.meshes || point_lights > scene.point_lights;
    const bool too_large = meshes * (point_lights + scene.spot_lights) > MOST_SWEPT_PAIRS;
    if ((grows && too_large) ||
        meshes < std::max({2U, scene.cutouts, scene.blocks, scene.churn, scene.deforming}))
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

std::vector<BenchResult> sweep_scene_sizes(Graphics& graphics, const GenerateOptions& scene,
                                           BenchOptions options) {
  const auto is_indirect = [](const CaseSpec& spec) { return spec.recorder == RecorderKind::indirect; };
  if (std::any_of(options.cases.begin(), options.cases.end(), is_indirect)) {
    std::erase_if(options.cases, [&](const CaseSpec& spec) {
      return !is_indirect(spec) && spec.policy.name != UNCACHED_POLICY;
    });
  }
  options.execution = Execution::record_only;
  options.seconds = SWEEP_SECONDS;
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
  return sweep;
}

}  // namespace shadowbench
