// Ways to mislead a policy about a frame. An input is hidden by showing, for ever, the first value that each
// light, instance, block or slot had.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "check/faults/fault_wrappers.hpp"

namespace shadowbench {

/// `table` is a member of FrameInputs, such as the materials, and `column` gives one of that table's.
template <class Table>
InputEdit hidden(Table shadow_cache::FrameInputs::* table, auto column) {
  using T = decltype(std::invoke(column, std::declval<Table&>())[0]);
  return [=, first = std::map<std::uint32_t, T>(), shown = std::vector<T>()](auto& frame) mutable {
    Table& entries = frame.*table;
    shown.clear();
    for (std::uint32_t i = 0; i < entries.count; ++i) {
      std::uint32_t key = i;
      if constexpr (requires { entries.ids; }) key = entries.ids[i];
      shown.push_back(first.try_emplace(key, std::invoke(column, entries)[i]).first->second);
    }
    std::invoke(column, entries) = shown;
  };
}

InputEdit all_of(std::vector<InputEdit> edits);

/// The values of a row's key, in its order.
enum class KeyValue : std::uint8_t { owner, x, y, z, range, direction_x, direction_y, direction_z, cone };
InputEdit hidden_key_value(shadow_cache::LightKind kind, KeyValue value);

InputEdit hidden_materials();
InputEdit hidden_albedo_color();
/// A table that is compared with itself shows no edit, until its length changes.
InputEdit kept_material_table();
/// Instances that are gone are still shown where they last were.
InputEdit hidden_removals();
/// Instances that come, or come back, after the first frame are not shown.
InputEdit hidden_additions();
InputEdit trusted_anonymous_blocks();
/// New pixels in any texture count for all of them.
InputEdit shared_pixel_generation();
InputEdit slots_as_ids();

}  // namespace shadowbench
