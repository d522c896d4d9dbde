#pragma once

#include <map>
#include <span>

#include "test_caches/cache.hpp"
#include "test_caches/geometry.hpp"

namespace test_caches {

/// FNV-1a over values without padding, stirred at the end so that sums of hashes collide only by chance.
template <class... Values>
std::uint64_t hash_of(const Values&... values) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::span<const std::byte> bytes :
       {std::span<const std::byte>(as_bytes(std::span(&values, 1)))...}) {
    for (const std::byte byte : bytes) hash = (hash ^ static_cast<std::uint64_t>(byte)) * 0x100000001b3;
  }
  hash = (hash ^ hash >> 32U) * 0xd6e8feb86659fd93;
  return hash ^ hash >> 32U;
}

/// Hashes each light with the casters whose spheres it reaches, and redraws the light when that changes.
class HashCache : public Cache {
 public:
  static constexpr std::string_view DESIGN = "right-hash";

 protected:
  void plan(Scene scene) override;

  [[nodiscard]] virtual Sphere sphere(const Caster& caster);
  [[nodiscard]] virtual bool reaches(const Light& light, const Sphere& bounds) const;
  [[nodiscard]] virtual bool casts_for(const Light& light, const Caster& caster) const {
    return (light.view.mask & caster.layers) != 0;
  }
  [[nodiscard]] virtual std::vector<Caster> casters_of(const Light& light, const Scene& scene);

  [[nodiscard]] virtual std::uint64_t hash_light(const Light& light) const { return hash_of(light.view); }
  [[nodiscard]] virtual std::uint64_t hash_model(const Model& model) const { return hash_of(model); }
  [[nodiscard]] virtual std::uint64_t hash_caster(const Caster& caster) const {
    return hash_of(hash_model(caster.model), caster.shape, caster.cutout);
  }
  [[nodiscard]] virtual std::uint64_t hash_casters(const std::vector<Caster>& casters) const;

  /// Notes that the light's map is about to show `hash`, and says whether it did not before.
  virtual bool note(const Light& light, std::uint64_t hash);

  shadow_cache_atlas atlas{};
  /// By key.
  std::map<std::uint64_t, std::uint64_t> drawn;
};

}  // namespace test_caches
