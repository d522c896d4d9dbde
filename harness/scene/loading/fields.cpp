#include "scene/loading/fields.hpp"

#include <fmt/format.h>

namespace shadowbench {

std::vector<JsonValue> fixed_items(const JsonValue& array, std::size_t count) {
  if (array.size() != count) array.fail(fmt::format("expected {} numbers, found {}", count, array.size()));
  return array.items();
}

void Fields::transform(Transform& field) const {
  const Transform defaults;
  optional("position", field.position, defaults.position, as::POINT);
  optional("rotation", field.rotation, defaults.rotation, as::POINT);
  optional("scale", field.scale, defaults.scale, as::POINT);
}

}  // namespace shadowbench
