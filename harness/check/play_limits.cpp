#include "check/play_limits.hpp"

#include <vector>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "measure/run_limits.hpp"
#include "results/policy_names.hpp"

namespace shadowbench {

void refuse_oversized_play(const Graphics& graphics, const Scenario& scenario, const WorldState& state,
                           std::span<const Contender> contenders, std::uint32_t frames) {
  std::vector<CaseSpec> cases;
  for (const Contender& contender : contenders) cases.push_back({contender.policy, contender.recorder});
  try {
    refuse_oversized_run(scenario, state, cases, frames, usable_memory_bytes(), "fewer");
    if (graphics.info().is_software()) refuse_oversized_atlases(state, cases);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(scenario.name), error.what()));
  }
}

void refuse_oversized_twin(const Graphics& graphics, const Scenario& scenario, const WorldState& state,
                           std::span<const Contender> contenders, RecorderKind recorder) {
  std::vector<Contender> all(contenders.begin(), contenders.end());
  all.push_back({built_in_policy(std::string(UNCACHED_POLICY)), recorder});
  refuse_oversized_play(graphics, scenario, state, all, scenario.frames);
}

std::uint32_t largest_face(const shadow_cache::AtlasLayout& layout) {
  std::uint32_t size = 0;
  for (std::uint32_t atlas = 0; atlas < shadow_cache::ATLAS_COUNT; ++atlas)
    size = std::max(size, atlas_shape(layout, atlas).size);
  return size;
}

}  // namespace shadowbench
