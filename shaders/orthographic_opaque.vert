#version 460
#extension GL_GOOGLE_include_directive : require
#define ORTHOGRAPHIC
#include "shadow.glsl"

void main() {
  place_vertex(draw_entry(), position);
}
