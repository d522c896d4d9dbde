// Comparing and copying columns, at the speed of memory when they are packed.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "shadow_cache/inputs.hpp"

namespace shadow_cache {

template <class T>
bool same_bits(const void* a, const T& b) {
  if constexpr (sizeof(T) % sizeof(std::uint64_t) == 0) {
    // Branch-free, where a call to memcmp would cost more than the comparison.
    const Column<std::uint64_t> left(a, sizeof(std::uint64_t));
    const Column<std::uint64_t> right(&b, sizeof(std::uint64_t));
    std::uint64_t difference = 0;
    for (std::size_t word = 0; word < sizeof(T) / sizeof(std::uint64_t); ++word) {
      difference |= left[word] ^ right[word];
    }
    return difference == 0;
  } else {
    return std::memcmp(a, &b, sizeof(T)) == 0;
  }
}

/// The first index in [begin, end) whose bits differ, or `end`.
template <class T>
std::uint32_t first_difference(Column<T> column, const std::vector<T>& kept, std::uint32_t begin,
                               std::uint32_t end) {
  // Long enough for memcmp to reach full speed, short enough that a lone change rescans little.
  constexpr std::uint32_t CHUNK = 4096 / sizeof(T);
  const T* values = kept.data();
  for (std::uint32_t first = begin, last = 0; first < end; first = last) {
    last = first + std::min(CHUNK, end - first);
    if (column.packed() &&
        std::memcmp(column.address(first), values + first, (last - first) * sizeof(T)) == 0) {
      continue;
    }
    for (std::uint32_t index = first; index < last; ++index) {
      if (!same_bits(column.address(index), values[index])) return index;
    }
  }
  return end;
}

/// Slots are compared in runs of this many, all columns in turn, so that a caller's structs are fetched once.
inline constexpr std::uint32_t SCAN_RUN = 64;
/// One bit for each slot of a run.
using RunBits = std::uint64_t;

/// Which of `count` values, at most a run, differ from those kept, starting at `first`.
RunBits differences(Column<Matrix> column, const std::vector<Matrix>& kept, std::uint32_t first,
                    std::uint32_t count);

struct KeptColumn {
  Column<std::uint32_t> now;
  const std::uint32_t* kept = nullptr;
};
RunBits differences(const KeptColumn& column, std::uint32_t first, std::uint32_t count);
/// Whether any of those would be set for four columns, which it is much quicker to find.
bool any_difference(const std::array<KeptColumn, 4>& columns, std::uint32_t first, std::uint32_t count);

template <class Bits, class Visit>
void for_each_bit(Bits bits, Visit visit) {
  for (std::uint64_t left = bits; left != 0; left &= left - 1)
    visit(static_cast<std::uint32_t>(std::countr_zero(left)));
}

/// Leaves an eighth to spare when it must allocate, where `resize` alone would double the memory.
template <class T>
void resize_with_room(std::vector<T>& values, std::size_t count) {
  if (count > values.capacity()) values.reserve(values.empty() ? count : count + count / 8);
  values.resize(count);
}

template <class T>
void copy_column(Column<T> column, std::uint32_t count, std::vector<T>& kept) {
  resize_with_room(kept, count);
  if (column.packed() && count > 0) {
    std::memcpy(kept.data(), column.address(), count * sizeof(T));
    return;
  }
  for (std::uint32_t index = 0; index < count; ++index) kept[index] = column[index];
}

template <class... Vectors>
std::size_t heap_bytes(const Vectors&... vectors) {
  return ((vectors.capacity() * sizeof(typename Vectors::value_type)) + ...);
}

}  // namespace shadow_cache
