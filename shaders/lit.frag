#version 460
#extension GL_GOOGLE_include_directive : require
#define ANY_MAP
#include "lit.glsl"
