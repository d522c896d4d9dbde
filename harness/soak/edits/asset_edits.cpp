// Edits to meshes, materials and textures.
#include <utility>

#include "soak/edits/edit_tools.hpp"

namespace shadowbench::soak {

EditKinds mesh_edits() {
  constexpr Section MESH = Section::meshes;
  const auto vertices = [](Stage& stage, Key mesh) {
    return stage.scene.field_or(mesh, "positions", Numbers()).size() / 3;
  };
  const auto reordered = [](Stage& stage, Key mesh) {
    // The bounds stay as they are, so only the generation tells.
    Numbers positions = stage.scene.field_or(mesh, "positions", Numbers());
    const std::uint32_t axis = stage.dice.below(3);
    std::swap(positions[axis], positions[positions.size() - 3 + axis]);
    return positions;
  };
  return {
      {"add-mesh", 1, Section::top, adding(MESH, 4)},
      {"replace-mesh", 1, MESH, replacing(Section::objects, "mesh")},
      {"rewrite-vertices", 4, MESH,
       set("positions", [=](Stage& stage, Key mesh) { return stage.positions(vertices(stage, mesh)); })},
      {"rewrite-inside-bounds", 2, MESH, set("positions", reordered)},
      {"rewrite-indices", 2, MESH,
       set("indices", [=](Stage& stage, Key mesh) { return stage.indices(vertices(stage, mesh)); })},
      {"rewrite-uvs", 3, MESH,
       set("uvs", [=](Stage& stage, Key mesh) { return stage.numbers(2 * vertices(stage, mesh), -1, 2); })},
      {"rewrite-alphas", 2, MESH,
       set_and_undo("alphas",
                    [=](Stage& stage, Key mesh) { return stage.numbers(vertices(stage, mesh), 0.3, 1); })},
  };
}

EditKinds material_edits() {
  constexpr Section MATERIAL = Section::materials;
  constexpr Section TEXTURE = Section::textures;
  const auto albedo_part = [](std::size_t part) {
    return [part](Stage& stage, Key material) {
      Numbers albedo = stage.scene.field_or(material, "albedo", Numbers(4, 1));
      albedo[part] = stage.dice.between(0.3, 1);
      return albedo;
    };
  };
  const auto painting = [](bool resized) {
    return [resized](Stage& stage, Key texture) {
      stage.paint(texture, resized);
      return true;
    };
  };
  return {
      {"add-material", 1, Section::top, adding(MATERIAL, 5)},
      {"replace-material", 1, MATERIAL, replacing(Section::objects, "material")},
      {"alpha-mode", 6, MATERIAL,
       set_and_undo("alpha_mode",
                    [](Stage& stage, Key) { return stage.dice.pick({"opaque", "mask", "blend"}); })},
      {"alpha-cutoff", 3, MATERIAL, set("alpha_cutoff", any_between(0, 0.9))},
      {"albedo-alpha", 3, MATERIAL, set_and_undo("albedo", albedo_part(3))},
      {"recolor", 1, MATERIAL, set("albedo", albedo_part(0))},
      {"roughness", 1, MATERIAL, set("roughness", any_between(0, 1))},
      {"features", 3, MATERIAL,
       set_and_undo("features", [](Stage& stage, Key) { return stage.dice.below(4); })},
      {"bind-texture", 3, MATERIAL, set("albedo_tex", any_entry_or_none(TEXTURE))},
      {"scroll-uvs", 3, MATERIAL, set("uv_offset", any_numbers(2, -1, 1))},
      {"scale-uvs", 3, MATERIAL, set("uv_scale", any_numbers(2, -3, 3))},
      {"one-uv-number", 3, MATERIAL,
       either({inch("uv_offset", Numbers(2, 0), 0.1, 0.5), inch("uv_scale", Numbers(2, 1), 0.2, 1)})},
      {"inch-material", 5, MATERIAL,
       either({inch("uv_offset", Numbers(2, 0), 5e-4, 4e-3), inch("uv_scale", Numbers(2, 1), 5e-4, 4e-3),
               inch("alpha_cutoff", 0.5F, 1e-3, 0.02)})},
      {"rearrange-uvs", 4, MATERIAL,
       either({rearrange("uv_rotation", 30.0F), rearrange("uv_rotation", 30.0F),
               rearrange("uv_scale", Numbers{1, 2}), rearrange("uv_offset", Numbers{0.3F, 0})})},
      {"rotate-uvs", 3, MATERIAL, set("uv_rotation", any_between(-180, 180))},
      {"add-texture", 1, Section::top, adding(TEXTURE, 3)},
      {"replace-texture", 1, TEXTURE, replacing(MATERIAL, "albedo_tex")},
      {"upload-pixels", 4, TEXTURE, painting(false)},
      {"resize-texture", 1, TEXTURE, painting(true)},
      {"wrap-texture", 2, TEXTURE,
       set("wrap", [](Stage& stage, Key) { return stage.dice.pick({"repeat", "clamp", "mirror"}); })},
      {"live-texture", 1, TEXTURE,
       [](Stage& stage, Key texture) {
         edit_under_cover(stage, texture, "live", true, Section::objects, move_object);
         return true;
       }},
  };
}

EditKinds shaping_edits() {
  return {
      {"cull-mode", 3, Section::materials,
       set_and_undo("cull", [](Stage& stage, Key) { return stage.dice.pick({"none", "back", "front"}); })},
      {"displace", 3, Section::materials, set_and_undo("displace", any_numbers(3, -1, 1))},
  };
}

}  // namespace shadowbench::soak
