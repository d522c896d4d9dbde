#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "soak/draft.hpp"

namespace shadowbench::soak {

/// Plays scenario text, and gives the first frame on which it fails. An InputError counts as no failure.
using FailingFrame = std::function<std::optional<std::uint32_t>(const std::string& scenario)>;

struct Shrunk {
  /// It fails on its last frame.
  Episode episode;
  /// Smaller episodes that were played.
  std::uint32_t trials = 0;
  /// Whether no simplification is left that keeps the failure.
  bool minimal = false;
};

/// Simplifies an episode that fails on its last frame, for as long as `may_go_on` allows.
Shrunk shrink(Episode episode, const FailingFrame& fails, const std::function<bool()>& may_go_on);

}  // namespace shadowbench::soak
