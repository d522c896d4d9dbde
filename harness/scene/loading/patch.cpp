#include "scene/loading/patch.hpp"

#include <algorithm>
#include <iterator>

#include "scene/generating/shapes.hpp"
#include "scene/importing/import.hpp"

namespace shadowbench {
namespace {

void patch_atlas(const JsonValue& patch, SceneSettings& settings) {
  const SceneSettings defaults;
  if (patch.is_null()) {
    settings.point_rows.reset();
    settings.spot_rows.reset();
    settings.point_size = defaults.point_size;
    settings.spot_size = defaults.spot_size;
    settings.packing.reset();
    return;
  }
  const Fields fields(patch, {"point_rows", "spot_rows", "point_size", "spot_size", "packed"});
  if (const auto packed = patch.find("packed")) patch_packing(*packed, settings.packing);
  fields.optional("point_rows", settings.point_rows, {}, as::Count{0, scene_limits::LIGHTS});
  fields.optional("spot_rows", settings.spot_rows, {}, as::Count{0, scene_limits::LIGHTS});
  fields.optional("point_size", settings.point_size, defaults.point_size,
                  as::Count{1, scene_limits::FACE_SIZE});
  fields.optional("spot_size", settings.spot_size, defaults.spot_size, as::Count{1, scene_limits::FACE_SIZE});
}

void patch_camera(const JsonValue& patch, SceneSettings& settings) {
  if (patch.is_null() || patch.find("position") || patch.find("target")) settings.camera_node.reset();
  if (patch.is_null()) {
    settings.camera.reset();
    settings.camera_motion.reset();
    return;
  }
  const Camera defaults;
  Camera camera = settings.camera.value_or(defaults);
  const Fields fields(patch, {"position", "target", "fov", "size", "ambient", "motion", "cull_lights"},
                      !settings.camera);
  fields.required("position", camera.position, as::POINT);
  fields.required("target", camera.target, as::POINT);
  fields.optional("fov", camera.fov, defaults.fov, as::Real{0.01, 179});
  fields.optional("ambient", camera.ambient, defaults.ambient, as::AMOUNT);
  glm::uvec2 size(camera.width, camera.height);
  fields.optional("size", size, {defaults.width, defaults.height},
                  as::Vector<2, as::Count>{{1, scene_limits::VIEW_SIZE}});
  camera.width = size.x;
  camera.height = size.y;
  if (camera.position == camera.target) patch.fail("the position and the target are the same point");
  fields.optional("cull_lights", camera.cull_lights, defaults.cull_lights, as::flag);
  read_motion(fields, settings.camera_motion);
  settings.camera = camera;
}

template <class Entry>
void remove_entry(EntryTable<Entry>& table, std::uint32_t index) {
  // The default material has no name, and stays.
  if (table[index] != nullptr && !table.name(index).empty()) table.remove(index);
}

/// Removing a mesh that has a built-in's name brings the built-in back.
void remove_entry(EntryTable<MeshEntry>& table, std::uint32_t index) {
  if (index < built_in_meshes().size()) {
    table.set(index, {built_in_meshes()[index]});
  } else if (table[index] != nullptr) {
    table.remove(index);
  }
}

/// Catches a misspelt name, which would otherwise be reported as a new entry that lacks a field.
template <class Entry>
void check_new_entry(const JsonValue& member, const EntryTable<Entry>& table, std::string_view needed_key) {
  if (member.key().empty() || member.key().size() > scene_limits::NAME_BYTES) {
    member.fail(fmt::format("a name must have 1 to {} bytes", scene_limits::NAME_BYTES));
  }
  if (table.full()) member.fail(fmt::format("the table is past its limit of {} entries", table.limit()));
  if (needed_key.empty() || member.find(needed_key)) return;
  const std::string unknown = table.unknown(member.key());
  if (unknown.ends_with('?'))
    member.fail(fmt::format("{} A new {} needs \"{}\"", unknown, table.noun(), needed_key));
}

template <class Entry, class Patcher>
void patch_table(const std::optional<JsonValue>& patch, EntryTable<Entry>& table, std::string_view needed_key,
                 const Patcher& patched) {
  if (!patch) return;
  if (patch->is_null()) {
    for (std::uint32_t index = table.first_present(); index < table.size(); ++index)
      remove_entry(table, index);
    return;
  }
  for (const JsonValue& member : patch->members(table.limit())) {
    const std::optional<std::uint32_t> index = table.find(member.key());
    if (member.is_null()) {
      if (!index) member.fail("cannot remove the " + table.unknown(member.key()));
      remove_entry(table, *index);
    } else if (!index) {
      check_new_entry(member, table, needed_key);
      table.add(member.key(), patched(member, nullptr));
    } else if (!member.members().empty()) {
      table.set(*index, patched(member, table[*index]));
    }
  }
}

}  // namespace

std::filesystem::path named_file(const JsonValue& name, const std::filesystem::path& folder) {
  std::string text = name.text();
  if (text.empty() || text.find('\0') != std::string::npos) name.fail("not a file name");
  std::ranges::replace(text, '\\', '/');
  return folder / text;
}

std::vector<JsonValue> all_entry_patches(const JsonValue& root, std::string_view table) {
  std::vector<JsonValue> entries;
  const auto collect = [&](const std::optional<JsonValue>& patch) {
    const std::optional<JsonValue> listed = patch ? patch->find(table) : std::nullopt;
    if (listed && !listed->is_null()) std::ranges::copy(listed->members(), std::back_inserter(entries));
  };
  collect(root);
  if (const auto steps = root.find("steps")) {
    for (const JsonValue& step : steps->items(scene_limits::FRAMES)) collect(step.find("patch"));
  }
  return entries;
}

void apply_patch(const JsonValue& patch, const std::filesystem::path& folder, SceneBuilder& scene) {
  SceneSettings& settings = scene.settings;
  if (const auto atlas = patch.find("atlas")) patch_atlas(*atlas, settings);
  if (const auto camera = patch.find("camera")) patch_camera(*camera, settings);
  if (const auto limit = patch.find("max_objects")) {
    settings.max_objects = limit->is_null() ? std::nullopt : std::optional(limit->integer<std::uint32_t>());
  }

  take_over_driven_fields(patch, scene);

  // Each table comes after those that it names.
  const auto in_scene = [&scene](auto patched) {
    return [&scene, patched](const JsonValue& member, auto before) { return patched(member, before, scene); };
  };
  patch_table(patch.find("meshes"), scene.meshes, "positions", patched_mesh);
  patch_table(patch.find("textures"), scene.textures, "",
              [&](const JsonValue& member, const TextureEntry* before) {
                return patched_texture(member, before, folder, scene);
              });
  patch_table(patch.find("materials"), scene.materials, "", in_scene(patched_material));
  const std::optional<JsonValue> objects = patch.find("objects");
  if (objects) hand_down_node_fields(*objects, scene);
  patch_table(objects, scene.objects, "mesh", in_scene(patched_object));
  patch_table(patch.find("blocks"), scene.blocks, "mesh", in_scene(patched_block));
  if (objects) remove_orphaned_nodes(scene);
  patch_table(patch.find("lights"), scene.lights, "type", in_scene(patched_light));
  scene.commit(patch.place());
}

}  // namespace shadowbench
