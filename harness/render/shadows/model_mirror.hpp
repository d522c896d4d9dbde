#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gpu/buffer.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// Keeps a buffer of model matrices right for the slots that are drawn, writing only those that moved.
/// It compares with a copy of its own, so it trusts no policy and never reads device memory.
class ModelMirror {
 public:
  explicit ModelMirror(Buffer& buffer) : buffer_(buffer) {}

  /// `drawn` may repeat slots.
  void update(const std::vector<glm::mat4>& models, std::span<const std::uint32_t> drawn);

 private:
  Buffer& buffer_;
  std::vector<glm::mat4> uploaded_;
};

}  // namespace shadowbench
