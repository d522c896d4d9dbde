// The rule that tells a late texel from a wrong one, for shadow maps and pictures alike.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "image/image.hpp"

namespace shadowbench {

/// The texels that were not right on one frame.
struct Lateness {
  std::uint64_t late = 0;
  std::uint64_t wrong = 0;
  /// Of the late texels: the highest age, and the sum of their ages.
  std::uint32_t oldest = 0;
  std::uint64_t age_sum = 0;

  [[nodiscard]] bool breaks(std::uint32_t max_age) const { return wrong > 0 || oldest > max_age; }
  /// The same texels a frame later, if nothing has changed.
  void grow_older() {
    oldest += late > 0 ? 1 : 0;
    age_sum += late;
  }
  Lateness& operator+=(const Lateness& other) {
    late += other.late;
    wrong += other.wrong;
    oldest = std::max(oldest, other.oldest);
    age_sum += other.age_sum;
    return *this;
  }
};

/// One held value and one age for each 32-bit texel of an image.
///
/// A texel is right when its bits are the expected ones. It is late when it still holds what it held when it
/// was last right, or has never been drawn, and its age counts the frames since. Any other value is wrong.
class TexelAges {
 public:
  struct Area {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
  };
  /// An area's texels, row by row.
  using Texels = std::span<const std::byte>;

  /// `undrawn` is the bits of a texel that has never been drawn.
  TexelAges(std::uint32_t width, std::uint32_t height, std::uint32_t undrawn = 0)
      : held_(width, height, undrawn), ages_(width, height) {}

  /// Judges an area on the next frame. `skipped` counts the frames since the last call on which the area was
  /// as it was then, and was not judged for that reason alone.
  Lateness judge(const Area& area, Texels actual, Texels expected, std::uint32_t skipped = 0);

  /// Judges a whole image of this size on the next frame.
  template <class Pixel>
  Lateness judge(const Image<Pixel>& actual, const Image<Pixel>& expected) {
    static_assert(sizeof(Pixel) == sizeof(std::uint32_t));
    return judge({0, 0, held_.width, held_.height}, std::as_bytes(std::span(actual.pixels)),
                 std::as_bytes(std::span(expected.pixels)));
  }

  /// For an area that nobody looks at on this frame: a texel that was drawn counts as right, and the others
  /// keep their age.
  void pass_over(const Area& area, Texels actual);

  /// For an area that starts a new use: what it holds is late from now on.
  void restart(const Area& area);

  [[nodiscard]] const Image<std::uint32_t>& ages() const { return ages_; }

 private:
  Image<std::uint32_t> held_;
  Image<std::uint32_t> ages_;
};

}  // namespace shadowbench
