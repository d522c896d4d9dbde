#include "check/frame_report.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <shadow_cache/material_state.hpp>

#include "io/names.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

using shadow_cache::Reason;
/// By position in the frame's lights.
using FacesByLight = std::map<std::uint32_t, std::set<std::uint32_t>>;

/// A plug-in may blame anything, so an unknown index goes by its number.
template <class Slot>
std::string slot_name(const std::vector<Slot>& slots, std::size_t index) {
  return index < slots.size() && !slots[index].name.empty() ? slots[index].name : fmt::format("#{}", index);
}

std::string light_name(const WorldState& state, std::uint32_t id) {
  const auto light = std::ranges::find(state.lights, id, &LightState::id);
  return light == state.lights.end() ? fmt::format("#{}", id) : light->name;
}

std::string culprit_name(const shadow_cache::Cause& cause, const World& world) {
  const WorldState& state = world.state();
  switch (cause.reason) {
    case Reason::row_changed_owner:
    case Reason::light_moved:
    case Reason::caster_mask_changed:
    case Reason::view_added:
    case Reason::tile_changed:
    case Reason::view_generation:
    case Reason::window_grew:
      return light_name(state, cause.culprit);
    case Reason::instance_moved:
    case Reason::instance_added:
    case Reason::instance_removed:
    case Reason::mesh_swapped:
    case Reason::material_swapped:
    case Reason::layers_changed:
      return world.instance_name(cause.culprit);
    case Reason::vertices_rewritten:
      return slot_name(state.meshes, cause.culprit);
    case Reason::material_field: {
      const auto& columns = shadow_cache::SHADOW_MATERIAL_COLUMNS;
      return fmt::format("{}.{}", slot_name(state.materials, cause.culprit),
                         cause.field < columns.size() ? columns.at(cause.field) : "?");
    }
    case Reason::texture_pixels:
      return slot_name(state.textures, cause.culprit);
    case Reason::block_rewritten:
      return world.block_name(cause.culprit);
    case Reason::unknown_state: {
      const auto whose = static_cast<shadow_cache::Unknown>(cause.field);
      if (whose == shadow_cache::Unknown::instance) return world.instance_name(cause.culprit);
      return whose == shadow_cache::Unknown::light ? light_name(state, cause.culprit) : "";
    }
    default:
      return "";
  }
}

/// As RedrawCause::object.
std::string object_name(const shadow_cache::Cause& cause, const World& world) {
  const InstanceArrays& casters = world.state().casters;
  if (cause.reason != Reason::vertices_rewritten || std::ranges::count(casters.meshes, cause.culprit) != 1)
    return "";
  return world.instance_name(
      casters.ids[std::ranges::find(casters.meshes, cause.culprit) - casters.meshes.begin()]);
}

std::vector<std::string> face_names(const LightState& light, const std::set<std::uint32_t>& faces) {
  std::vector<std::string> names;
  names.reserve(faces.size());
  for (const std::uint32_t face : faces) names.push_back(face_name(light, face));
  return names;
}

std::vector<LightFaces> named_faces(const FacesByLight& lights, const WorldState& state) {
  std::vector<LightFaces> named;
  for (const auto& [light, faces] : lights) {
    named.push_back({state.lights[light].name, face_names(state.lights[light], faces)});
  }
  return named;
}

std::string lights_text(const std::set<std::string>& lights) {
  std::string text;
  for (const std::string& light : lights) text += (text.empty() ? "" : ", ") + in_quotes(light);
  return text.empty() ? "nothing" : text;
}

/// The keys of `expect.redrawn` that name the policy.
std::vector<std::string> redrawn_keys(const Expectation& expect, const std::string& policy) {
  std::vector<std::string> listed;
  listed.reserve(expect.redrawn.size());
  for (const auto& [name, lights] : expect.redrawn) listed.push_back(name);
  return names_of_policy(policy, listed);
}

}  // namespace

const Step* step_on(const Scenario& scenario, std::uint32_t frame) {
  const auto step = std::ranges::lower_bound(scenario.steps, frame, {}, &Step::frame);
  return step != scenario.steps.end() && step->frame == frame ? &*step : nullptr;
}

const Step* last_edit_by(const Scenario& scenario, std::uint32_t frame) {
  const Step* last = nullptr;
  for (const Step& step : scenario.steps) {
    if (step.frame <= frame && !step.summary.empty()) last = &step;
  }
  return last;
}

std::vector<LightFaces> named_faces(std::span<const FaceDifference> faces, const WorldState& state) {
  FacesByLight lights;
  for (const FaceDifference& face : faces) lights[face.light].insert(face.face);
  return named_faces(lights, state);
}

std::uint64_t texel_count(std::span<const FaceDifference> faces) {
  std::uint64_t texels = 0;
  for (const FaceDifference& face : faces) texels += face.texels;
  return texels;
}

