#include "render/shadows/model_mirror.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace shadowbench {
namespace {

/// Bits, not values: a NaN must reach the device once, and so must a zero that changed sign. It has no
/// branch.
bool different_bits(const glm::mat4& a, const glm::mat4& b) {
  using Words = std::array<std::uint64_t, 8>;
  const auto left = std::bit_cast<Words>(a);
  const auto right = std::bit_cast<Words>(b);
  std::uint64_t bits = 0;
  for (std::size_t word = 0; word < left.size(); ++word) bits |= left[word] ^ right[word];
  return bits != 0;
}

}  // namespace

void ModelMirror::update(const std::vector<glm::mat4>& models, std::span<const std::uint32_t> drawn) {
  if (buffer_.reserve(models.size() * sizeof(glm::mat4))) uploaded_.clear();
  auto* const on_device = buffer_.mapped<glm::mat4>();
  if (const std::size_t known = uploaded_.size(); known < models.size()) {
    const std::span added = std::span(models).subspan(known);
    uploaded_.insert(uploaded_.end(), added.begin(), added.end());
    std::ranges::copy(added, on_device + known);
  }

  // Which have moved is unpredictable, so each slot is written down and only then kept or not.
  const std::size_t candidates = std::min(drawn.size(), models.size());
  if (moved_.size() < candidates) moved_.resize(candidates);
  std::size_t count = 0;
  for (std::size_t index = 0; index < candidates; ++index) {
    const std::size_t slot = candidates < models.size() ? drawn[index] : index;
    moved_[count] = static_cast<std::uint32_t>(slot);
    count += different_bits(uploaded_[slot], models[slot]) ? 1 : 0;
  }
  for (const std::uint32_t slot : std::span(moved_).first(count)) {
    uploaded_[slot] = models[slot];
    on_device[slot] = models[slot];
  }
}

}  // namespace shadowbench
