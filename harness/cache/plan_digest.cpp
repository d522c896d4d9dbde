// For the tests, which build it twice: with the library as it is, and with its portable copy.
#include "shadow_cache/culler.hpp"
#include "view_editor.hpp"

namespace shadow_cache {

/// Every number of every plan that a policy makes under seeded edits.
std::vector<std::uint32_t> plan_digest(std::string_view name, std::uint32_t seed) {
  ViewEditor editor(seed, 4096);
  const std::unique_ptr<Policy> policy = make_policy(name);
  Culler culler;
  std::vector<std::uint32_t> numbers;
  for (int frame = 0; frame < 100; ++frame) {
    editor.next_frame();
    const FrameInputs inputs = editor.scene.inputs();
    const Plan& plan = culler.with_casters(inputs, policy->plan(inputs));
    for (const auto& [light, face, rect, operation, cause, first, count] : plan.redraws) {
      numbers.insert(numbers.end(), {light, face, rect.x, rect.y, rect.width, rect.height,
                                     static_cast<std::uint32_t>(operation), cause.culprit, first, count});
    }
    numbers.insert(numbers.end(), plan.casters.begin(), plan.casters.end());
  }
  return numbers;
}

}  // namespace shadow_cache
