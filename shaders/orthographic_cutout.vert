#version 460
#extension GL_GOOGLE_include_directive : require
#define ORTHOGRAPHIC
#include "shadow_cutout.glsl"
