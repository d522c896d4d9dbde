#include "shadow_cache/policy.hpp"

#include "built_in_policies.hpp"
#include "shadow_cache/faces.hpp"

namespace shadow_cache {
namespace {

class NoCache final : public Policy {
 public:
  const Plan& plan(const FrameInputs& frame) override {
    plan_.clear();
    for (std::uint32_t light = 0; light < frame.lights.count; ++light) {
      if (frame.owns_row(light)) add_whole_row(frame, light, {Reason::uncached}, plan_);
    }
    return plan_;
  }

 private:
  Plan plan_;
};

}  // namespace

void add_whole_row(const FrameInputs& frame, std::uint32_t light, Cause cause, Plan& plan) {
  const LightKind kind = frame.lights.kinds[light];
  const std::uint32_t size = frame.atlas.face_size(kind);
  for (std::uint32_t face = 0; face < face_count(kind); ++face) {
    plan.redraws.push_back({.light = light, .face = face, .rect = {0, 0, size, size}, .cause = cause});
  }
}

std::unique_ptr<Policy> make_policy(std::string_view name) {
  if (name == "none") return std::make_unique<NoCache>();
  if (name == "scene") return make_scene_policy();
  if (name == "precise") return make_precise_policy();
  if (name == "layered") return make_layered_policy();
  return nullptr;
}

}  // namespace shadow_cache
