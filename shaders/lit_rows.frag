#version 460
// For scenes whose maps all lie in rows. A software device pays even for branches that are never taken.
#extension GL_GOOGLE_include_directive : require
#include "lit.glsl"
