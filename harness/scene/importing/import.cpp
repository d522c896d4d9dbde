#include "scene/importing/import.hpp"

#include <algorithm>
#include <map>

#include "io/errors.hpp"
#include "scene/generating/shapes.hpp"
#include "scene/importing/model_staging.hpp"
#include "scene/playing/model_player.hpp"

namespace shadowbench {
namespace {

static_assert(gltf::MAX_INSTANCES == scene_limits::INSTANCES);
static_assert(static_cast<int>(gltf::Wrap::clamp) == static_cast<int>(Wrap::clamp) &&
              static_cast<int>(gltf::Wrap::mirror) == static_cast<int>(Wrap::mirror));
static_assert(static_cast<int>(gltf::AlphaMode::mask) == static_cast<int>(AlphaMode::mask) &&
              static_cast<int>(gltf::AlphaMode::blend) == static_cast<int>(AlphaMode::blend));

template <class T>
SharedArray<T> share_unless_empty(std::vector<T>& values) {
  return values.empty() ? nullptr : share(std::move(values));
}

class ModelImporter {
 public:
  ModelImporter(ImportedModel& imported, const std::string& place, SceneBuilder& scene)
      : imported_(imported), model_(imported.model), place_(place), scene_(scene) {}

  void add_all(bool needs_lights) {
    const auto lights =
        std::ranges::count_if(model_.nodes, [](const gltf::Node& node) { return node.light.has_value(); });
    if (lights > scene_.lights.limit()) refuse_entries(scene_.lights);
    add_materials();
    imported_.entries.resize(model_.nodes.size());
    const ModelStage stage = stage_model(imported_, needs_lights, place_);
    for (std::uint32_t node = 0; node < model_.nodes.size(); ++node) {
      if (model_.nodes[node].in_scene) add_node(node);
    }
    add_lights(stage.lights);
    if (!scene_.settings.camera) {
      scene_.settings.camera = stage.camera;
      scene_.settings.camera_node = stage.camera_node;
    }
  }

 private:
  template <class Entry>
  [[noreturn]] void refuse_entries(const EntryTable<Entry>& table) const {
    throw InputError(
        fmt::format("{}: the model is past the limit of {} {} entries", place_, table.limit(), table.noun()));
  }

  /// A name that is taken gets "#2", "#3" and so on.
  template <class Entry>
  std::uint32_t add(EntryTable<Entry>& table, const std::string& name, Entry entry) {
    if (table.full()) refuse_entries(table);
    std::string unique = name;
    while (table.find(unique)) unique = fmt::format("{}#{}", name, 1 + ++clashes_[{table.noun(), name}]);
    return table.add(std::move(unique), std::move(entry));
  }

  void add_materials() {
    std::vector<std::int32_t> textures;
    for (const gltf::Texture& texture : model_.textures) {
      scene_.reserve_texels(texture.pixels->pixels.size(), place_);
      const TextureSlot slot{.pixels = texture.pixels,
                             .wrap_u = static_cast<Wrap>(texture.wrap_u),
                             .wrap_v = static_cast<Wrap>(texture.wrap_v),
                             .nearest = texture.nearest};
      textures.push_back(
          static_cast<std::int32_t>(add(scene_.textures, texture.name, {slot, std::nullopt, false})));
    }
    for (const gltf::Material& material : model_.materials) {
      materials_.push_back(
          add(scene_.materials, material.name,
              {.albedo = material.base_color,
               .albedo_tex = material.texture ? textures[*material.texture] : shadow_cache::NO_TEXTURE,
               .alpha_mode = static_cast<AlphaMode>(material.alpha_mode),
               .alpha_cutoff = material.alpha_cutoff,
               .uv_rotation = material.uv_rotation,
               .uv_offset = material.uv_offset,
               .uv_scale = material.uv_scale,
               .roughness = material.roughness}));
    }
    for (const gltf::Channel& channel : imported_.animation.channels) {
      if (gltf::target_of(channel.property) != gltf::Target::material) continue;
      DrivenEntry& driven = imported_.driven_materials[materials_[channel.target]];
      driven.source = channel.target;
      driven.until[channel.property] = DrivenEntry::NEVER;
    }
  }

