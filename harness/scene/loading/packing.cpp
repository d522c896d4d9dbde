#include "scene/packing.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "scene/frame_views.hpp"
#include "scene/loading/fields.hpp"
#include "scene/packed_tiles.hpp"
#include "scene/script.hpp"

namespace shadowbench {
namespace {

void check_packed_size(const LightEntry& light, const SceneSettings& settings, const std::string& place) {
  if (!settings.packing || !light.has_map()) return;
  const std::optional<std::uint32_t> size = fixed_size(
      light, *settings.packing, {.point_size = settings.point_size, .spot_size = settings.spot_size});
  if (!size) return;
  if (const std::string cause = not_a_power_of_two(*size); !cause.empty())
    throw InputError(
        fmt::format("{}: the size of light {} in a packed atlas: {}", place, in_quotes(light.name), cause));
  const std::uint32_t faces = face_count(light);
  std::uint32_t needed = *size;
  for (std::uint32_t room = 1; room < faces; room *= 4) needed *= 2;
  if (needed <= settings.packing->size) return;
  throw InputError(fmt::format(
      "{}: light {} can never fit: {} face{} of {} take{} a packed atlas of {}, and its size is {}", place,
      in_quotes(light.name), faces, faces == 1 ? "" : "s", *size, faces == 1 ? "s" : "", needed,
      settings.packing->size));
}

}  // namespace

std::optional<Packing> overridden(std::optional<Packing> packing, const PackingFlags& flags) {
  if (!flags.any()) return packing;
  if (flags.packed == false) return std::nullopt;
  Packing packed = packing.value_or(Packing());
  packed.size = flags.size.value_or(packed.size);
  packed.auto_sizes |= flags.auto_sizes;
  return packed;
}

std::string not_a_power_of_two(std::uint32_t size) {
  if (std::has_single_bit(size)) return "";
  return fmt::format("{} is not a power of two; use {} or {}", size, std::bit_floor(size),
                     std::bit_ceil(size));
}

std::uint32_t read_power_of_two(const JsonValue& value, std::uint32_t least, std::uint32_t most) {
  const std::uint32_t size = as::Count{least, most}(value);
  if (const std::string cause = not_a_power_of_two(size); !cause.empty()) value.fail(cause);
  return size;
}

void patch_packing(const JsonValue& patch, std::optional<Packing>& packing) {
  if (patch.is_null()) {
    packing.reset();
    return;
  }
  const Packing defaults;
  Packing packed = packing.value_or(defaults);
  const Fields fields(patch, {"size", "patience", "auto_sizes", "mirrored"});
  fields.optional("size", packed.size, defaults.size, [](const JsonValue& value) {
    return read_power_of_two(value, scene_limits::LEAST_PACKED_SIZE, scene_limits::PACKED_SIZE);
  });
  fields.optional("patience", packed.patience, defaults.patience, as::Count{1, scene_limits::MAX_AGE});
  fields.optional("auto_sizes", packed.auto_sizes, defaults.auto_sizes, as::flag);
  fields.optional("mirrored", packed.mirrored, defaults.mirrored, as::flag);
  packing = packed;
}

std::string packing_member(const Packing& packing) {
  return fmt::format(R"("packed": {{"size": {}, "patience": {}, "auto_sizes": {}, "mirrored": {}}})",
                     packing.size, packing.patience, packing.auto_sizes, packing.mirrored);
}

bool settle_packing(Script& script, const PackingFlags& flags, const std::string& place) {
  const auto sized = std::ranges::find_if(script.lights.versions, [](const LightEntry& light) {
    return light.auto_size || (!light.sun && light.size > 0);
  });
  const bool has_sizes = sized != script.lights.versions.end();
  if (has_sizes && flags.packed == false) {
    throw InputError(fmt::format(R"({}: light {} has a "size" of its own, which --atlas rows cannot hold)",
                                 place, in_quotes(sized->name)));
  }
  bool any_packed = false;
  for (auto& [frame, settings] : script.settings) {
    settings.packing = overridden(settings.packing, flags);
    if (has_sizes && !settings.packing) settings.packing = Packing();
    any_packed |= settings.packing.has_value();
  }
  return any_packed;
}

void check_packed_sizes(const Script& script, const std::string& place) {
  std::map<std::uint32_t, const LightEntry*> lights;
  auto change = script.lights.changes.begin();
  const SceneSettings* before = nullptr;
  for (auto timed = script.settings.begin(); timed != script.settings.end(); ++timed) {
    const auto& [frame, settings] = *timed;
    if (timed + 1 != script.settings.end() && timed[1].frame == frame) continue;
    std::map<std::uint32_t, const LightEntry*> edited;
    for (; change != script.lights.changes.end() && change->frame <= frame; ++change)
      lights[change->index] = edited[change->index] = change->entry;
    const bool same_atlas = before != nullptr && before->packing == settings.packing &&
                            before->point_size == settings.point_size &&
                            before->spot_size == settings.spot_size;
    for (const auto& [index, light] : same_atlas ? edited : lights) {
      if (light != nullptr)
        check_packed_size(*light, settings, frame == 0 ? place : fmt::format("{}: frame {}", place, frame));
    }
    before = &settings;
  }
}

}  // namespace shadowbench
