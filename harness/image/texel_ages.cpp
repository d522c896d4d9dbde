#include "image/texel_ages.hpp"

#include <cstring>

namespace shadowbench {
namespace {

std::uint32_t texel_bits(const std::byte* row, std::uint32_t x) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, row + std::size_t{x} * sizeof(bits), sizeof(bits));
  return bits;
}

}  // namespace

Lateness TexelAges::judge(const Area& area, Texels actual, Texels expected, std::uint32_t skipped) {
  Lateness found;
  const std::size_t row_bytes = area.width * sizeof(std::uint32_t);
  for (std::uint32_t y = 0; y < area.height; ++y) {
    const std::byte* const actual_row = &actual[y * row_bytes];
    const std::byte* const expected_row = &expected[y * row_bytes];
    std::uint32_t* const held = &held_.at(area.x, area.y + y);
    std::uint32_t* const ages = &ages_.at(area.x, area.y + y);
    if (std::memcmp(actual_row, expected_row, row_bytes) == 0) {
      std::memcpy(held, actual_row, row_bytes);
      std::memset(ages, 0, row_bytes);
      continue;
    }
    for (std::uint32_t x = 0; x < area.width; ++x) {
      const std::uint32_t bits = texel_bits(actual_row, x);
      if (bits == texel_bits(expected_row, x)) {
        held[x] = bits;
        ages[x] = 0;
      } else if (bits == held[x]) {
        ages[x] += ages[x] > 0 ? skipped + 1 : 1;
        found += {.late = 1, .oldest = ages[x], .age_sum = ages[x]};
      } else {
        ++found.wrong;
      }
    }
  }
  return found;
}

void TexelAges::pass_over(const Area& area, Texels actual) {
  for (std::uint32_t y = 0; y < area.height; ++y) {
    const std::byte* const row = &actual[std::size_t{y} * area.width * sizeof(std::uint32_t)];
    for (std::uint32_t x = 0; x < area.width; ++x) {
      std::uint32_t& held = held_.at(area.x + x, area.y + y);
      if (held == texel_bits(row, x)) continue;
      held = texel_bits(row, x);
      ages_.at(area.x + x, area.y + y) = 0;
    }
  }
}

void TexelAges::restart(const Area& area) {
  for (std::uint32_t y = 0; y < area.height; ++y) std::fill_n(&ages_.at(area.x, area.y + y), area.width, 0);
}

}  // namespace shadowbench
