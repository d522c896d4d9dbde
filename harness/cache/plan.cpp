#include "shadow_cache/plan.hpp"

#include <array>

namespace shadow_cache {

std::string_view reason_name(Reason reason) {
  static constexpr std::array<std::string_view, 23> NAMES = {
      "uncached",           "first frame",         "atlas resized",    "row changed owner",
      "light moved",        "caster mask changed", "instance moved",   "instance added",
      "instance removed",   "mesh swapped",        "material swapped", "layers changed",
      "vertices rewritten", "material field",      "texture pixels",   "block rewritten",
      "static layer",       "unknown state",       "many changes",     "view added",
      "tile changed",       "view generation",     "window grew"};
  const auto index = static_cast<std::size_t>(reason);
  return index < NAMES.size() ? NAMES[index] : NAMES[static_cast<std::size_t>(Reason::unknown_state)];
}

}  // namespace shadow_cache
