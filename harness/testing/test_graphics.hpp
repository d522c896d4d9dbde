#pragma once

#include "render/graphics.hpp"

namespace shadowbench {

/// Lavapipe with validation on. With no such device it throws, which fails the test.
inline Graphics& test_graphics() {
  // Never destroyed: the validation layer's own statics go first at exit.
  static auto* graphics = new Graphics({.selector = "llvmpipe", .validate = true});
  return *graphics;
}

}  // namespace shadowbench
