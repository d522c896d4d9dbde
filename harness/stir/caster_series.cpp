// Edits to the scene's own casters, and to their meshes, materials and textures.
#include <array>
#include <cmath>
#include <set>

#include "stir/editor.hpp"

namespace shadowbench::stir {
namespace {

Json& fields_of(Json& patch, const SeenCaster& caster) {
  return patch[caster.table][caster.name];
}

const MaterialSlot& material_of(const Editor& editor, const SeenCaster& caster) {
  return editor.scene.state().materials[caster.drawable.material];
}

const MeshSlot& mesh_of(const Editor& editor, const SeenCaster& caster) {
  return editor.scene.state().meshes[caster.drawable.mesh];
}

const SeenCaster* textured_cutout(Editor& editor) {
  return editor.choose([&editor](const SeenCaster& caster) {
    const MaterialSlot& material = material_of(editor, caster);
    return material.alpha_mode == AlphaMode::mask && material.albedo_tex != shadow_cache::NO_TEXTURE;
  });
}

void set_and_restore(Editor& editor, const SeenCaster& caster, const char* field, Json value, Json own) {
  fields_of(editor.step(), caster)[field] = std::move(value);
  fields_of(editor.step(), caster)[field] = std::move(own);
}

void move_a_little(Editor& editor) {
  const SeenCaster* caster = editor.movable();
  if (caster == nullptr) return;
  editor.nudge(editor.step(), *caster);
  Editor::unshift(editor.step(), *caster);
}

/// By less than a texel, then into another face, then out of the light's range.
void move_near_and_far(Editor& editor) {
  const SeenCaster* caster = editor.movable();
  if (caster == nullptr) return;
  editor.nudge(editor.step(), *caster, 1e-3);
  const glm::dvec3 elsewhere = editor.place_before(editor.any()).position;
  Editor::shift(editor.step(), *caster, elsewhere - caster->sight.point);
  const LightState& light = editor.scene.light_of(*caster);
  Editor::shift(
      editor.step(), *caster,
      glm::normalize(caster->ray) * 3.0 * double{light.sun ? 3 * light.sun->distance : light.range});
  Editor::unshift(editor.step(), *caster);
}

void turn_and_stretch(Editor& editor) {
  const SeenCaster* caster = editor.movable();
  if (caster == nullptr) return;
  const Mover& mover = caster->mover.value();
  editor.step()["objects"][mover.name]["rotation"] = numbers(glm::round(editor.dice.in_cube(180)));
  glm::vec3 stretch(0.5F);
  const int axis = editor.dice.axis();
  stretch[axis] = 2.5F * editor.dice.sign();
  editor.step()["objects"][mover.name]["scale"] = numbers(mover.local.scale * stretch);
  Json& fields = editor.step()["objects"][mover.name];
  fields["rotation"] = mover.rotation ? numbers(*mover.rotation) : Json();
  fields["scale"] = mover.scale ? numbers(*mover.scale) : Json();
}

/// One for each face, so that every face has something to redraw.
void move_many(Editor& editor) {
  constexpr std::size_t MOST_MOVED = 32;
  std::set<std::pair<std::uint32_t, std::uint32_t>> faces;
  std::vector<const SeenCaster*> moved;
  for (const std::uint32_t index : editor.dice.permutation(editor.scene.casters().size())) {
    const SeenCaster& caster = editor.scene.casters()[index];
    if (caster.mover && moved.size() < MOST_MOVED &&
        faces.emplace(caster.sight.light, caster.sight.face).second)
      moved.push_back(&caster);
  }
  if (moved.empty()) return;
  editor.step();
  for (const SeenCaster* caster : moved) editor.nudge(editor.same_step(), *caster);
  editor.step();
  for (const SeenCaster* caster : moved) Editor::unshift(editor.same_step(), *caster);
}

/// The policy is shown no instances, and is told that its arrays are incomplete.
void move_past_max_objects(Editor& editor) {
  const SeenCaster* caster = editor.movable();
  if (caster == nullptr) return;
  const std::optional<std::uint32_t> own = editor.scene.state().max_objects;
  editor.step()["max_objects"] = 0;
  editor.nudge(editor.step(), *caster);
  editor.step()["max_objects"] = own ? Json(*own) : Json();
  Editor::unshift(editor.same_step(), *caster);
}

void hide(Editor& editor) {
  const SeenCaster& caster = editor.any();
  set_and_restore(editor, caster, editor.dice.one_in(4) ? "casts" : "visible", false, true);
}

void leave_the_layers(Editor& editor) {
  const SeenCaster& caster = editor.any();
  set_and_restore(editor, caster, "layers", 0, caster.drawable.layers);
}

void swap_mesh(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const std::string& own = mesh_of(editor, caster).name;
  set_and_restore(editor, caster, "mesh", own == "cone" ? "box" : "cone", own);
}

/// The material is added a step ahead, so that a policy cannot be right by noticing the addition.
void swap_material(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const std::string& own = material_of(editor, caster).name;
  const std::string clear = editor.new_name();
  editor.step()["materials"][clear] = {{"alpha_mode", "mask"}, {"albedo", {1, 1, 1, 0}}};
  set_and_restore(editor, caster, "material", clear, own.empty() ? Json() : Json(own));
}

void cut_out_whole(Editor& editor) {
  constexpr std::array MODES = {"opaque", "mask", "blend"};
  const SeenCaster* caster =
      editor.choose([&editor](const SeenCaster& each) { return !material_of(editor, each).name.empty(); });
  if (caster == nullptr) return;
  const MaterialSlot& own = material_of(editor, *caster);
  editor.step()["materials"][own.name] = {{"alpha_mode", "mask"}, {"alpha_cutoff", number(own.albedo.a + 1)}};
  editor.step()["materials"][own.name] = {{"alpha_mode", MODES.at(static_cast<std::size_t>(own.alpha_mode))},
                                          {"alpha_cutoff", number(own.alpha_cutoff)}};
}

void slide_cutout(Editor& editor) {
  const SeenCaster* caster = textured_cutout(editor);
  if (caster == nullptr) return;
  const MaterialSlot& own = material_of(editor, *caster);
  editor.step()["materials"][own.name]["uv_offset"] =
      numbers(own.uv_offset + glm::vec2(editor.dice.in_cube(0.4)));
  editor.step()["materials"][own.name]["uv_offset"] = numbers(own.uv_offset);
}

void repaint_cutout(Editor& editor) {
  const SeenCaster* caster = textured_cutout(editor);
  if (caster == nullptr) return;
  const TextureSlot& texture = editor.scene.state().textures[material_of(editor, *caster).albedo_tex];
  editor.step()["textures"][texture.name] = editor.noise_texture();
}

/// A patch holds every vertex, so the mesh becomes a rough box within its bounds, which takes only eight.
void rewrite_mesh(Editor& editor) {
  const MeshSlot& mesh = mesh_of(editor, editor.any());
  Json positions;
  for (unsigned corner = 0; corner < 8; ++corner) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      const double inward = editor.dice.between(0, 0.2);
      const double share = (corner >> axis & 1U) != 0 ? 1 - inward : inward;
      positions.push_back(
          number(std::lerp(double{mesh.bounds.min.at(axis)}, double{mesh.bounds.max.at(axis)}, share)));
    }
  }
  const Json indices = {0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                        2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5};
  editor.step()["meshes"][mesh.name] = {
      {"positions", positions}, {"indices", indices}, {"uvs", nullptr}, {"alphas", nullptr}};
}

