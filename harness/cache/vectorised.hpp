// Vector instructions, chosen at run time. On x86-64 a function comes in two copies, and the loader picks the
// AVX2 one where the processor has it. Elsewhere, or with SHADOW_CACHE_PORTABLE defined, there is only the
// other. Neither copy fuses multiplies with adds, so both give the same bits. Clang links the copies of a
// function only within one file, so mark file-local functions alone.
#pragma once

#include <cstdint>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(SHADOW_CACHE_PORTABLE)
#include <immintrin.h>
/// For plain loops that the compiler vectorises.
#define SHADOW_CACHE_VECTORISED __attribute__((target_clones("avx2", "default")))
/// For two definitions of one function, the first written with intrinsics.
#define SHADOW_CACHE_AVX2_COPY __attribute__((target("avx2")))
#define SHADOW_CACHE_PLAIN_COPY __attribute__((target("default")))
#else
#define SHADOW_CACHE_VECTORISED
#define SHADOW_CACHE_PLAIN_COPY
#endif

namespace shadow_cache {

// By value, unlike std::min and std::max, so that they become single vector instructions.
inline float lesser(float a, float b) {
  return a < b ? a : b;
}
inline float greater(float a, float b) {
  return a > b ? a : b;
}

}  // namespace shadow_cache
