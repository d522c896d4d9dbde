#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <new>
#include <string>
#include <vector>

#include "c_structs.hpp"
#include "shadow_cache/policy.hpp"
#include "shadow_cache/shadow_cache.h"

struct shadow_cache_handle {
  std::string policy_name;
  /// Null from a failure until the next update.
  std::unique_ptr<shadow_cache::Policy> policy;
  shadow_cache::FrameInputs inputs;
  /// Room for `refuse_shared_rows`, kept so that a steady frame allocates nothing.
  std::vector<std::array<std::uint32_t, 3>> row_owners;
  /// Of a fixed size, so that running out of memory can be reported.
  std::array<char, 128> error{};
};

namespace shadow_cache {
namespace {

struct Refusal {
  shadow_cache_status status;
  std::string message;
};

void refuse_unknown_size(const shadow_cache_frame& frame) {
  if (frame.struct_size < sizeof(frame)) {
    throw Refusal{SHADOW_CACHE_WRONG_SIZE, "the frame's struct_size is not sizeof(shadow_cache_frame)"};
  }
  // An input that this version would ignore could leave a shadow stale.
  const auto* bytes = reinterpret_cast<const unsigned char*>(&frame);
  if (std::any_of(bytes + sizeof(frame), bytes + frame.struct_size, [](auto byte) { return byte != 0; })) {
    throw Refusal{SHADOW_CACHE_WRONG_SIZE, "the frame uses fields that are newer than this library"};
  }
}

[[noreturn]] void refuse_argument(const std::string& message) {
  throw Refusal{SHADOW_CACHE_INVALID_ARGUMENT, message};
}

/// Takes time by the light and the block, never by the instance.
void refuse_broken_contract(const FrameInputs& frame) {
  const char* missing = nullptr;
  for_each_column(frame, frame, [&](const char* name, std::uint32_t count, const auto& column, const auto&) {
    if (column.address() == nullptr && count > 0) missing = name;
  });
  if (missing != nullptr) refuse_argument(std::string(missing) + " is null");
  if (!std::isfinite(frame.near_plane) || frame.near_plane <= 0) refuse_argument("near_plane is not above 0");

  for (std::uint32_t light = 0; light < frame.lights.count; ++light) {
    if (frame.lights.kinds[light] > LightKind::spot) {
      refuse_argument("light " + std::to_string(light) + " is neither a point nor a spot");
    }
    if (frame.owns_row(light) && frame.atlas.face_size(frame.lights.kinds[light]) == 0) {
      refuse_argument("light " + std::to_string(light) + " has a row in an atlas whose face size is 0");
    }
  }
  std::uint64_t end = 0;
  for (std::uint32_t block = 0; block < frame.blocks.count; ++block) {
    const std::uint64_t first = frame.blocks.first_slots[block];
    if (first < end) refuse_argument("block " + std::to_string(block) + " starts before the previous ends");
    end = first + frame.blocks.sizes[block];
    if (end > frame.instances.count) {
      refuse_argument("block " + std::to_string(block) + " ends past the last instance");
    }
  }
}

void refuse_shared_rows(const FrameInputs& frame, std::vector<std::array<std::uint32_t, 3>>& owners) {
  owners.clear();
  for (std::uint32_t light = 0; light < frame.lights.count; ++light) {
    if (!frame.owns_row(light)) continue;
    owners.push_back({static_cast<std::uint32_t>(frame.lights.kinds[light]),
                      static_cast<std::uint32_t>(frame.lights.rows[light]), light});
  }
  std::ranges::sort(owners);
  const auto shared = std::ranges::adjacent_find(
      owners, [](const auto& a, const auto& b) { return a[0] == b[0] && a[1] == b[1]; });
  if (shared == owners.end()) return;
  refuse_argument("lights " + std::to_string(shared[0][2]) + " and " + std::to_string(shared[1][2]) +
                  " share row " + std::to_string(shared[0][1]));
}

void update_handle(shadow_cache_handle& cache, const shadow_cache_frame* frame, shadow_cache_plan* plan) {
  if (plan == nullptr) refuse_argument("the plan is null");
  if (plan->struct_size < sizeof(*plan)) {
    throw Refusal{SHADOW_CACHE_WRONG_SIZE, "the plan's struct_size is not sizeof(shadow_cache_plan)"};
  }
  if (frame == nullptr) refuse_argument("the frame is null");
  refuse_unknown_size(*frame);
  from_c(*frame, cache.inputs);
  refuse_broken_contract(cache.inputs);
  refuse_shared_rows(cache.inputs, cache.row_owners);

  if (!cache.policy) cache.policy = make_policy(cache.policy_name);
  const Plan& made = cache.policy->plan(cache.inputs);
  if (made.casters.size() > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
  plan->lists_casters = made.lists_casters ? 1 : 0;
  plan->redraw_count = static_cast<std::uint32_t>(made.redraws.size());
  plan->caster_count = static_cast<std::uint32_t>(made.casters.size());
  plan->redraws = reinterpret_cast<const shadow_cache_redraw*>(made.redraws.data());
  plan->casters = made.casters.data();
}

shadow_cache_status fail_update(shadow_cache_handle& cache, shadow_cache_status status, const char* message) {
  // The caller now draws a frame that the policy never saw.
  cache.policy.reset();
  std::snprintf(cache.error.data(), cache.error.size(), "%s", message);
  return status;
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
  if (plan != nullptr && plan->struct_size >= sizeof(*plan)) *plan = {.struct_size = plan->struct_size};
  if (cache == nullptr) return SHADOW_CACHE_INVALID_ARGUMENT;
  try {
    cache->error[0] = '\0';
    shadow_cache::update_handle(*cache, frame, plan);
    return SHADOW_CACHE_OK;
  } catch (const shadow_cache::Refusal& refusal) {
    return shadow_cache::fail_update(*cache, refusal.status, refusal.message.c_str());
  } catch (const std::bad_alloc&) {
    return shadow_cache::fail_update(*cache, SHADOW_CACHE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return shadow_cache::fail_update(*cache, SHADOW_CACHE_INTERNAL_ERROR, error.what());
  }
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
