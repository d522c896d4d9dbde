// The one table of the numbers that describe a generated scene.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "scene/generate.hpp"

namespace shadowbench {

struct SceneCount {
  /// As a scenario or a result spells it.
  std::string_view key;
  /// Null for a number that may have a fraction.
  std::uint32_t GenerateOptions::* field;
  std::string_view help;
  /// Version 0.1.0 does not know it, so files, names and fingerprints hold it only when it is set.
  bool omitted_at_default = false;
  double GenerateOptions::* real_field = nullptr;
  /// Its flag takes no value, and a scenario gives true or false.
  bool is_switch = false;

  /// As a command line spells it, without the dashes in front.
  [[nodiscard]] std::string flag() const {
    std::string name(key);
    std::ranges::replace(name, '_', '-');
    return name;
  }
  [[nodiscard]] double value(const GenerateOptions& scene) const {
    return field != nullptr ? scene.*field : scene.*real_field;
  }
  /// Calls `use` with the member, which is a std::uint32_t or a double.
  template <class Options, class Visit>
  void visit(Options& scene, const Visit& use) const {
    field != nullptr ? use(scene.*field) : use(scene.*real_field);
  }
  [[nodiscard]] bool is_omitted(const GenerateOptions& scene) const {
    return omitted_at_default && value(scene) == value({});
  }
};

inline constexpr auto SCENE_COUNTS = std::to_array<SceneCount>({
    {"meshes", &GenerateOptions::meshes, "casters in the generated scene"},
    {"point_lights", &GenerateOptions::point_lights, "point lights"},
    {"spot_lights", &GenerateOptions::spot_lights, "spot lights"},
    {"movers", &GenerateOptions::movers, "meshes that move on every frame"},
    {"moving_lights", &GenerateOptions::moving_lights, "lights that move on every frame"},
    {"cutouts", &GenerateOptions::cutouts, "meshes with an alpha-tested material"},
    {"blocks", &GenerateOptions::blocks, "instanced blocks"},
    {"cookies", &GenerateOptions::cookies, "spot lights that throw a generated pattern"},
    {"size", &GenerateOptions::size, "texels along a face's side"},
    {"seed", &GenerateOptions::seed, "seed of the generated scene"},
    {"churn", &GenerateOptions::churn, "instances added, and as many removed, on every frame", true},
    {"deforming", &GenerateOptions::deforming, "meshes whose vertices are rewritten on every frame", true},
    {"stride", &GenerateOptions::stride, "bytes in each instance's struct, or 0 for packed arrays", true},
    {"suns", &GenerateOptions::suns, "directional lights", true},
    {"cascades", &GenerateOptions::cascades, "cascades of each sun", true},
    {"sun_speed", nullptr, "degrees that the suns turn on every frame", true, &GenerateOptions::sun_speed},
    {"camera_speed", nullptr, "units that the camera walks on every frame", true,
     &GenerateOptions::camera_speed},
    {"cull_lights", &GenerateOptions::cull_lights, "leave out the maps that the camera does not need", true,
     nullptr, true},
});

}  // namespace shadowbench
