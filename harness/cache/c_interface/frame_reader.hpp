#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "c_interface/refusal.hpp"
#include "c_interface/view_checker.hpp"
#include "shadow_cache/material_state.hpp"
#include "shadow_cache/shadow_cache.h"

namespace shadow_cache {

/// Turns a C caller's frame into a policy's inputs. It takes time by the light, the view and the block, never
/// by the instance, and allocates only when the scene grows.
class FrameReader {
 public:
  /// Gives null columns their defaults, and throws a Refusal if the frame breaks the contract. The answer
  /// lives until the next call.
  const FrameInputs& read(const shadow_cache_frame* frame);

 private:
  void fill_null_columns();
  void refuse_broken_lights();

  FrameInputs inputs_;
  /// 0, 1, 2 and so on.
  std::vector<std::uint32_t> positions_;
  ShadowMaterial default_material_;
  /// Atlas, row and light.
  std::vector<std::array<std::uint32_t, 3>> row_owners_;
  ViewChecker view_checker_;
};

}  // namespace shadow_cache
