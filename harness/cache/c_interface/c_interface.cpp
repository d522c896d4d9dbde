#include <algorithm>
#include <array>
#include <limits>
#include <new>
#include <string>
#include <vector>

#include "c_interface/frame_reader.hpp"
#include "c_interface/struct_sizes.hpp"
#include "shadow_cache/c_conversion.hpp"
#include "shadow_cache/policy.hpp"

struct shadow_cache_handle {
  std::string policy_name;
  /// Null from a failure until the next update.
  std::unique_ptr<shadow_cache::Policy> policy;
  shadow_cache::FrameReader reader;
  std::vector<shadow_cache_redraw> redraws;
  std::vector<shadow_cache_late_view> late;
  shadow_cache::ErrorText error{};
};

namespace shadow_cache {
namespace {

void update_handle(shadow_cache_handle& cache, const shadow_cache_frame* frame, shadow_cache_plan* plan) {
  if (plan == nullptr) throw Refusal{.message = "the plan is null"};
  if (plan->struct_size < FIRST_PLAN_SIZE) {
    throw Refusal{SHADOW_CACHE_WRONG_SIZE, "the plan's struct_size is not sizeof(shadow_cache_plan)"};
  }
  const FrameInputs& inputs = cache.reader.read(frame);
  if (inputs.budget.defers() && plan->struct_size < PLAN_SIZE_WITH_LATE_VIEWS)
    throw Refusal{SHADOW_CACHE_WRONG_SIZE,
                  "the frame has a budget, and the plan is too old to list late views"};
  if (!cache.policy) cache.policy = make_policy(cache.policy_name);
  const Plan& made = cache.policy->plan(inputs);
  if (made.casters.size() > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();

  cache.redraws.resize(made.redraws.size());
  std::ranges::transform(made.redraws, cache.redraws.begin(), converted_redraw<shadow_cache_redraw, Redraw>);
  cache.late.resize(made.late.size());
  std::ranges::transform(made.late, cache.late.begin(),
                         converted_late_view<shadow_cache_late_view, LateView>);
  write_shared_fields(shadow_cache_plan{.lists_casters = made.lists_casters ? 1U : 0U,
                                        .redraw_count = static_cast<std::uint32_t>(made.redraws.size()),
                                        .caster_count = static_cast<std::uint32_t>(made.casters.size()),
                                        .redraws = cache.redraws.data(),
                                        .casters = made.casters.data(),
                                        .late_count = static_cast<std::uint32_t>(made.late.size()),
                                        .late = cache.late.data()},
                      plan);
}

}  // namespace
}  // namespace shadow_cache

shadow_cache_status shadow_cache_create(const char* policy, shadow_cache_handle** cache) {
  if (cache != nullptr) *cache = nullptr;
  if (cache == nullptr || policy == nullptr) return SHADOW_CACHE_INVALID_ARGUMENT;
  try {
    std::unique_ptr<shadow_cache::Policy> made = shadow_cache::make_policy(policy);
    if (!made) return SHADOW_CACHE_UNKNOWN_POLICY;
    *cache = new shadow_cache_handle{.policy_name = policy, .policy = std::move(made)};
    return SHADOW_CACHE_OK;
  } catch (const std::bad_alloc&) {
    return SHADOW_CACHE_OUT_OF_MEMORY;
  }
}

void shadow_cache_destroy(shadow_cache_handle* cache) {
  delete cache;
}

shadow_cache_status shadow_cache_update(shadow_cache_handle* cache, const shadow_cache_frame* frame,
                                        shadow_cache_plan* plan) {
  if (plan != nullptr && plan->struct_size >= shadow_cache::FIRST_PLAN_SIZE) {
    shadow_cache::write_shared_fields(shadow_cache_plan{}, plan);
  }
  if (cache == nullptr) return SHADOW_CACHE_INVALID_ARGUMENT;
  const shadow_cache_status status =
      shadow_cache::status_of(cache->error, [&] { shadow_cache::update_handle(*cache, frame, plan); });
  // The caller now draws a frame that the policy never saw.
  if (status != SHADOW_CACHE_OK) cache->policy.reset();
  return status;
}

const char* shadow_cache_error(const shadow_cache_handle* cache) {
  return cache != nullptr ? cache->error.data() : "the cache is null";
}

size_t shadow_cache_bytes_kept(const shadow_cache_handle* cache) {
  return cache != nullptr && cache->policy ? cache->policy->bytes_kept() : 0;
}

const char* shadow_cache_status_name(shadow_cache_status status) {
  static constexpr std::array NAMES = {
      "ok", "invalid argument", "unknown policy", "wrong struct size", "out of memory", "internal error"};
  return status < NAMES.size() ? NAMES[status] : "unknown status";
}

const char* shadow_cache_reason_name(uint32_t reason) {
  // Each name is a whole string literal, and so ends in a null.
  return shadow_cache::reason_name(static_cast<shadow_cache::Reason>(reason)).data();
}

const char* shadow_cache_version() {
  return SHADOW_CACHE_VERSION;
}
