#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string_view>

#include "shadow_cache/inputs.hpp"
#include "shadow_cache/plan.hpp"

namespace shadow_cache {

/// Decides what to redraw in one pair of atlases, and never draws. Use it from one thread at a time.
class Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  /// Compares the frame with the previous call's and keeps no pointer into it. The caller must carry out
  /// every plan; after dropping one, it advances the atlas generation. The plan lives until the next call.
  virtual const Plan& plan(const FrameInputs& frame) = 0;

  /// Heap memory held between frames, or 0 if the policy does not say.
  [[nodiscard]] virtual std::size_t bytes_kept() const { return 0; }
};

inline constexpr std::array<std::string_view, 4> POLICY_NAMES = {"none", "scene", "precise", "layered"};

/// One of POLICY_NAMES, or null for any other name.
std::unique_ptr<Policy> make_policy(std::string_view name);

}  // namespace shadow_cache
