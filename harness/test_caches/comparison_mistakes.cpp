// Caches that take two different casters, or sets of casters, for the same.
#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <utility>

#include "test_caches/diff_cache.hpp"
#include "test_caches/hash_cache.hpp"

namespace test_caches {
namespace {

/// Takes the sum of a matrix's numbers for its hash.
struct SummedMatrix : HashCache {
  std::uint64_t hash_model(const Model& model) const override {
    return hash_of(std::accumulate(model.begin(), model.end(), 0.0));
  }
};

/// Watches where the casters are on average.
struct SummedPositions : HashCache {
  std::uint64_t hash_casters(const std::vector<Caster>& casters) const override {
    Point sum;
    std::vector<Caster> centred = casters;
    for (Caster& caster : centred) {
      sum = sum + point(caster.position());
      std::fill_n(&caster.model[12], 3, 0);
    }
    return hash_of(sum, HashCache::hash_casters(centred));
  }
};

/// Equal casters cancel each other.
struct XoredCasters : HashCache {
  std::uint64_t hash_casters(const std::vector<Caster>& casters) const override {
    std::uint64_t hash = 0;
    for (const Caster& caster : casters) hash ^= hash_caster(caster);
    return hash;
  }
};

/// Hashes each column in any order, and so forgets which matrix goes with which mesh.
struct UnorderedColumns : HashCache {
  std::uint64_t hash_casters(const std::vector<Caster>& casters) const override {
    std::uint64_t hash = 0;
    for (const Caster& caster : casters)
      hash += hash_of(caster.model) + hash_of(caster.shape) + hash_of(caster.cutout);
    return hash;
  }
};

/// Rounds to a thousandth, so that jitter redraws nothing.
struct RoundedMatrix : HashCache {
  std::uint64_t hash_model(const Model& model) const override {
    Model rounded = model;
    for (float& number : rounded) number = std::round(number * 1000);
    return hash_of(rounded);
  }
};

/// Hashes the low half of each float, where round numbers have only zeros.
struct LowHalves : HashCache {
  std::uint64_t hash_model(const Model& model) const override {
    std::uint64_t hash = 0;
    for (const float number : model)
      hash = hash_of(hash, static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(number)));
    return hash;
  }
};

struct TranslationOnly : HashCache {
  std::uint64_t hash_model(const Model& model) const override { return hash_of(model_axis(model, 3)); }
};

/// Takes position, scale and the way that the caster faces for the whole matrix, and misses a roll.
struct NoRoll : HashCache {
  std::uint64_t hash_model(const Model& model) const override {
    const auto scale = [&model](std::size_t axis) {
      return std::round(length(model_axis(model, axis)) * 1e4);
    };
    return hash_of(model_axis(model, 3), model_axis(model, 2), scale(0), scale(1), model[0] < 0);
  }
};

/// Hashes where the caster's box lies, and not its matrix.
struct WorldBoxOnly : HashCache {
  std::uint64_t hash_caster(const Caster& caster) const override {
    return hash_of(world_box(caster), caster.shape, caster.cutout);
  }
};

/// Knows a mesh by its bounds and generation.
struct MeshByBounds : HashCache {
  std::uint64_t hash_caster(const Caster& caster) const override {
    return hash_of(caster.model, local_box(caster.shape), caster.shape.generation, caster.cutout);
  }
};

/// Keeps layers in 16 bits.
struct ShortLayers : HashCache {
  bool casts_for(const Light& light, const Caster& caster) const override {
    return static_cast<std::uint16_t>(light.view.mask & caster.layers) != 0;
  }
};

/// Compares with the previous frame within a tolerance, so that slow movement is never seen.
struct MatrixTolerance : DiffCache {
  bool same_model(const Model& before, const Model& now) const override {
    return std::ranges::equal(before, now, [](float a, float b) { return std::abs(a - b) < 1e-4F; });
  }
};

/// The tolerance is for positions and is relative, so it grows with the distance from the origin.
struct RelativeTolerance : DiffCache {
  bool same_model(const Model& before, const Model& now) const override {
    return std::equal(before.begin(), before.begin() + 12, now.begin()) &&
           length(model_axis(before, 3) - model_axis(now, 3)) <= 1e-6 * length(model_axis(now, 3));
  }
};

struct UvTolerance : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    Cutout scrolled = before;
    if (std::hypot(before.uv_offset[0] - now.uv_offset[0], before.uv_offset[1] - now.uv_offset[1]) <
        1.0F / 256)
      scrolled.uv_offset = now.uv_offset;
    return scrolled == now;
  }
};

/// Compares one float of the UV offset and scale, which have two.
struct UOnly : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    Cutout seen = before;
    seen.uv_offset[1] = now.uv_offset[1];
    seen.uv_scale[1] = now.uv_scale[1];
    return seen == now;
  }
};

