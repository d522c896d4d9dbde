// Filtered shadows from `point_atlas` and `spot_atlas`. Points are measured from the light.
//
// Each texel is turned back into the point that it saw, which shadows the receiver only if it stands above
// the receiver's plane. A surface therefore never shadows itself, however it slopes, and needs no bias for it.

// As in FaceView. `number` counts from the light's first face.
struct Face {
  vec3 right;
  vec3 down;
  vec3 forward;
  int number;
};

Face spot_face(FaceView view) {
  return Face(view.right, view.down, view.forward, 0);
}

// The cube-map face that a direction falls on, as the Vulkan specification orients it.
Face point_face(vec3 direction) {
  const vec3 size = abs(direction);
  const vec3 side = sign(direction);
  if (size.x >= size.y && size.x >= size.z) {
    return Face(vec3(0, 0, -side.x), vec3(0, -1, 0), vec3(side.x, 0, 0), side.x > 0 ? 0 : 1);
  }
  if (size.y >= size.z) return Face(vec3(1, 0, 0), vec3(0, 0, side.y), vec3(0, side.y, 0), side.y > 0 ? 2 : 3);
  return Face(vec3(side.z, 0, 0), vec3(0, -1, 0), vec3(0, 0, side.z), side.z > 0 ? 4 : 5);
}

// From (-1, -1) at the top left to (1, 1).
vec2 place_on(Face face, vec3 point) {
  return vec2(dot(point, face.right), dot(point, face.down)) / dot(point, face.forward);
}

// Through a texel's centre, and one unit long along the face's axis.
vec3 ray_through(Face face, vec2 texel, float size) {
  const vec2 place = ((texel + 0.5) / size * 2 - 1) / dot(face.right, face.right);
  return face.forward + place.x * face.right + place.y * face.down;
}

// How much of the light reaches `point`, from the 3 x 3 texels around it.
float unshadowed_share(FaceView view, bool spot, vec3 point, vec3 normal) {
  const Face home = spot ? spot_face(view) : point_face(point);
  const float size = spot ? textureSize(spot_atlas, 0).x : textureSize(point_atlas, 0).x;
  const vec2 place = (place_on(home, point) * 0.5 + 0.5) * size;
  const float texel_width = 2 * dot(point, home.forward) / (size * length(home.right));
  const vec3 to_light = -normalize(point);

  float shadow = 0;
  for (int tap = 0; tap < 9; ++tap) {
    vec2 texel = floor(place) + vec2(tap % 3 - 1, tap / 3 - 1);
    // A quadratic B-spline: the weights sum to 1 and change smoothly from texel to texel.
    const vec2 gap = abs(texel + 0.5 - place);
    const vec2 weight = mix(0.5 * (1.5 - gap) * (1.5 - gap), 0.75 - gap * gap, lessThan(gap, vec2(0.5)));

    // Past a point face's edge the filter carries on in its neighbour, so that no seam shows.
    Face face = home;
    if (!spot && texel != clamp(texel, 0, size - 1)) {
      const vec3 ray = ray_through(home, texel, size);
      face = point_face(ray);
      texel = floor((place_on(face, ray) * 0.5 + 0.5) * size);
    }
    texel = clamp(texel, 0, size - 1);
    const ivec3 address = ivec3(texel, int(view.layer) + face.number);
    const float stored = spot ? texelFetch(spot_atlas, address, 0).r : texelFetch(point_atlas, address, 0).r;
    if (stored == 0) continue;

    const vec3 caster = ray_through(face, texel, size) * (view.depth_bias / (stored - view.depth_scale));
    const vec3 offset = (caster - point) / texel_width;
    // The second test keeps the other side of a crease from counting. Both are ramps, so that devices which
    // round differently still agree.
    const float above_plane = clamp(dot(offset, normal) * 8 - 0.5, 0, 1);
    const float toward_light = clamp(dot(offset, to_light) - 0.5, 0, 1);
    shadow += weight.x * weight.y * above_plane * toward_light;
  }
  return max(1 - shadow, 0);
}
