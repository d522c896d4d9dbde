// The vertex stage of a material that is a cutout, culls or displaces, under either projection.
#include "shadow.glsl"

layout(binding = 3) readonly buffer Materials { Material materials[]; };

layout(location = 1) in vec3 uv_and_alpha;

layout(location = 0) out vec3 uv_and_fade;
layout(location = 1) flat out vec2 alpha_and_cutoff;
layout(location = 2) flat out float culled_side;

void main() {
  const DrawEntry entry = draw_entry();
  const Material material = materials[entry.material];
  place_vertex(entry, position + material.displace);
  culled_side = is_mirrored(entry) ? -material.culled_side : material.culled_side;
  const vec3 uv = vec3(uv_and_alpha.xy, 1);
  // What is missing from full alpha is interpolated, because zero alone survives interpolation exactly.
  uv_and_fade = vec3(dot(material.u_row, uv), dot(material.v_row, uv), 1 - uv_and_alpha.z);
  alpha_and_cutoff = vec2(material.albedo.a, material.alpha_cutoff);
}
