// Every kind of edit that an episode can make.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "soak/stage.hpp"

namespace shadowbench::soak {

struct EditKind {
  /// As results name it.
  std::string_view name;
  /// How often it is made, against the other kinds.
  std::uint32_t weight = 1;
  /// It edits one entry of this section, and is not made while a table has none.
  Section subject = Section::top;
  /// Leaves a valid scene, as does each sequel that it queues. False if it found nothing to do.
  std::function<bool(Stage&, Key)> make;
  /// Whether it needs the scene of a theme that names it, and so is left out of mixed episodes.
  bool needs_theme = false;
};

std::span<const EditKind> edit_kinds();

}  // namespace shadowbench::soak