/// Looks only at materials that are cutouts now.
struct CutoutTurnsSolid : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    return now.tested == 0 || before == now;
  }
};

/// Takes a cutout without a texture for solid, though its albedo and vertices have alpha too.
struct UntexturedCutout : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    const auto plain = [](const Cutout& cutout) { return cutout.texture == SHADOW_CACHE_NO_TEXTURE; };
    return (plain(before) && plain(now)) || before == now;
  }
};

/// Compares the generation of a cutout's texture, and not which texture it is.
struct TextureByGeneration : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    Cutout rebound = before;
    rebound.texture = now.texture;
    return rebound == now;
  }
};

/// Takes slot 0 for no texture.
struct TextureZero : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    Cutout seen = before;
    if (now.texture <= 0) seen.pixel_generation = now.pixel_generation;
    return seen == now;
  }
};

/// Looks for casters that came or went only when their number changes.
struct SameCount : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    if (scene.casters.size() == previous.casters.size())
      std::erase_if(changed,
                    [](const Change& change) { return change.before == nullptr || change.now == nullptr; });
    return changed;
  }
};

/// Compares slot with slot, as far as the new frame has any.
struct LastSlotLeaves : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed;
    for (const Caster& caster : scene.casters) {
      const Caster* before = caster.slot < previous.casters.size() ? &previous.casters[caster.slot] : nullptr;
      if (before == nullptr || !same_caster(*before, caster)) changed.push_back({before, &caster});
    }
    return changed;
  }
};

/// Returns early from a frame with no casters.
struct EmptyScene : DiffCache {
  Changes changes(const Scene& scene) override {
    return scene.casters.empty() ? Changes() : DiffCache::changes(scene);
  }
};

/// Never drops the record of a caster that left, so one that comes back as it was is no news.
struct CasterReturns : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    std::erase_if(changed, [this](const Change& change) {
      if (change.now == nullptr) gone[change.before->id] = *change.before;
      return change.before == nullptr && gone.contains(change.now->id) &&
             same_caster(gone[change.now->id], *change.now);
    });
    return changed;
  }
  std::map<std::uint32_t, Caster> gone;
};

/// Tests a caster's new layers against the mask, for its old box too.
struct NewLayersOnly : DiffCache {
  void patch(const Light& light, const Changes& changed) override {
    Changes in_mask = changed;
    std::erase_if(in_mask, [&light](const Change& change) {
      return change.now != nullptr && (change.now->layers & light.view.mask) == 0;
    });
    DiffCache::patch(light, in_mask);
  }
};

/// Clears a mesh's dirty flag at its first user.
struct FirstUserOfMesh : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    std::set<std::uint32_t> cleared;
    std::erase_if(changed, [&cleared](const Change& change) {
      return change.before != nullptr && change.now != nullptr &&
             change.before->shape.mesh == change.now->shape.mesh &&
             change.before->shape != change.now->shape && !cleared.insert(change.now->shape.mesh).second;
    });
    return changed;
  }
};

/// Keeps one material for each texture: the first that uses it.
struct FirstUserOfTexture : DiffCache {
  Changes changes(const Scene& scene) override {
    users.clear();
    for (const Caster& caster : scene.casters) {
      if (caster.cutout.tested != 0) users.emplace(caster.cutout.texture, caster.material);
    }
    return DiffCache::changes(scene);
  }
  bool same_caster(const Caster& before, const Caster& now) const override {
    Caster seen = before;
    if (now.cutout.tested != 0 && users.at(now.cutout.texture) != now.material)
      seen.cutout.pixel_generation = now.cutout.pixel_generation;
    return DiffCache::same_caster(seen, now);
  }
  std::map<std::int32_t, std::uint32_t> users;
};

/// Lets a block's generation vouch for its mesh, material and layers too.
struct BlockVouchesForAll : DiffCache {
  bool same_caster(const Caster& before, const Caster& now) const override {
    if (now.block.id == SHADOW_CACHE_ANONYMOUS_BLOCK || before.block.generation != now.block.generation)
      return DiffCache::same_caster(before, now);
    return before.shape.mesh != now.shape.mesh || before.material != now.material ||
           before.layers != now.layers || DiffCache::same_caster(before, now);
  }
};

/// Knows a block by its place in the list, and misses one that takes another's place.
struct BlockByIndex : HashCache {
  std::vector<Caster> casters_of(const Light& /*light*/, const Scene& scene) override {
    return scene.casters;
  }
  std::uint64_t hash_caster(const Caster& caster) const override {
    if (caster.block.id == SHADOW_CACHE_ANONYMOUS_BLOCK)
      return hash_of(HashCache::hash_caster(caster), caster.layers);
    return hash_of(caster.block.index, caster.block.generation, caster.shape, caster.cutout, caster.layers);
  }
};

