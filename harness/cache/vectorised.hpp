#pragma once

#include <cstdint>

// Marks a function whose plain loops the compiler vectorises. On x86-64 it is compiled twice and the loader
// picks the AVX2 copy where the processor has it; elsewhere the baseline instruction set does the work.
// Neither copy fuses multiplies with adds, so both give the same bits. Clang links clones of a function only
// within one file, so mark file-local functions alone.
#if defined(__x86_64__) && defined(__GLIBC__)
#define SHADOW_CACHE_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define SHADOW_CACHE_VECTORISED
#endif
