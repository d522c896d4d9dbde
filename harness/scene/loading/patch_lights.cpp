// Patches to lights.
#include <glm/geometric.hpp>

#include "scene/loading/patch.hpp"

namespace shadowbench {
namespace {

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

void read_light_type(const Fields& fields, LightEntry& light) {
  LightType type = light.type();
  fields.required("type", type, [](const JsonValue& value) {
    return static_cast<LightType>(value.word(LIGHT_TYPE_NAMES));
  });
  if (type == light.type()) return;
  light.kind = type == LightType::spot ? LightKind::spot : LightKind::point;
  light.row = shadow_cache::NO_ROW;
  light.sun = type == LightType::directional ? std::optional(Sun{}) : std::nullopt;
}

/// A sun needs no place, and keeps one that it is given for when it changes type.
void read_light_place(const JsonValue& patch, const Fields& fields, LightEntry& light) {
  const bool needed = !light.placed && !light.sun;
  if (needed || fields.names("position")) light.position = as::POINT(patch.at("position"));
  if (needed || fields.names("range"))
    light.range = as::Real{.least = scene_limits::LEAST_RANGE}(patch.at("range"));
  light.placed |= fields.names("position") && fields.names("range");
  if (fields.names("position")) light.position_node.reset();
  if (fields.names("direction")) light.direction_node.reset();
}

void read_light_size(const Fields& fields, LightEntry& light) {
  if (!fields.names("size")) return;
  const std::optional<JsonValue> value = fields.given("size");
  light.auto_size = value && value->kind() == JsonKind::text;
  if (light.auto_size) (void)value->word({"auto"});
  std::uint32_t& size = light.sun ? light.sun->size : light.size;
  size = light.sun ? Sun().size : 0;
  if (value && !light.auto_size)
    size =
        read_power_of_two(*value, light.sun ? scene_limits::LEAST_CASCADE_SIZE : 1, scene_limits::FACE_SIZE);
}

void read_sun(const Fields& fields, LightEntry& light) {
  if (!light.sun) {
    for (const std::string_view key : {"cascades", "distance", "direction_step"}) {
      if (const auto value = fields.given(key)) value->fail("only a directional light has this field");
    }
    return;
  }
  const Sun defaults;
  Sun& sun = *light.sun;
  fields.optional("cascades", sun.cascades, defaults.cascades, as::Count{1, scene_limits::CASCADES});
  fields.optional("distance", sun.distance, defaults.distance,
                  as::Real{scene_limits::LEAST_SUN_DISTANCE, scene_limits::SUN_DISTANCE});
  fields.optional("direction_step", sun.direction_step, defaults.direction_step,
                  as::Real{0, scene_limits::DIRECTION_STEP});
}

}  // namespace

LightEntry patched_light(const JsonValue& patch, const LightEntry* before, SceneBuilder& scene) {
  const LightEntry defaults;
  LightEntry light = before != nullptr ? *before : defaults;
  light.placed &= before != nullptr;
  const Fields fields(patch,
                      {"type", "position", "range", "direction", "outer_angle", "inner_angle", "color",
                       "intensity", "shadows", "row", "caster_mask", "cookie", "cookie_layer", "motion",
                       "cascades", "distance", "size", "direction_step", "depth_bias"},
                      before == nullptr);
  read_light_type(fields, light);
  read_light_place(patch, fields, light);
  fields.optional("color", light.color, defaults.color, as::COLOR);
  fields.optional("intensity", light.intensity, defaults.intensity, as::AMOUNT);
  fields.optional("shadows", light.shadows, defaults.shadows, as::flag);
  fields.optional("caster_mask", light.caster_mask, defaults.caster_mask, as::Count{});
  fields.optional("depth_bias", light.depth_bias, defaults.depth_bias, as::Real{0, scene_limits::DEPTH_BIAS});
  fields.optional("row", light.asked_row, {}, [&](const JsonValue& value) {
    const std::uint32_t row = as::Count{0, scene_limits::LIGHTS - 1}(value);
    const std::optional<std::uint32_t> rows = scene.settings.rows(light.type());
    if (rows && row >= *rows)
      value.fail(fmt::format("{} is out of range: the atlas has {} rows for this type", row, *rows));
    return row;
  });
  read_cone(fields, light);
  read_sun(fields, light);
  read_light_size(fields, light);
  read_light_cookie(fields, light, scene);
  read_motion(fields, light.motion);
  return light;
}

}  // namespace shadowbench
