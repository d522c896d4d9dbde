// Edits to props: casters that are added in front of what a light sees. They have what the scene's own may
// lack, such as UVs, a cutout, a block, or a mesh small enough to rewrite.
#include <array>

#include "stir/editor.hpp"

namespace shadowbench::stir {
namespace {

Json prop_before(Editor& editor, const SeenCaster& caster, const std::string& mesh) {
  Json fields = placement(editor.place_before(caster));
  fields["mesh"] = mesh;
  fields["layers"] = caster.drawable.layers;
  return fields;
}

/// Adds a cut-out square that faces a light. Its object, material and texture all have the name given back.
std::string add_cutout(Editor& editor, const std::string& mesh) {
  std::string name = editor.new_name();
  Json& patch = editor.step();
  patch["textures"][name] = editor.noise_texture();
  patch["materials"][name] = {{"alpha_mode", "mask"}, {"albedo_tex", name}};
  patch["objects"][name] = prop_before(editor, editor.any(), mesh);
  patch["objects"][name]["material"] = name;
  return name;
}

void remove_cutout(Editor& editor, const std::string& name) {
  Json& patch = editor.step();
  for (const char* table : {"objects", "materials", "textures"}) patch[table][name] = nullptr;
}

void repaint_prop(Editor& editor) {
  const std::string name = add_cutout(editor, "quad");
  editor.step()["textures"][name] = editor.noise_texture();
  editor.step()["materials"][name]["alpha_cutoff"] = number(editor.dice.between(0.2, 0.35));
  editor.step()["objects"][name] = nullptr;
}

void edit_each_material_field(Editor& editor) {
  const std::string name = add_cutout(editor, "quad");
  const std::string other_texture = editor.new_name();
  editor.same_step()["textures"][other_texture] = editor.noise_texture();
  const auto set = [&](const char* field, Json value) {
    editor.step()["materials"][name][field] = std::move(value);
  };
  set("albedo", numbers(glm::vec4(1, 1, 1, editor.dice.between(0.7, 0.85))));
  set("uv_offset", numbers(glm::vec2(editor.dice.in_cube(0.2)) + 0.4F));
  set("uv_scale", numbers(glm::vec2(editor.dice.in_cube(0.2)) + 1.5F));
  set("uv_rotation", editor.dice.from_to(20, 70));
  editor.step()["textures"][name]["wrap"] = "mirror";
  set("albedo_tex", other_texture);
  set("features", 1);
  set("features", 0);
  set("alpha_mode", "opaque");
  remove_cutout(editor, name);
}

/// A square with a raised middle. Where the peak is does not change its bounds.
Json pyramid_positions(const glm::vec2& peak, float half) {
  Json positions;
  for (const glm::vec3& vertex :
       {glm::vec3(-half, -half, 0), glm::vec3(half, -half, 0), glm::vec3(half, half, 0),
        glm::vec3(-half, half, 0), glm::vec3(peak, -0.2F)}) {
    for (const Json& part : numbers(vertex)) positions.push_back(part);
  }
  return positions;
}

void rewrite_prop(Editor& editor) {
  const std::string mesh = editor.new_name();
  const std::string name = add_cutout(editor, mesh);
  editor.same_step()["meshes"][mesh] = {{"positions", pyramid_positions({0, 0}, 0.5F)},
                                        {"indices", {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4}},
                                        {"uvs", {0, 1, 1, 1, 1, 0, 0, 0, 0.5, 0.5}}};
  editor.step()["meshes"][mesh]["positions"] = pyramid_positions(editor.dice.in_cube(0.4), 0.5F);
  editor.step()["meshes"][mesh]["positions"] = pyramid_positions({0, 0}, 0.9F);
  editor.step()["meshes"][mesh]["uvs"] = {0, 0, 0, 1, 1, 1, 1, 0, 0.5, 0.5};
  editor.step()["meshes"][mesh]["indices"] = {0, 1, 4, 2, 3, 4};
  remove_cutout(editor, name);
  editor.same_step()["meshes"][mesh] = nullptr;
}

/// The number of casters stays the same.
void replace_with_prop(Editor& editor) {
  const SeenCaster& caster = editor.any();
  const std::string name = editor.new_name();
  editor.step()["objects"][name] = prop_before(editor, editor.any(), "cone");
  editor.same_step()[caster.table][caster.name]["visible"] = false;
  editor.step()["objects"][name] = nullptr;
  editor.same_step()[caster.table][caster.name]["visible"] = true;
}

/// The set of matrices stays the same. Then the first goes, and the second's slot shifts.
void trade_places(Editor& editor) {
  const std::string first = editor.new_name();
  const std::string second = editor.new_name();
  Json box = prop_before(editor, editor.any(), "box");
  Json cone = prop_before(editor, editor.any(), "cone");
  editor.step()["objects"] = {{first, box}, {second, cone}};
  box.erase("mesh");
  cone.erase("mesh");
  editor.step()["objects"] = {{first, cone}, {second, box}};
  editor.step()["objects"][first] = nullptr;
  editor.step()["objects"][second] = nullptr;
}

/// Two props stay still for long enough to join a static layer. A third moves over them, before and after
/// the nearer of the two goes.
void pass_over_settled_props(Editor& editor) {
  constexpr std::size_t SETTLING_FRAMES = 8;
  const SeenCaster& caster = editor.any();
  const std::array names = {editor.new_name(), editor.new_name(), editor.new_name()};
  const auto& [backdrop, leaver, mover] = names;
  const Transform place = editor.place_before(caster);
  const glm::dvec3 toward_light = -glm::normalize(caster.ray) * double{place.scale.x};
  const auto card = [&](double nearer, float size) {
    Json fields =
        placement({glm::dvec3(place.position) + toward_light * nearer, place.rotation, place.scale * size});
    fields["mesh"] = "quad";
    fields["layers"] = caster.drawable.layers;
    return fields;
  };
  editor.step()["objects"] = {{backdrop, card(0, 1)}, {leaver, card(0.1, 0.7F)}, {mover, card(0.2, 0.3F)}};
  editor.wait(SETTLING_FRAMES);
  editor.step()["objects"][mover] = card(0.25, 0.4F);
  editor.step()["objects"][leaver] = nullptr;
  editor.step()["objects"][mover] = card(0.2, 0.3F);
  editor.step()["objects"] = {{backdrop, nullptr}, {mover, nullptr}};
}

void edit_block(Editor& editor) {
  const std::string name = editor.new_name();
  const SeenCaster& caster = editor.any();
  const auto somewhere = [&] { return placement(editor.place_before(editor.any())); };
  Json instances = Json::array({somewhere(), somewhere(), placement(editor.place_before(caster))});
  editor.step()["blocks"][name] = {
      {"mesh", "cone"}, {"layers", caster.drawable.layers}, {"instances", instances}};
  const auto move_last = [&] {
    instances.back() = placement(editor.place_before(caster));
    editor.step()["blocks"][name]["instances"] = instances;
  };
  move_last();
  instances.erase(instances.size() - 1);
  editor.step()["blocks"][name]["instances"] = instances;
  editor.step()["blocks"][name]["anonymous"] = true;
  move_last();
  editor.step()["blocks"][name] = nullptr;
}

}  // namespace

std::span<const Series> prop_series() {
  static constexpr auto ALL = std::to_array<Series>({{repaint_prop, true},
                                                     {edit_each_material_field},
                                                     {rewrite_prop},
                                                     {replace_with_prop},
                                                     {trade_places},
                                                     {pass_over_settled_props},
                                                     {edit_block}});
  return ALL;
}

}  // namespace shadowbench::stir
