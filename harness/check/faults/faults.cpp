#include "check/faults/faults.hpp"

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include <shadow_cache/material_state.hpp>

#include "check/faults/fault_wrappers.hpp"
#include "check/faults/input_edits.hpp"
#include "check/faults/packing_faults.hpp"
#include "check/faults/tactic_faults.hpp"
#include "check/faults/view_faults.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using FaultList = std::vector<PlantedFault>;

/// For a fault that changes what is redrawn but leaves every texel right.
PlantedFault harmless(PlantedFault fault) {
  fault.can_stale = false;
  return fault;
}

FaultList geometry_faults() {
  using shadow_cache::Instances;
  using shadow_cache::Meshes;
  const auto instances = [](auto column) { return hidden(&FrameInputs::instances, column); };
  const auto meshes = [](auto column) { return hidden(&FrameInputs::meshes, column); };
  return {
      misled("models", "blind to model matrices", "precise",
             all_of({hide_blocks, instances(&Instances::models)})),
      misled("mesh-indices", "blind to an instance's mesh", "scene", instances(&Instances::meshes)),
      misled("material-indices", "blind to an instance's material", "scene",
             instances(&Instances::materials)),
      misled("layers", "blind to an instance's layers", "precise", instances(&Instances::layers)),
      misled("additions", "blind to new instances", "precise", hidden_additions()),
      misled("removals", "blind to instances that leave", "precise", hidden_removals()),
      misled(
          "vertices", "blind to rewritten meshes", "precise",
          all_of({meshes(&Meshes::generations), meshes(&Meshes::uv_generations), meshes(&Meshes::bounds)})),
      misled("positions", "trusts a mesh whose bounds stay", "precise", meshes(&Meshes::generations)),
      misled("uvs", "blind to rewritten UVs", "precise", meshes(&Meshes::uv_generations)),
      misled("blocks", "blind to block generations", "precise",
             hidden(&FrameInputs::blocks, &shadow_cache::Blocks::generations)),
      misled("anonymous-blocks", "trusts an anonymous block", "scene", trusted_anonymous_blocks()),
      misled("overflow", "blind to overflow of max_objects", "scene",
             [](FrameInputs& frame) { frame.complete = true; }),
      misled("atlas", "blind to the atlas generation", "precise",
             [](FrameInputs& frame) { frame.atlas.generation = 0; }),
  };
}

/// A fault for each of the library's material fields, named as the field is.
FaultList material_field_faults() {
  const std::map<std::string, std::string> plainer_words = {
      {"albedo_tex", "texture"},      {"alpha_mode", "alpha mode"}, {"alpha_cutoff", "cutoff"},
      {"uv_rotation", "UV rotation"}, {"uv_offset", "UV offset"},   {"uv_scale", "UV scale"}};
  // A fault only borrows its name and description.
  static std::deque<std::string> texts;
  FaultList faults = {misled("materials", "blind to every material column", "precise", hidden_materials())};
  shadow_cache::for_each_material_field([&](const std::string& field, auto member, auto) {
    std::string& name = texts.emplace_back(field);
    std::ranges::replace(name, '_', '-');
    texts.push_back("blind to a material's " +
                    (plainer_words.contains(field) ? plainer_words.at(field) : field));
    faults.push_back(misled(name, texts.back(), "scene", hidden(&FrameInputs::materials, member)));
  });
  return faults;
}

FaultList material_faults() {
  return {
      harmless(misled("albedo-color", "blind to an albedo's colour", "scene", hidden_albedo_color())),
      misled("material-pointer", "keeps a pointer to the material table", "scene", kept_material_table()),
      misled("pixels", "blind to pixel generations", "precise",
             hidden(&FrameInputs::textures, &shadow_cache::Textures::generations)),
  };
}

