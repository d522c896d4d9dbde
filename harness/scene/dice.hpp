#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "scene/random.hpp"

namespace shadowbench {

/// Compilers order a call's arguments and an operator's operands as they like, so throw at most once in
/// each, or inside braces. A seed then means the same episode in every build.
class Dice : public SeededRandom {
 public:
  using SeededRandom::SeededRandom;

  bool one_in(std::uint32_t odds) { return below(odds) == 0; }
  /// Both ends included.
  std::uint32_t from_to(std::uint32_t least, std::uint32_t most) { return least + below(most - least + 1); }
  int axis() { return static_cast<int>(below(3)); }
  float sign() { return one_in(2) ? -1.0F : 1.0F; }
  /// Every order of magnitude is as likely as any other.
  float magnitude(double least, double most) { return std::exp(between(std::log(least), std::log(most))); }
  glm::vec3 in_cube(double half) {
    return {between(-half, half), between(-half, half), between(-half, half)};
  }

  glm::vec3 direction() {
    for (;;) {
      const glm::vec3 point = in_cube(1);
      if (glm::length(point) > 0.1F && glm::length(point) <= 1) return glm::normalize(point);
    }
  }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[below(choices.size())];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
};

}  // namespace shadowbench