  void add_lights(const std::vector<LightEntry>& lights) {
    std::map<std::uint32_t, DrivenEntry> by_light;
    bool hides_nodes =
        std::ranges::any_of(model_.nodes, [](const gltf::Node& node) { return !node.rest.visible; });
    for (const gltf::Channel& channel : imported_.animation.channels) {
      hides_nodes |= channel.property == gltf::Property::visible;
      if (gltf::target_of(channel.property) == gltf::Target::light)
        by_light[channel.target].until[channel.property] = DrivenEntry::NEVER;
    }
    for (const LightEntry& light : lights) {
      const std::uint32_t id = add(scene_.lights, light.name, light);
      if (!light.position_node) continue;
      DrivenEntry driven = by_light[*model_.nodes[*light.position_node].light];
      driven.source = *light.position_node;
      if (hides_nodes || !driven.until.empty()) imported_.driven_lights[id] = std::move(driven);
    }
  }

  /// Rigid nodes share their primitive's mesh. A deformed one has its own, and shares all but the positions.
  std::uint32_t mesh_of(std::uint32_t index) {
    const gltf::Node& node = model_.nodes[index];
    gltf::Primitive& primitive = model_.primitives[*node.primitive];
    MeshSlot& mesh = primitive_meshes_[*node.primitive];
    if (!mesh.positions) {
      mesh = {.positions = share(primitive.positions),
              .indices = share(std::move(primitive.indices)),
              .uvs = share_unless_empty(primitive.uvs),
              .alphas = share_unless_empty(primitive.alphas),
              .bounds = bounds_of(primitive.positions)};
    }
    if (is_deformed(model_, node)) return add(scene_.meshes, primitive.name, {mesh, false, index});
    const auto [rigid, is_new] = rigid_meshes_.try_emplace(*node.primitive);
    if (is_new) rigid->second = add(scene_.meshes, primitive.name, {mesh});
    return rigid->second;
  }

  void add_node(std::uint32_t index) {
    const gltf::Node& node = model_.nodes[index];
    Drawable drawable;
    if (node.primitive) {
      drawable.mesh = mesh_of(index);
      if (const auto material = model_.primitives[*node.primitive].material)
        drawable.material = materials_[*material];
    }
    ObjectEntry object{node.instances ? Drawable{} : drawable};
    object.has_mesh = node.primitive && !node.instances;
    object.link = std::make_shared<const NodeLink>(NodeLink{index});
    auto& [object_index, block_index] = imported_.entries[index];
    const std::uint32_t owner = node.owner;
    const std::string name =
        owner == index
            ? node.name
            : fmt::format("{}/{}", scene_.objects.name(*imported_.entries[owner].object), index - owner);
    object_index = add(scene_.objects, name, object);
    if (node.instances)
      block_index =
          add(scene_.blocks, scene_.objects.name(*object_index), {drawable, node.instances, false, index});
  }

  ImportedModel& imported_;
  gltf::Model& model_;
  const std::string& place_;
  SceneBuilder& scene_;
  std::vector<std::uint32_t> materials_;
  std::map<std::uint32_t, MeshSlot> primitive_meshes_;
  std::map<std::uint32_t, std::uint32_t> rigid_meshes_;
  std::map<std::pair<std::string_view, std::string>, std::uint32_t> clashes_;
};

}  // namespace

std::vector<std::string> add_imported_model(ImportedModel imported, bool needs_lights,
                                            const std::string& place, SceneBuilder& scene) {
  ModelImporter(imported, place, scene).add_all(needs_lights);
  std::vector<std::string> notes = std::move(imported.model.notes);
  scene.imported() = std::move(imported);
  return notes;
}

}  // namespace shadowbench
