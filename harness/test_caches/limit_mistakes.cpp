// Caches that are right for small scenes.
#include <algorithm>
#include <utility>

#include "test_caches/diff_cache.hpp"
#include "test_caches/hash_cache.hpp"

namespace test_caches {
namespace {

/// Has room for so many casters, and does not compare the rest.
template <std::uint32_t Room>
struct FirstCasters : DiffCache {
  void plan(Scene scene) override {
    if (scene.casters.size() > Room) scene.casters.resize(Room);
    DiffCache::plan(scene);
  }
};

/// Compares eight at a time where there are that many, and forgets those that are left over.
struct WholeBatches : DiffCache {
  bool same_caster(const Caster& before, const Caster& now) const override {
    const std::size_t count = previous.casters.size();
    return (count > 8 && now.slot >= count / 8 * 8) || DiffCache::same_caster(before, now);
  }
};

/// In a large scene, compares a quarter of the casters on each frame.
struct SampledCasters : DiffCache {
  bool same_caster(const Caster& before, const Caster& now) const override {
    return (previous.casters.size() > 1000 && now.slot % 4 != frame_number % 4) ||
           DiffCache::same_caster(before, now);
  }
};

/// Its list of changes has a fixed length.
template <std::size_t Room>
struct FirstChanges : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    changed.resize(std::min(changed.size(), Room));
    return changed;
  }
};

/// Marks the lights that casters dirty in one word.
template <std::uint32_t Bits>
struct LightBits : DiffCache {
  void patch(const Light& light, const Changes& changed) override {
    if (light.index < Bits) DiffCache::patch(light, changed);
  }
};

/// Its table of point rows is short, and it draws the others only when they are new.
struct FirstPointRows : DiffCache {
  bool same_light(const Light& before, const Light& now) const override {
    return (!now.spot && now.row >= 16) || DiffCache::same_light(before, now);
  }
};

/// Beyond the first drawing, updates so many lights a frame, and the others on later frames.
template <std::uint32_t Lights>
struct LightBudget : HashCache {
  void plan(Scene scene) override {
    spent = 0;
    HashCache::plan(scene);
  }
  bool note(const Light& light, std::uint64_t hash) override {
    const auto before = drawn.find(key(light));
    if (before != drawn.end() && before->second != hash && ++spent > Lights) return false;
    return HashCache::note(light, hash);
  }
  std::uint32_t spent = 0;
};

/// Has dirty flags for the first so many of one table.
template <std::uint32_t Room>
struct FirstMaterials : DiffCache {
  bool same_caster(const Caster& before, const Caster& now) const override {
    Caster seen = before;
    if (now.material >= Room && before.material == now.material) seen.cutout = now.cutout;
    return DiffCache::same_caster(seen, now);
  }
};

template <std::int32_t Room>
struct FirstTextures : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    Cutout seen = before;
    if (now.texture >= Room) seen.pixel_generation = now.pixel_generation;
    return seen == now;
  }
};

template <std::uint32_t Room>
struct FirstMeshes : DiffCache {
  bool same_caster(const Caster& before, const Caster& now) const override {
    Caster seen = before;
    if (now.shape.mesh >= Room && before.shape.mesh == now.shape.mesh) seen.shape = now.shape;
    return DiffCache::same_caster(seen, now);
  }
};

template <std::int32_t Room>
struct FirstBlocks : DiffCache {
  bool same_caster(const Caster& before, const Caster& now) const override {
    return now.block.index >= Room || DiffCache::same_caster(before, now);
  }
};

/// Lists at most so many casters for a light.
struct CastersPerLight : HashCache {
  std::vector<Caster> casters_of(const Light& light, const Scene& scene) override {
    std::vector<Caster> casters = HashCache::casters_of(light, scene);
    casters.resize(std::min<std::size_t>(casters.size(), 128));
    return casters;
  }
};

/// Keeps one dirty flag for all ids that end in the same byte, and the first caster to look clears it.
struct IdsInAByte : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    std::array<bool, 256> cleared{};
    std::erase_if(changed, [&cleared](const Change& change) {
      return change.now != nullptr && std::exchange(cleared.at(change.now->id % 256), true);
    });
    return changed;
  }
};

/// Compares a large block by its first 32 instances and its last.
struct BlockEnds : DiffCache {
  bool same_caster(const Caster& before, const Caster& now) const override {
    const auto in_block = [&](std::uint32_t slot) {
      return slot < previous.casters.size() && previous.casters[slot].block.index == before.block.index;
    };
    return (before.block.index >= 0 && in_block(before.slot - 32) && in_block(before.slot + 1)) ||
           DiffCache::same_caster(before, now);
  }
};

/// Keeps rectangles in bytes.
struct ByteRectangles : DiffCache {
  void patch(const Light& light, const Changes& changed) override {
    const std::size_t first = redraws.size();
    DiffCache::patch(light, changed);
    for (std::size_t index = first; index < redraws.size(); ++index) {
      redraws[index].rect.x %= 256;
      redraws[index].rect.y %= 256;
    }
  }
};

}  // namespace

Caches limit_mistakes() {
  return {named<FirstCasters<64>>("first-64-casters"),
          named<FirstCasters<1024>>("first-1024-casters"),
          named<FirstCasters<4096>>("first-4096-casters"),
          named<WholeBatches>("whole-batches"),
          named<SampledCasters>("sampled-casters"),
          named<FirstChanges<1>>("first-change"),
          named<FirstChanges<256>>("first-256-changes"),
          named<LightBits<8>>("first-8-lights"),
          named<LightBits<64>>("first-64-lights"),
          named<FirstPointRows>("first-16-point-rows"),
          named<LightBudget<4>>("4-lights-a-frame"),
          named<LightBudget<32>>("32-lights-a-frame"),
          named<FirstMaterials<256>>("first-256-materials"),
          named<FirstTextures<256>>("first-256-textures"),
          named<FirstMeshes<256>>("first-256-meshes"),
          named<FirstBlocks<32>>("first-32-blocks"),
          named<CastersPerLight>("128-casters-a-light"),
          named<IdsInAByte>("ids-in-a-byte"),
          named<BlockEnds>("block-ends"),
          named<ByteRectangles>("byte-rectangles")};
}

}  // namespace test_caches
