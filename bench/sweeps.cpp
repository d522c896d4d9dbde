#include "sweeps.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "cli/common_flags.hpp"
#include "cli/sweep_flag.hpp"
#include "io/errors.hpp"

namespace shadowbench {
namespace {

/// Ends the program. After SkipWithError, Google Benchmark 1.7 exits with 0, or crashes in the complexity
/// fit if a whole family failed.
class BenchmarkError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum SweptArgument : std::uint8_t { lights_argument, meshes_argument };

void run_or_end(const std::string& name, const std::function<void()>& work) {
  try {
    work();
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception& error) {
    throw BenchmarkError(fmt::format("{} failed: {}", name, error.what()));
  }
}

benchmark::internal::Benchmark* register_timed(const std::string& name,
                                               const std::function<void(benchmark::State&)>& run) {
  return benchmark::RegisterBenchmark(name.c_str(), run)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

benchmark::internal::Benchmark* register_family(const std::string& name, std::size_t workload,
                                                SweptArgument swept, const SweepBody& body) {
  const auto run = [=](benchmark::State& state) {
    const GenerateOptions scene{.meshes = static_cast<std::uint32_t>(state.range(meshes_argument)),
                                .point_lights = static_cast<std::uint32_t>(state.range(lights_argument))};
    run_or_end(fmt::format("{}/lights:{}/meshes:{}", name, scene.point_lights, scene.meshes),
               [&] { body(state, workload_of(generate_scenario(standard_scenes(scene).at(workload)))); });
    state.SetComplexityN(state.range(swept));
  };
  return register_timed(name, run)->ArgNames({"lights", "meshes"})->Complexity();
}

void register_families(const std::string& name, std::int64_t most_meshes, const SweepBody& body,
                       Motions motions) {
  const GenerateOptions yard;
  const std::vector<GenerateOptions> scenes = standard_scenes(yard);
  for (std::size_t workload = 0; workload < (motions == Motions::all ? scenes.size() : 1); ++workload) {
    const std::string family = motion_name(scenes[workload]) + "/" + name;
    auto* by_meshes = register_family(family, workload, meshes_argument, body);
    for (std::int64_t meshes = yard.meshes; meshes <= most_meshes; meshes *= 4) {
      by_meshes->Args({yard.point_lights, meshes});
    }
    auto* by_lights = register_family(family + "_by_lights", workload, lights_argument, body);
    for (const std::int64_t lights : {1, 2, 8, 16}) by_lights->Args({lights, yard.meshes});
  }
}

BenchmarkScenes benchmark_scenes(const Arguments& arguments) {
  if (const auto swept = selected_sweep(arguments)) return {swept->workloads, true};
  if (const Words words = given_words(arguments, scene_flags()); !words.empty())
    throw InputError(fmt::format("{} needs --sweep", words.front()));
  return {movers_sweep({}).workloads};
}

}  // namespace

void register_sweeps(const BenchmarkScenes& scenes, const std::string& name, std::int64_t most_meshes,
                     const SweepBody& body, Motions motions) {
  if (!scenes.swept_only) register_families(name, most_meshes, body, motions);
  if (!scenes.swept_only && motions == Motions::still) return;
  for (const Workload& workload : scenes.swept) {
    const std::string title = workload.name + "/" + name;
    register_timed(title,
                   [=](benchmark::State& state) { run_or_end(title, [&] { body(state, workload); }); });
  }
}

int run_benchmarks(int argc, char** argv, const std::vector<Flag>& flags,
                   const std::function<void(const Arguments&, const BenchmarkScenes&)>& prepare) {
  benchmark::Initialize(&argc, argv);
  try {
    const Arguments arguments(joined_flags({flags, {sweep_flag()}, scene_flags()}),
                              std::vector<std::string>(argv + 1, argv + argc));
    static_cast<void>(arguments.operands(0, 0));
    if (arguments.has("frames")) throw InputError("--frames: use --benchmark_min_time in its place");
    prepare(arguments, benchmark_scenes(arguments));
    return benchmark::RunSpecifiedBenchmarks() == 0 ? 2 : 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", argv[0], error.what());
    if (dynamic_cast<const BenchmarkError*>(&error) != nullptr) return 1;
    return dynamic_cast<const DeviceError*>(&error) != nullptr ? 3 : 2;
  }
}

}  // namespace shadowbench
