#include "sweeps.hpp"

#include <stdexcept>

#include <fmt/format.h>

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

benchmark::internal::Benchmark* register_family(const std::string& name, std::size_t workload,
                                                SweptArgument swept, const SweepBody& body) {
  const auto run = [=](benchmark::State& state) {
    try {
      const GenerateOptions scene{.meshes = static_cast<std::uint32_t>(state.range(meshes_argument)),
                                  .point_lights = static_cast<std::uint32_t>(state.range(lights_argument))};
      body(state, workload_of(generate_scenario(standard_scenes(scene).at(workload))));
      state.SetComplexityN(state.range(swept));
    } catch (const DeviceError&) {
      throw;
    } catch (const std::exception& error) {
      throw BenchmarkError(fmt::format("{}/lights:{}/meshes:{} failed: {}", name,
                                       state.range(lights_argument), state.range(meshes_argument),
                                       error.what()));
    }
  };
  return benchmark::RegisterBenchmark(name.c_str(), run)
      ->ArgNames({"lights", "meshes"})
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond)
      ->Complexity();
}

}  // namespace

void register_sweeps(const std::string& name, std::int64_t most_meshes, const SweepBody& body,
                     SweptWorkloads workloads) {
  const GenerateOptions yard;
  const std::vector<GenerateOptions> scenes = standard_scenes(yard);
  for (std::size_t workload = 0; workload < (workloads == SweptWorkloads::all ? scenes.size() : 1);
       ++workload) {
    const std::string family = motion_name(scenes[workload]) + "/" + name;
    auto* by_meshes = register_family(family, workload, meshes_argument, body);
    for (std::int64_t meshes = yard.meshes; meshes <= most_meshes; meshes *= 4) {
      by_meshes->Args({yard.point_lights, meshes});
    }
    auto* by_lights = register_family(family + "_by_lights", workload, lights_argument, body);
    for (const std::int64_t lights : {1, 2, 8, 16}) by_lights->Args({lights, yard.meshes});
  }
}

int run_benchmarks(int argc, char** argv, const std::vector<Flag>& flags,
                   const std::function<void(const Arguments&)>& prepare) {
  benchmark::Initialize(&argc, argv);
  try {
    const Arguments arguments(flags, std::vector<std::string>(argv + 1, argv + argc));
    static_cast<void>(arguments.operands(0, 0));
    prepare(arguments);
    return benchmark::RunSpecifiedBenchmarks() == 0 ? 2 : 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", argv[0], error.what());
    if (dynamic_cast<const BenchmarkError*>(&error) != nullptr) return 1;
    return dynamic_cast<const DeviceError*>(&error) != nullptr ? 3 : 2;
  }
}

}  // namespace shadowbench
