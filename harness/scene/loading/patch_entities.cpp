// Patches to objects, blocks and lights.
#include <algorithm>
#include <map>

#include <glm/geometric.hpp>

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

void read_motion(const Fields& owner, std::shared_ptr<const Motion>& field) {
  owner.optional("motion", field, nullptr, [&field](const JsonValue& patch) {
    const Motion defaults;
    Motion motion = field ? *field : defaults;
    const Fields fields(patch, {"orbit", "swing", "spin", "period", "phase"});
    fields.optional("orbit", motion.orbit, defaults.orbit, as::AMOUNT);
    fields.optional("swing", motion.swing, defaults.swing, as::POINT);
    fields.optional("spin", motion.spin, defaults.spin, as::POINT);
    fields.optional("period", motion.period, defaults.period, as::Real{.least = 1});
    fields.optional("phase", motion.phase, defaults.phase, as::Real{});
    return std::make_shared<const Motion>(motion);
  });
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

glm::vec3 read_direction(const JsonValue& array) {
  const glm::dvec3 direction = as::POINT(array);
  if (direction == glm::dvec3(0)) array.fail("a direction cannot be zero");
  return direction / glm::length(direction);
}

void read_cone(const Fields& fields, LightEntry& light) {
  const LightEntry defaults;
  fields.optional("direction", light.direction, defaults.direction, read_direction);
  fields.optional("outer_angle", light.outer_angle, defaults.outer_angle,
                  as::Real{scene_limits::LEAST_CONE_ANGLE, scene_limits::CONE_ANGLE});
  fields.optional("inner_angle", light.asked_inner_angle, {}, [&light](const JsonValue& value) {
    const float angle = as::AMOUNT(value);
    if (angle > light.outer_angle)
      value.fail(fmt::format("{} is wider than the outer angle, {}", angle, light.outer_angle));
    return angle;
  });
}

void read_light_cookie(const Fields& fields, LightEntry& light, SceneBuilder& scene) {
  fields.optional("cookie_layer", light.cookie_layer, -1,
                  [](const JsonValue& value) { return value.integer<std::int32_t>(-1); });
  fields.optional("cookie", light.cookie, {}, [&](const JsonValue& patch) {
    CookieFill fill = light.cookie.value_or(CookieFill{});
    read_cookie_fill(Fields(patch, {"texture", "layer", "gain", "tint"}, !light.cookie), fill, scene);
    return fill;
  });
  for (const std::string_view key : {"cookie", "cookie_layer"}) {
    const bool has_cookie = light.cookie || light.cookie_layer >= 0;
    if (light.kind == LightKind::point && has_cookie && fields.given(key))
      fields.given(key)->fail("only a spot light can have a cookie");
  }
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

Fields object_fields(const JsonValue& patch, bool is_new) {
  return {patch,
          {"mesh", "material", "position", "rotation", "scale", "visible", "casts", "layers", "motion"},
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

LightEntry patched_light(const JsonValue& patch, const LightEntry* before, SceneBuilder& scene) {
  const LightEntry defaults;
  LightEntry light = before != nullptr ? *before : defaults;
  const Fields fields(patch,
                      {"type", "position", "range", "direction", "outer_angle", "inner_angle", "color",
                       "intensity", "shadows", "row", "caster_mask", "cookie", "cookie_layer", "motion"},
                      before == nullptr);
  fields.required("type", light.kind, [](const JsonValue& value) {
    return static_cast<LightKind>(value.word({"point", "spot"}));
  });
  if (before != nullptr && light.kind != before->kind) light.row = shadow_cache::NO_ROW;
  fields.required("position", light.position, as::POINT);
  if (fields.names("position")) light.position_node.reset();
  if (fields.names("direction")) light.direction_node.reset();
  fields.required("range", light.range, as::Real{.least = scene_limits::LEAST_RANGE});
  fields.optional("color", light.color, defaults.color, as::COLOR);
  fields.optional("intensity", light.intensity, defaults.intensity, as::AMOUNT);
  fields.optional("shadows", light.shadows, defaults.shadows, as::flag);
  fields.optional("caster_mask", light.caster_mask, defaults.caster_mask, as::Count{});
  fields.optional("row", light.asked_row, {}, [&](const JsonValue& value) {
    const std::uint32_t row = as::Count{0, scene_limits::LIGHTS - 1}(value);
    const std::optional<std::uint32_t> rows = scene.settings.rows(light.kind);
    if (rows && row >= *rows)
      value.fail(fmt::format("{} is out of range: the atlas has {} rows for this type", row, *rows));
    return row;
  });
  read_cone(fields, light);
  read_light_cookie(fields, light, scene);
  read_motion(fields, light.motion);
  return light;
}

}  // namespace shadowbench