FrameResult report_turn(const Turn& turn, const World& world) {
  struct Blamed {
    std::set<std::uint32_t> faces;
    std::uint64_t texels = 0;
    shadow_cache::Cause cause;
  };
  const WorldState& state = world.state();
  FrameResult report{.frame = state.frame};
  FacesByLight redrawn;
  std::map<std::tuple<std::uint32_t, Reason, std::string>, Blamed> causes;
  for (const shadow_cache::Redraw& redraw : turn.plan->redraws) {
    if (redraw.rect.empty()) continue;
    const bool in_atlas = redraw.operation != shadow_cache::Operation::redraw_static;
    const Reason reason = in_atlas ? redraw.cause.reason : Reason::static_layer;
    const auto [light, face] = turn.views->face_of(redraw.light, redraw.face);
    Blamed& blamed = causes[{light, reason, culprit_name(redraw.cause, world)}];
    blamed.cause = redraw.cause;
    blamed.faces.insert(face);
    blamed.texels += redraw.rect.area();
    if (!in_atlas) continue;
    report.waste.faces_redrawn += redrawn[light].insert(face).second ? 1 : 0;
    report.waste.texels_redrawn += redraw.rect.area();
  }
  for (const auto& [key, blamed] : causes) {
    const auto& [light, reason, culprit] = key;
    report.causes.push_back({state.lights[light].name, face_names(state.lights[light], blamed.faces),
                             std::string(shadow_cache::reason_name(reason)), culprit, blamed.texels,
                             object_name(blamed.cause, world)});
  }
  FacesByLight late;
  for (const FaceDifference& face : turn.stale) {
    const auto same = [&face](const FaceDifference& other) {
      return other.light == face.light && other.face == face.face;
    };
    if (turn.lateness.late > 0 && std::ranges::none_of(turn.failing, same))
      late[face.light].insert(face.face);
  }
  report.redrawn = named_faces(redrawn, state);
  report.stale = named_faces(turn.stale, state);
  report.late = named_faces(late, state);
  report.age = turn.lateness.oldest;
  report.spent = turn.spent;
  report.tiles = turn.tiles;
  return report;
}

Waste needed_redraws(std::span<const FaceChange> changes) {
  Waste needed{.faces_changed = changes.size()};
  for (const FaceChange& change : changes) {
    needed.texels_changed += change.texels;
    needed.texels_bounded += change.bounds.area();
  }
  return needed;
}

std::string faces_text(std::span<const LightFaces> lights) {
  constexpr std::size_t MAX_NAMED = 4;
  std::string text;
  for (const LightFaces& light : lights.first(std::min(lights.size(), MAX_NAMED))) {
    text +=
        fmt::format("{}{} {}", text.empty() ? "" : ", ", in_quotes(light.light), fmt::join(light.faces, " "));
  }
  return lights.size() > MAX_NAMED ? fmt::format("{} and {} more", text, lights.size() - MAX_NAMED) : text;
}

std::size_t expectations_of(const Expectation& expect, const std::string& policy) {
  const auto says_something = [](const auto& layer) {
    return layer.second.state || layer.second.filled || layer.second.reason;
  };
  return (expect.changes ? 1 : 0) + redrawn_keys(expect, policy).size() +
         static_cast<std::size_t>(std::ranges::count_if(expect.cookies, says_something));
}

std::string broken_redrawn(const Expectation& expect, const std::string& policy, const FrameResult& frame) {
  std::set<std::string> actual;
  for (const LightFaces& light : frame.redrawn) actual.insert(light.light);
  for (const std::string& name : redrawn_keys(expect, policy)) {
    const std::set<std::string> expected(expect.redrawn.at(name).begin(), expect.redrawn.at(name).end());
    if (actual == expected) continue;
    return fmt::format("expected {} to redraw {}, but it redrew {}", printable(policy), lights_text(expected),
                       lights_text(actual));
  }
  return "";
}

std::vector<std::string> unapplied_expectations(const Scenario& scenario,
                                                std::span<const PolicySource> policies) {
  if (std::ranges::none_of(policies, names_plugin, &PolicySource::name)) return {};
  std::vector<std::string> unapplied;
  for (const Step& step : scenario.steps) {
    for (const auto& [name, lights] : step.expect.redrawn) {
      const bool is_built_in = shadow_cache::built_in_policy(name) != nullptr;
      if (!is_built_in && std::ranges::count(unapplied, name) == 0) unapplied.push_back(name);
    }
  }
  const std::vector<std::string> listed = unapplied;
  for (const PolicySource& policy : policies) {
    for (const std::string& name : names_of_policy(policy.name, listed)) std::erase(unapplied, name);
  }
  for (std::string& name : unapplied) {
    name = fmt::format("{}: expect.redrawn for {} is not judged, as it names none of the plug-ins of --cache",
                       printable(scenario.name), in_quotes(name));
  }
  return unapplied;
}

std::string broken_changes(const Expectation& expect, const FrameResult& frame) {
  if (!expect.changes || *expect.changes != frame.changed.empty()) return "";
  return *expect.changes ? "expected the maps to change, but none did"
                         : "expected no map to change, but these did: " + faces_text(frame.changed);
}

}  // namespace shadowbench
