// Comparing and copying columns, at the speed of memory when they are packed.
#pragma once

#include <algorithm>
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

/// Calls `visit(first, last)`, in order, for each run [first, last) within [begin, end) whose bits all
/// differ.
template <class T, class Visit>
void scan_differences(Column<T> column, const std::vector<T>& kept, std::uint32_t begin, std::uint32_t end,
                      Visit visit) {
  // Where matrices differ, they nearly always do in this word: the translation's x and y.
  constexpr std::size_t TELLING_WORD = std::is_same_v<T, Matrix> ? 6 : 0;
  using Word = std::conditional_t<std::is_same_v<T, Matrix>, std::uint64_t, T>;
  const auto differs = [column, values = kept.data()](std::uint32_t index) {
    const Column<Word> words(column.address(index), sizeof(Word));
    return words[TELLING_WORD] != Column<Word>(values + index, sizeof(Word))[TELLING_WORD] ||
           !same_bits(column.address(index), values[index]);
  };
  for (std::uint32_t last = begin; (begin = first_difference(column, kept, last, end)) < end;) {
    for (last = begin + 1; last < end && differs(last);) ++last;
    visit(begin, last);
  }
}

template <class T>
void copy_column(Column<T> column, std::uint32_t count, std::vector<T>& kept) {
  kept.resize(count);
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
