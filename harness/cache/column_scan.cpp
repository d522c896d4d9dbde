#include "column_scan.hpp"

#include "vectorised.hpp"

namespace shadow_cache {
namespace {

#ifdef SHADOW_CACHE_AVX2_COPY
SHADOW_CACHE_AVX2_COPY inline __m256i different_bits(const void* a, const Matrix& b) {
  const auto* const left = static_cast<const __m256i*>(a);
  const auto* const right = reinterpret_cast<const __m256i*>(&b);
  return _mm256_or_si256(_mm256_xor_si256(_mm256_loadu_si256(left), _mm256_loadu_si256(right)),
                         _mm256_xor_si256(_mm256_loadu_si256(left + 1), _mm256_loadu_si256(right + 1)));
}

/// Takes the same time however many differ, where memcmp would stop and start again at each.
SHADOW_CACHE_AVX2_COPY RunBits different_matrices(Column<Matrix> models, const Matrix* kept,
                                                  std::uint32_t count) {
  RunBits bits = 0;
  std::uint32_t index = 0;
  for (; index + 4 <= count; index += 4) {
    // Packing with saturation never turns a nonzero value into zero. Each matrix ends as one 32-bit value in
    // either half.
    const __m256i first = _mm256_packs_epi32(different_bits(models.address(index), kept[index]),
                                             different_bits(models.address(index + 1), kept[index + 1]));
    const __m256i second = _mm256_packs_epi32(different_bits(models.address(index + 2), kept[index + 2]),
                                              different_bits(models.address(index + 3), kept[index + 3]));
    const __m256i same = _mm256_cmpeq_epi32(_mm256_packs_epi16(first, second), _mm256_setzero_si256());
    const auto halves = static_cast<std::uint32_t>(_mm256_movemask_ps(_mm256_castsi256_ps(same)));
    bits |= RunBits{~(halves & (halves >> 4U)) & 0xfU} << index;
  }
  for (; index < count; ++index) bits |= RunBits{!same_bits(models.address(index), kept[index])} << index;
  return bits;
}
#endif

SHADOW_CACHE_PLAIN_COPY RunBits different_matrices(Column<Matrix> models, const Matrix* kept,
                                                   std::uint32_t count) {
  if (models.packed() && std::memcmp(models.address(), kept, count * sizeof(Matrix)) == 0) return 0;
  RunBits bits = 0;
  for (std::uint32_t index = 0; index < count; ++index)
    bits |= RunBits{!same_bits(models.address(index), kept[index])} << index;
  return bits;
}

SHADOW_CACHE_VECTORISED std::uint32_t different_index_bits(const std::array<KeptColumn, 4>& columns,
                                                           std::size_t first, std::size_t count) {
  const auto scan = [&](auto stride_of) {
    std::uint32_t bits = 0;
    for (std::size_t index = first; index < first + count; ++index) {
      for (const auto& [now, kept] : columns)
        bits |= Column<std::uint32_t>(now.address(), stride_of(now))[index] ^ kept[index];
    }
    return bits;
  };
  // The compiler vectorises only a stride that it knows.
  const bool packed =
      std::ranges::all_of(columns, [](const KeptColumn& column) { return column.now.packed(); });
  return packed ? scan([](auto) { return sizeof(std::uint32_t); })
                : scan([](auto now) { return now.stride(); });
}

}  // namespace

RunBits differences(Column<Matrix> column, const std::vector<Matrix>& kept, std::uint32_t first,
                    std::uint32_t count) {
  return different_matrices({column.address(first), column.stride()}, &kept[first], count);
}

RunBits differences(const KeptColumn& column, std::uint32_t first, std::uint32_t count) {
  RunBits bits = 0;
  for (std::size_t index = first + count; index-- > first;)
    bits = 2 * bits + RunBits{column.now[index] != column.kept[index]};
  return bits;
}

bool any_difference(const std::array<KeptColumn, 4>& columns, std::uint32_t first, std::uint32_t count) {
  return different_index_bits(columns, first, count) != 0;
}

}  // namespace shadow_cache