FaultList light_faults() {
  using shadow_cache::Lights;
  const auto lights = [](auto column) { return hidden(&FrameInputs::lights, column); };
  const auto point = [](std::string_view name, std::string_view description, KeyValue value) {
    return misled(name, description, "scene", hidden_key_value(shadow_cache::LightKind::point, value));
  };
  const auto spot = [](std::string_view name, std::string_view description, KeyValue value) {
    return misled(name, description, "scene", hidden_key_value(shadow_cache::LightKind::spot, value));
  };
  return {
      misled("lights", "blind to lights that move or turn", "precise",
             all_of({lights(&Lights::positions), lights(&Lights::ranges), lights(&Lights::directions),
                     lights(&Lights::outer_angles)})),
      misled("caster-masks", "blind to a light's caster mask", "precise", lights(&Lights::caster_masks)),
      harmless(point("point-owner", "blind to a point row's owner", KeyValue::owner)),
      point("point-x", "blind to a point light's x", KeyValue::x),
      point("point-y", "blind to a point light's y", KeyValue::y),
      point("point-z", "blind to a point light's z", KeyValue::z),
      point("point-range", "blind to a point light's range", KeyValue::range),
      harmless(spot("spot-owner", "blind to a spot row's owner", KeyValue::owner)),
      spot("spot-x", "blind to a spot's x", KeyValue::x),
      spot("spot-y", "blind to a spot's y", KeyValue::y),
      spot("spot-z", "blind to a spot's z", KeyValue::z),
      spot("spot-range", "blind to a spot's range", KeyValue::range),
      // Directions are unit vectors, so one part changes alone only by changing its sign.
      spot("spot-direction-x", "blind to the x of a spot's direction", KeyValue::direction_x),
      spot("spot-direction-y", "blind to the y of a spot's direction", KeyValue::direction_y),
      spot("spot-direction-z", "blind to the z of a spot's direction", KeyValue::direction_z),
      spot("spot-cone", "blind to a spot's outer cone", KeyValue::cone),
  };
}

FaultList plan_faults() {
  const auto half_move = [](MoverBounds kept) {
    return [kept](PolicyPointer inner) { return with_half_of_each_move(std::move(inner), kept); };
  };
  return {
      {{"new-bounds-only", "uses only a mover's new bounds", "precise"}, half_move(MoverBounds::new_only)},
      {{"old-bounds-only", "uses only a mover's old bounds", "precise"}, half_move(MoverBounds::old_only)},
      {{"late", "answers one frame late", "precise"}, with_late_plans},
      {{"first-frame", "skips the first frame", "scene"}, without_first_plan},
      {{"last-face", "forgets face -z", "precise"}, without_last_face},
      {{"spot-geometry", "lets geometry stale point rows only", "scene"}, without_geometry_for_spots},
      {{"short-rectangle", "stops one texel inside what changed", "precise"}, with_short_rectangles},
      {{"static-layer", "leaves the static layer stale", "layered"}, with_stale_static_layer},
      harmless(misled("never-caches", "doubts every frame", "precise",
                      [](FrameInputs& frame) { frame.complete = false; })),
      harmless(misled("any-pixels", "redraws for any texture's pixels", "scene", shared_pixel_generation())),
      harmless(misled("unstable-ids", "takes slots for identities", "precise", slots_as_ids())),
  };
}

FaultList cookie_faults() {
  const auto misled_cookies = [](std::string_view name, std::string_view description, CookieEdit edit) {
    return PlantedFault{
        {name, description, "scene", false}, [](PolicyPointer inner) { return inner; }, std::move(edit)};
  };
  return {
      misled_cookies("cookie-pixels", "keeps a cookie's first pixels", frozen_cookie_pixels()),
      misled_cookies("cookie-leak", "lets a fill leak into the layer below", leaking_cookie_fills()),
      misled_cookies("cookie-clear", "never lets go of a light's layer", uncleared_cookies()),
  };
}

}  // namespace

std::span<const PlantedFault> planted_faults() {
  static const FaultList faults = [] {
    FaultList all;
    for (const FaultList& group : {geometry_faults(), material_field_faults(), material_faults(),
                                   light_faults(), plan_faults(), tactic_faults(), camera_faults(),
                                   cascade_faults(), tile_faults(), budget_faults(), cookie_faults()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    return all;
  }();
  return faults;
}

}  // namespace shadowbench
