// Patches to objects and blocks.
#include <algorithm>
#include <map>

#include "scene/generating/shapes.hpp"
#include "scene/loading/patch.hpp"

namespace shadowbench {
namespace {

void read_drawable(const Fields& fields, Drawable& entry, SceneBuilder& scene) {
  fields.required("mesh", entry.mesh, [&scene](const JsonValue& name) { return scene.meshes.resolve(name); });
  entry.has_mesh |= fields.names("mesh");
  read_drawable_material(fields, entry, scene);
  read_drawable_flags(fields, entry);
}

std::shared_ptr<const NodeLink> patched_link(const Fields& fields, NodeLink link) {
  fields.optional("position", link.position, {}, as::POINT);
  fields.optional("rotation", link.rotation, {}, as::POINT);
  fields.optional("scale", link.scale, {}, as::POINT);
  return std::make_shared<const NodeLink>(link);
}

SharedArray<glm::mat4> read_instances(const JsonValue& array) {
  std::vector<glm::mat4> models;
  for (const JsonValue& instance : array.items(scene_limits::INSTANCES)) {
    Transform transform;
    Fields(instance, {"position", "rotation", "scale"}).transform(transform);
    models.push_back(model_matrix(transform));
  }
  return share(std::move(models));
}

SharedArray<LevelOfDetail> read_lods(const JsonValue& array, SceneBuilder& scene) {
  std::vector<LevelOfDetail> lods;
  for (const JsonValue& item : array.items(scene_limits::LODS)) {
    item.allow_keys({"mesh", "distance"});
    const LevelOfDetail lod{scene.meshes.resolve(item.at("mesh")), as::AMOUNT(item.at("distance"))};
    if (std::ranges::count(lods, lod.distance, &LevelOfDetail::distance) != 0)
      item.at("distance").fail(fmt::format("two levels start at {}", lod.distance));
    lods.push_back(lod);
  }
  std::ranges::sort(lods, {}, &LevelOfDetail::distance);
  return lods.empty() ? nullptr : share(std::move(lods));
}

}  // namespace

void check_instance_total(const JsonValue& root) {
  std::map<std::string_view, std::size_t> largest;
  std::size_t total = 0;
  for (const JsonValue& block : all_entry_patches(root, "blocks")) {
    const std::optional<JsonValue> instances = block.is_null() ? std::nullopt : block.find("instances");
    if (!instances) continue;
    const std::size_t growth = instances->size() - std::min(instances->size(), largest[block.key()]);
    largest[block.key()] += growth;
    total += growth;
    if (total > scene_limits::INSTANCES) refuse_instances(instances->place(), total);
  }
}

void read_drawable_flags(const Fields& fields, Drawable& entry) {
  const Drawable defaults;
  fields.optional("layers", entry.layers, defaults.layers, as::Count{});
  fields.optional("visible", entry.visible, defaults.visible, as::flag);
  fields.optional("casts", entry.casts, defaults.casts, as::flag);
}

void read_drawable_material(const Fields& fields, Drawable& entry, SceneBuilder& scene) {
  fields.optional("material", entry.material, Drawable{}.material,
                  [&scene](const JsonValue& name) { return scene.materials.resolve(name); });
}

void read_motion(const Fields& owner, std::shared_ptr<const Motion>& field) {
  owner.optional("motion", field, nullptr, [&field](const JsonValue& patch) {
    const Motion defaults;
    Motion motion = field ? *field : defaults;
    const Fields fields(patch, {"orbit", "swing", "spin", "period", "phase", "velocity"});
    fields.optional("orbit", motion.orbit, defaults.orbit, as::AMOUNT);
    fields.optional("swing", motion.swing, defaults.swing, as::POINT);
    fields.optional("spin", motion.spin, defaults.spin, as::POINT);
    fields.optional("period", motion.period, defaults.period, as::Real{.least = 1});
    fields.optional("phase", motion.phase, defaults.phase, as::Real{});
    fields.optional("velocity", motion.velocity, defaults.velocity, as::POINT);
    return std::make_shared<const Motion>(motion);
  });
}

Fields object_fields(const JsonValue& patch, bool is_new) {
  return {
      patch,
      {"mesh", "material", "position", "rotation", "scale", "visible", "casts", "layers", "motion", "lods"},
      is_new};
}

void read_cookie_fill(const Fields& fields, CookieFill& fill, SceneBuilder& scene) {
  const CookieFill defaults;
  fields.required("texture", fill.texture, [&scene](const JsonValue& name) {
    return scene.textures.name(scene.textures.resolve(name));
  });
  fields.required("layer", fill.layer, as::COOKIE_LAYER);
  fields.optional("gain", fill.gain, defaults.gain, as::AMOUNT);
  fields.optional("tint", fill.tint, defaults.tint, as::COLOR);
}

ObjectEntry patched_object(const JsonValue& patch, const ObjectEntry* before, SceneBuilder& scene) {
  ObjectEntry object = before != nullptr ? *before : ObjectEntry{};
  const Fields fields = object_fields(patch, before == nullptr);
  read_drawable(fields, object, scene);
  fields.transform(object.transform);
  if (object.link) object.link = patched_link(fields, *object.link);
  read_motion(fields, object.motion);
  fields.optional("lods", object.lods, nullptr,
                  [&scene](const JsonValue& list) { return read_lods(list, scene); });
  return object;
}

BlockEntry patched_block(const JsonValue& patch, const BlockEntry* before, SceneBuilder& scene) {
  BlockEntry block = before != nullptr ? *before : BlockEntry{};
  const Fields fields(patch, {"mesh", "material", "instances", "anonymous", "visible", "casts", "layers"},
                      before == nullptr);
  read_drawable(fields, block, scene);
  fields.required("instances", block.instances, read_instances);
  fields.optional("anonymous", block.anonymous, false, as::flag);
  return block;
}

}  // namespace shadowbench
