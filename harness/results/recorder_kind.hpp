#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace shadowbench {

enum class RecorderKind : std::uint8_t { direct, indirect };
inline constexpr std::array<std::string_view, 2> RECORDER_NAMES = {"direct", "indirect"};

constexpr std::string_view recorder_name(RecorderKind kind) {
  return RECORDER_NAMES.at(static_cast<std::size_t>(kind));
}

}  // namespace shadowbench
