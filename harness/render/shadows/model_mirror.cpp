#include "render/shadows/model_mirror.hpp"

#include <algorithm>
#include <cstring>

namespace shadowbench {

void ModelMirror::update(const std::vector<glm::mat4>& models, std::span<const std::uint32_t> drawn) {
  if (buffer_.reserve(models.size() * sizeof(glm::mat4))) uploaded_.clear();
  auto* const on_device = buffer_.mapped<glm::mat4>();
  if (const std::size_t known = uploaded_.size(); known < models.size()) {
    const std::span added = std::span(models).subspan(known);
    uploaded_.insert(uploaded_.end(), added.begin(), added.end());
    std::ranges::copy(added, on_device + known);
  }

  const auto upload_if_moved = [&](std::size_t slot) {
    // Bits, not values: a NaN must reach the device once, and so must a zero that changed sign.
    const void* const kept = &uploaded_[slot];
    const void* const current = &models[slot];
    if (std::memcmp(kept, current, sizeof(glm::mat4)) == 0) return;
    uploaded_[slot] = models[slot];
    on_device[slot] = models[slot];
  };
  if (drawn.size() < models.size()) {
    for (const std::uint32_t slot : drawn) upload_if_moved(slot);
  } else {
    for (std::size_t slot = 0; slot < models.size(); ++slot) upload_if_moved(slot);
  }
}

}  // namespace shadowbench
