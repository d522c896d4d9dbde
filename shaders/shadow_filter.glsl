// Filtered shadows from `maps` and the three atlases.
//
// Each texel is turned back into the point that it saw, which shadows the receiver only if it stands above
// the receiver's plane. A surface therefore never shadows itself, however it slopes, and needs no bias for it.
//
// The taps stay loops: a software device runs a branch that no pixel takes, but leaves such a loop at once.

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

// `map` counts from the light's first.
float stored_depth(ViewLight light, uint map, vec2 texel) {
#ifdef ANY_MAP
  map += light.first_map;
  const ivec3 address = ivec3(ivec2(texel) + ivec2(maps[map].x, maps[map].y), maps[map].layer);
  if (light.atlas == 2) return texelFetch(view_atlas, address, 0).r;
#else
  const ivec3 address = ivec3(texel, light.face.layer + map);
#endif
  return light.atlas == 0 ? texelFetch(point_atlas, address, 0).r : texelFetch(spot_atlas, address, 0).r;
}

// One of the 3 x 3 texels around a place.
vec2 tap_texel(vec2 place, int tap) {
  return floor(place) + vec2(tap % 3 - 1, tap / 3 - 1);
}

// A quadratic B-spline: the weights sum to 1 and change smoothly from texel to texel.
float tap_weight(vec2 place, vec2 texel) {
  const vec2 gap = abs(texel + 0.5 - place);
  const vec2 weight = mix(0.5 * (1.5 - gap) * (1.5 - gap), 0.75 - gap * gap, lessThan(gap, vec2(0.5)));
  return weight.x * weight.y;
}

// How much a caster blocks, given its offset from the receiver in texel widths.
float blocking(vec3 offset, vec3 normal, vec3 to_light) {
  // The second test keeps the other side of a crease from counting. Both are ramps, so that devices which
  // round differently still agree.
  return clamp(dot(offset, normal) * 8 - 0.5, 0, 1) * clamp(dot(offset, to_light) - 0.5, 0, 1);
}

// How much of a point or spot light reaches a point.
float unshadowed_share(ViewLight light, bool spot, vec3 from_camera, vec3 normal) {
  const vec3 point = from_camera - light.drawn.position;
  const Face home = spot ? spot_face(light.drawn) : point_face(point);
  const float size = light.map_size;
  const vec2 place = (place_on(home, point) * 0.5 + 0.5) * size;
  const float texel_width = 2 * dot(point, home.forward) / (size * length(home.right));
  // A map that is late may look away from where its light now shines.
  if (!(texel_width > 0)) return 1;
  const vec3 to_light = -normalize(point);

  float shadow = 0;
  [[dont_unroll]] for (int tap = 0; tap < 9; ++tap) {
    vec2 texel = tap_texel(place, tap);
    const float weight = tap_weight(place, texel);

    // Past a point face's edge the filter carries on in its neighbour, so that no seam shows.
    Face face = home;
    if (!spot && texel != clamp(texel, 0, size - 1)) {
      const vec3 ray = ray_through(home, texel, size);
      face = point_face(ray);
      texel = floor((place_on(face, ray) * 0.5 + 0.5) * size);
    }
    texel = clamp(texel, 0, size - 1);
    const float stored = stored_depth(light, face.number, texel);
    if (stored == 0) continue;

    const vec3 caster = ray_through(face, texel, size) * (light.drawn.depth_bias / (stored - light.drawn.depth_scale));
    shadow += weight * blocking((caster - point) / texel_width, normal, to_light);
  }
  return max(1 - shadow, 0);
}

// The same for a sun, from the first sheet that is for this depth and whose window holds the point.
float sunlit_share(ViewLight light, vec3 from_camera, float camera_depth, vec3 normal) {
  const float size = light.map_size;
  // Rounding must not leave a point between two windows.
  const float overlap = 0.25;
  uint map = light.first_map;
  vec2 place;
  for (; map < light.end_map; ++map) {
    const OrthographicView sheet = maps[map].sheet;
    const vec3 point = from_camera - sheet.position;
    place = (vec2(dot(point, sheet.right) + sheet.x, dot(point, sheet.down) + sheet.y) * 0.5 + 0.5) * size;
    if (camera_depth <= maps[map].camera_depth && place == clamp(place, maps[map].window.xy - overlap, maps[map].window.zw + overlap)) break;
  }
  if (map == light.end_map) return 1;

  const OrthographicView sheet = maps[map].sheet;
  const ivec3 tile = ivec3(maps[map].x, maps[map].y, maps[map].layer);
  const vec3 right = normalize(sheet.right);
  const vec3 down = normalize(sheet.down);
  const vec3 to_light = normalize(sheet.nearness);
  const float own_depth = dot(from_camera - sheet.position, sheet.nearness) + sheet.z;
  const float texels_deep = size * length(sheet.right) / (2 * length(sheet.nearness));

  float shadow = 0;
  [[dont_unroll]] for (int tap = 0; tap < 9; ++tap) {
    const vec2 texel = tap_texel(place, tap);
    // The next sheet starts where this one ends, at the other edge of the tile.
    const ivec2 wrapped = ivec2(texel - size * floor((texel + 0.5) / size));
    const float stored = texelFetch(view_atlas, tile + ivec3(wrapped, 0), 0).r;
    if (stored == 0) continue;
    const vec2 aside = texel + 0.5 - place;
    const vec3 offset = right * aside.x + down * aside.y + to_light * ((stored - own_depth) * texels_deep);
    shadow += tap_weight(place, texel) * blocking(offset, normal, to_light);
  }
  return max(1 - shadow, 0);
}
