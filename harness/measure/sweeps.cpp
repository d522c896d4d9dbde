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
constexpr double LEAST_SECONDS_PER_MOVER_COUNT = 0.25;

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

std::set<std::uint32_t> mover_counts(std::uint32_t meshes, std::uint32_t most) {
  std::set<std::uint32_t> counts = {0, std::min(most, 1U)};
  for (const std::uint32_t one_in : {50, 20, 10, 5, 2, 1}) counts.insert(std::min(meshes / one_in, most));
  return counts;
}

bool is_indirect(const CaseSpec& spec) {
  return spec.recorder == RecorderKind::indirect;
}

BenchResult time_movers(Graphics& graphics, SweptWorkloads movers, BenchOptions options) {
  if (std::ranges::any_of(options.cases, is_indirect)) std::erase_if(options.cases, std::not_fn(is_indirect));
  const bool is_software = graphics.info().is_software();
  if (is_software) options.execution = Execution::record_only;
  // Submitted frames wait for the device, so it takes longer to get enough of them.
  options.seconds = std::max(LEAST_SECONDS_PER_MOVER_COUNT, options.seconds / (is_software ? 8 : 2));
  options.sweep = std::move(movers.sweep);
  return run_bench(graphics, movers.workloads, options);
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

void SweptWorkloads::add(const std::string& value, std::shared_ptr<const Scenario> level) {
  GenerateOptions others = held_motion(*level).value_or(GenerateOptions());
  if (sweep.key == "movers") others.movers = 0;
  if (sweep.key == "moving_lights") others.moving_lights = 0;
  const std::string name = (others.moves() ? motion_name(others) + "_" : "") + sweep.key + "=" + value;
  workloads.push_back({name, std::move(level)});
  sweep.points.push_back({value, name});
}

SweptWorkloads movers_sweep(GenerateOptions scene, const LoadOptions& overrides) {
  SweptWorkloads swept{{"movers"}};
  for (const std::uint32_t movers : mover_counts(scene.meshes, most_movers(scene))) {
    scene.movers = movers;
    swept.add(std::to_string(movers), scene, overrides);
  }
  return swept;
}

std::vector<CaseSpec> telling_cases(std::vector<CaseSpec> cases) {
  if (std::ranges::any_of(cases, is_indirect))
    std::erase_if(cases, [](const CaseSpec& spec) {
      return !is_indirect(spec) && spec.policy.name != UNCACHED_POLICY;
    });
  return cases;
}

std::vector<BenchResult> quick_sweeps(Graphics& graphics, const LevelMovers& level,
                                      const BenchOptions& options) {
  if (level.seen_casters() == 0) return {};
  SweptWorkloads swept{{"movers"}};
  for (const std::uint32_t movers : mover_counts(level.seen_casters(), level.seen_casters()))
    swept.add(std::to_string(movers), level.scene(movers, 0));
  return {time_movers(graphics, std::move(swept), options)};
}

std::vector<BenchResult> quick_sweeps(Graphics& graphics, const GenerateOptions& scene, BenchOptions options,
                                      const LoadOptions& overrides) {
  const BenchOptions asked = options;
  options.cases = telling_cases(options.cases);
  options.execution = Execution::record_only;
  options.seconds = SECONDS_PER_SIZE;
  const MeasureProgress progress = std::exchange(options.progress, nullptr);

  const std::vector<GenerateOptions> sizes = scene_sizes(scene);
  std::vector<BenchResult> sweep;
  for (const GenerateOptions& sized : sizes) {
    if (progress)
      progress(static_cast<double>(sweep.size()) / static_cast<double>(sizes.size()), "timing other sizes");
    std::vector<Workload> workloads = standard_workloads(sized, overrides);
    std::erase_if(workloads,
                  [](const Workload& workload) { return workload.scenario->generated->moving_lights > 0; });
    sweep.push_back(run_bench(graphics, workloads, options));
  }

  sweep.push_back(time_movers(graphics, movers_sweep(scene, overrides), asked));
  return sweep;
}

}  // namespace shadowbench
