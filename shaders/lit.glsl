// Two-sided Lambert under every light, with its shadow map and its cookie.
#extension GL_EXT_control_flow_attributes : require
#include "view_layouts.h"

layout(binding = 1) readonly buffer Materials { Material materials[]; };
layout(binding = 2) readonly buffer Lights { ViewLight lights[]; };
layout(binding = 3) readonly buffer Maps { ViewMap maps[]; };
layout(binding = 4) uniform sampler2DArray point_atlas;
layout(binding = 5) uniform sampler2DArray spot_atlas;
layout(binding = 6) uniform sampler2DArray view_atlas;
layout(binding = 7) uniform sampler2DArray features;
layout(binding = 8) uniform sampler2D albedo_texture;
layout(push_constant) uniform Constants { ViewConstants view; };

layout(location = 0) in vec3 from_camera;
layout(location = 1) in vec3 uv_and_fade;
layout(location = 2) flat in float culled_side;

layout(location = 0) out vec4 color;

#include "shadow_filter.glsl"

vec3 cookie_color(ViewLight light, vec3 point) {
  if ((light.flags & LIGHT_HAS_COOKIE) == 0) return vec3(1);
  // Sampling would clamp to the last layer.
  if (light.cookie_layer >= textureSize(features, 0).z) return vec3(0);
  return textureLod(features, vec3(place_on(spot_face(light.face), point) * 0.5 + 0.5, light.cookie_layer), 0).rgb;
}

vec3 sunlight(ViewLight light, vec3 normal) {
  const float strength = -dot(normal, light.face.forward);
  if (!(strength > 0)) return vec3(0);
  return light.power * (strength * sunlit_share(light, from_camera, dot(from_camera, view.forward), normal));
}

vec3 light_from(ViewLight light, vec3 normal) {
  const vec3 point = from_camera - light.face.position;
  const float squared = dot(point, point);
  const vec3 ray = point * inversesqrt(squared);
  const float reach = squared / (light.range * light.range);
  const float window = max(1 - reach * reach, 0);
  float strength = -dot(normal, ray) * window * window / squared;

  const bool spot = (light.flags & LIGHT_IS_SPOT) != 0;
  if (spot) {
    const float inside = light.outer_chord - distance(ray, light.face.forward);
    strength *= smoothstep(0, 1, inside / max(light.outer_chord - light.inner_chord, 1e-9));
  }
  // Written so that NaN, from a point on the light itself, gives no light.
  if (!(strength > 0)) return vec3(0);

  if (light.first_map < light.end_map) strength *= unshadowed_share(light, spot, from_camera, normal);
  return light.power * strength * cookie_color(light, point);
}

void main() {
  // Meshes carry no normals. This one is the triangle's, on the side that the camera sees.
  const vec3 normal = normalize(cross(normalize(dFdy(from_camera)), normalize(dFdx(from_camera))));

  const vec4 albedo = materials[view.material].albedo * textureLod(albedo_texture, uv_and_fade.xy, 0);
  if (view.cutout != 0 && albedo.a * (1 - uv_and_fade.z) < materials[view.material].alpha_cutoff) discard;
  if (culled_side == (gl_FrontFacing ? 1 : -1)) discard;

  vec3 light = vec3(view.ambient);
  for (uint index = 0; index < view.light_count; ++index) light += light_from(lights[index], normal);
#ifdef ANY_MAP
  for (uint index = 0; index < view.sun_count; ++index) light += sunlight(lights[view.light_count + index], normal);
#endif
  color = vec4(albedo.rgb * min(light, 1e30), 1);
}
