// How the frame and the plan grow: each caller says how long its struct is.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "shadow_cache/shadow_cache.h"

namespace shadow_cache {

/// The sizes in the first release, which no caller's struct is below. They name the fields that were last
/// then, and so stay as they are when more are appended.
inline constexpr std::size_t FIRST_FRAME_SIZE =
    offsetof(shadow_cache_frame, textures) + sizeof(shadow_cache_textures);
inline constexpr std::size_t FIRST_PLAN_SIZE = offsetof(shadow_cache_plan, casters) + sizeof(const uint32_t*);
inline constexpr std::size_t PLAN_SIZE_WITH_LATE_VIEWS =
    offsetof(shadow_cache_plan, late) + sizeof(const void*);

/// The caller's struct as this version knows it, with zeros for the fields that the caller's lacks.
template <class Struct>
Struct zero_filled(const void* theirs, std::size_t their_size) {
  Struct ours;
  auto* const bytes = reinterpret_cast<unsigned char*>(&ours);
  const std::size_t shared = std::min(their_size, sizeof(Struct));
  std::memcpy(bytes, theirs, shared);
  std::memset(bytes + shared, 0, sizeof(Struct) - shared);
  return ours;
}

/// Whether the caller's struct sets a field that this version does not know.
template <class Struct>
bool uses_newer_fields(const void* theirs, std::size_t their_size) {
  const auto* const bytes = static_cast<const unsigned char*>(theirs);
  return std::any_of(bytes + std::min(their_size, sizeof(Struct)), bytes + their_size,
                     [](unsigned char byte) { return byte != 0; });
}

/// Writes the fields that both versions have, and keeps the caller's `struct_size`.
template <class Struct>
void write_shared_fields(Struct ours, void* theirs) {
  std::memcpy(&ours.struct_size, theirs, sizeof(ours.struct_size));
  std::memcpy(theirs, &ours, std::min<std::size_t>(ours.struct_size, sizeof(Struct)));
}

}  // namespace shadow_cache