void rewrite_block(Editor& editor) {
  const SeenCaster* caster = editor.choose([](const SeenCaster& each) { return each.table == "blocks"; });
  if (caster != nullptr) fields_of(editor.step(), *caster)["instances"] = Json::array({placement({})});
}

void remove_caster(Editor& editor) {
  const SeenCaster& caster = editor.any();
  fields_of(editor.step(), caster) = nullptr;
}

void remove_light(Editor& editor) {
  const std::string& light = editor.scene.light_of(editor.any()).name;
  editor.step()["lights"][light] = nullptr;
}

}  // namespace

std::span<const Series> caster_series() {
  static constexpr auto ALL = std::to_array<Series>({{move_a_little, true},
                                                     {hide, true},
                                                     {swap_mesh, true},
                                                     {move_near_and_far},
                                                     {turn_and_stretch},
                                                     {leave_the_layers},
                                                     {swap_material},
                                                     {cut_out_whole},
                                                     {slide_cutout},
                                                     {move_many},
                                                     {move_past_max_objects}});
  return ALL;
}

std::span<const Series> final_series() {
  static constexpr auto ALL = std::to_array<Series>(
      {{repaint_cutout}, {rewrite_mesh, true}, {rewrite_block}, {remove_caster, true}, {remove_light}});
  return ALL;
}

}  // namespace shadowbench::stir
