#include "shadow_cache/policy.hpp"

#include "shadow_cache/views.hpp"

namespace shadow_cache {
namespace {

class NoCache final : public Policy {
 public:
  const Plan& plan(const FrameInputs& frame) override {
    plan_.clear();
    for_each_view_group(frame, [this](std::uint32_t light, const ViewGroup& group) {
      add_whole_views(light, group, {Reason::uncached}, plan_);
    });
    add_whole_windows(frame, {Reason::uncached}, plan_);
    return plan_;
  }

  [[nodiscard]] Abilities abilities() const override { return {.views = true}; }

 private:
  Plan plan_;
};

}  // namespace

std::unique_ptr<Policy> make_uncached_policy() {
  return std::make_unique<NoCache>();
}

std::unique_ptr<Policy> make_policy(std::string_view name) {
  const BuiltInPolicy* policy = built_in_policy(name);
  return policy != nullptr ? policy->make() : nullptr;
}

}  // namespace shadow_cache