/// Takes no notice of `complete` while there are lights to draw.
struct IgnoresOverflow : HashCache {
  void plan(Scene scene) override {
    scene.complete = true;
    HashCache::plan(scene);
  }
};

/// Redraws an incomplete frame, and then trusts it as the frame before.
struct OverflowEnds : DiffCache {
  bool keeps_rows(const Scene& scene) const override {
    return keeps_maps(previous.atlas, scene.atlas) && scene.complete;
  }
};

/// Takes the lowest of a caster's layers for its only one.
struct OneLayer : HashCache {
  bool casts_for(const Light& light, const Caster& caster) const override {
    return (light.view.mask & caster.layers & (0 - caster.layers)) != 0;
  }
};

/// Tests whether any feature is set, and not which.
struct AnyFeature : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    Cutout seen = before;
    if (before.features != 0 && now.features != 0) seen.features = now.features;
    return seen == now;
  }
};

/// Knows only opaque and not, so `mask` and `blend` are one to it.
struct BlendAsMask : HashCache {
  Scene read(const shadow_cache_frame& frame) const override {
    std::vector<std::uint32_t> modes;
    for (std::uint32_t index = 0; index < frame.materials.count; ++index) {
      const auto mode =
          *static_cast<const std::uint32_t*>(shadow_cache_at(frame.materials.alpha_mode, index));
      modes.push_back(mode == SHADOW_CACHE_OPAQUE ? SHADOW_CACHE_OPAQUE : SHADOW_CACHE_MASK);
    }
    shadow_cache_frame seen = frame;
    seen.materials.alpha_mode = {modes.data(), sizeof(modes[0])};
    return copy_scene(seen);
  }
};

/// Takes generations for times, and keeps the latest of a light's.
struct LatestGeneration : HashCache {
  std::uint64_t hash_casters(const std::vector<Caster>& casters) const override {
    std::vector<Caster> timeless = casters;
    std::uint32_t latest = 0;
    for (Caster& caster : timeless)
      latest = std::max(latest, std::exchange(caster.cutout.pixel_generation, 0));
    return hash_of(latest, HashCache::hash_casters(timeless));
  }
};

/// Takes a generation to rise by one at a time.
struct NextGeneration : DiffCache {
  bool same_cutout(const Cutout& before, const Cutout& now) const override {
    Cutout seen = before;
    if (now.pixel_generation != before.pixel_generation + 1) seen.pixel_generation = now.pixel_generation;
    return seen == now;
  }
};

/// Compares the diagonal of the UV transform.
struct UvDiagonal : HashCache {
  std::uint64_t hash_caster(const Caster& caster) const override {
    Caster seen = caster;
    seen.cutout.uv_rotation = std::abs(seen.cutout.uv_rotation);
    return HashCache::hash_caster(seen);
  }
};

}  // namespace

Caches comparison_mistakes() {
  return {named<SummedMatrix>("summed-matrix"),
          named<SummedPositions>("summed-positions"),
          named<XoredCasters>("xored-casters"),
          named<UnorderedColumns>("unordered-columns"),
          named<RoundedMatrix>("rounded-matrix"),
          named<LowHalves>("low-halves"),
          named<TranslationOnly>("translation-only"),
          named<NoRoll>("no-roll"),
          named<WorldBoxOnly>("world-box-only"),
          named<MeshByBounds>("mesh-by-bounds"),
          named<ShortLayers>("short-layers"),
          named<MatrixTolerance>("matrix-tolerance"),
          named<RelativeTolerance>("relative-tolerance"),
          named<UvTolerance>("uv-tolerance"),
          named<UOnly>("u-only"),
          named<CutoutTurnsSolid>("cutout-turns-solid"),
          named<UntexturedCutout>("untextured-cutout"),
          named<TextureByGeneration>("texture-by-generation"),
          named<TextureZero>("texture-zero"),
          named<SameCount>("same-count"),
          named<LastSlotLeaves>("last-slot-leaves"),
          named<EmptyScene>("empty-scene"),
          named<CasterReturns>("caster-returns"),
          named<NewLayersOnly>("new-layers-only"),
          named<FirstUserOfMesh>("first-user-of-mesh"),
          named<FirstUserOfTexture>("first-user-of-texture"),
          named<BlockVouchesForAll>("block-vouches-for-all"),
          named<BlockByIndex>("block-by-index"),
          named<IgnoresOverflow>("ignores-overflow"),
          named<OverflowEnds>("overflow-ends"),
          named<OneLayer>("one-layer"),
          named<AnyFeature>("any-feature"),
          named<BlendAsMask>("blend-as-mask"),
          named<LatestGeneration>("latest-generation"),
          named<NextGeneration>("next-generation"),
          named<UvDiagonal>("uv-diagonal")};
}

}  // namespace test_caches
