// What a scenario can ask of the cookie system. Textures and lights go by name.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include <glm/vec3.hpp>

namespace shadowbench {

struct CookieFill {
  std::string texture;
  std::uint32_t layer = 0;
  float gain = 1;
  glm::vec3 tint{1};

  bool operator==(const CookieFill&) const = default;
};

/// A light's `cookie` field.
using CookieComponent = CookieFill;

struct CookieConfigure {
  std::uint32_t resolution = 0;
  std::uint32_t layers = 0;
};

struct CookieBake {
  std::uint32_t layer = 0;
  glm::vec3 color{0};
};

struct CookieProject {
  std::string light;
  CookieFill fill;
};

struct CookieClear {
  std::string light;
};

using CookieCall = std::variant<CookieConfigure, CookieBake, CookieFill, CookieProject, CookieClear>;

}  // namespace shadowbench
