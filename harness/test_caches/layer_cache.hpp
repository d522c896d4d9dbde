#pragma once

#include "test_caches/hash_cache.hpp"

namespace test_caches {

/// Keeps the casters that have not changed lately in the static layer, and draws the others over a copy of
/// it. It hashes the two sets apart, and lists the casters itself.
class LayerCache : public HashCache {
 public:
  static constexpr std::string_view DESIGN = "right-layer";

 protected:
  /// After this many frames without a change.
  static constexpr std::uint32_t SETTLING_FRAMES = 5;

  void plan(Scene scene) override;

  /// Notes what the light's static layer is about to show, and says whether it must be drawn again.
  virtual bool note_static(const Light& light, const std::vector<Caster>& settled);
  virtual void list(const Light& light, const std::vector<Caster>& casters, std::uint32_t operation);

  struct History {
    std::uint64_t hash = 0;
    std::uint32_t settles_on = 0;
  };
  /// By id.
  std::map<std::uint32_t, History> histories;
  /// By key.
  std::map<std::uint64_t, std::uint64_t> baked;
};

}  // namespace test_caches
