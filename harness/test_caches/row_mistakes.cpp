// Caches that are wrong about lights, or about what a row of the atlas holds.
#include <algorithm>
#include <bit>
#include <utility>

#include "test_caches/diff_cache.hpp"
#include "test_caches/hash_cache.hpp"

namespace test_caches {
namespace {

/// Remembers each light with its row, and not that another light drew there meanwhile.
struct RowLentAndReturned : HashCache {
  std::uint64_t key(const Light& light) const override { return light.id; }
  std::uint64_t hash_light(const Light& light) const override {
    return hash_of(light.view, light.spot, light.row);
  }
};

/// Remembers each light while it casts, and not its row.
struct LightChangesRow : DiffCache {
  std::uint64_t key(const Light& light) const override { return light.id * 2 + (light.spot ? 1 : 0); }
};

/// Remembers each light and its row, and not which atlas that is in.
struct LightChangesType : DiffCache {
  std::uint64_t key(const Light& light) const override { return std::uint64_t{light.id} << 32U | light.row; }
};

/// Remembers which maps it has drawn, and not where: an equal light in a new row gets none.
struct EqualLights : DiffCache {
  std::uint64_t key(const Light& light) const override { return hash_of(light.id, light.spot, light.row); }
  void plan(Scene scene) override {
    for (const Light& light : scene.lights) {
      for (const Light& before : previous.lights) {
        if (before.id != light.id && before.spot == light.spot && before.view == light.view)
          rows.emplace(key(light), light);
      }
    }
    DiffCache::plan(scene);
  }
};

/// Keeps a row that nobody owns, and does not dirty it.
struct EditedWhileDark : DiffCache {
  void plan(Scene scene) override {
    std::map<std::uint64_t, Light> kept = rows;
    // It does start afresh when no light at all casts.
    if (!keeps_rows(scene)) kept.clear();
    DiffCache::plan(scene);
    rows.merge(kept);
  }
};

/// Takes a change of size or of rows for the only way to lose the atlas.
struct IgnoresGeneration : HashCache {
  bool keeps_maps(const shadow_cache_atlas& before, const shadow_cache_atlas& now) const override {
    return hash_of(before.point_rows, before.spot_rows, before.point_size, before.spot_size) ==
           hash_of(now.point_rows, now.spot_rows, now.point_size, now.spot_size);
  }
};

/// After a loss, forgets only the rows that are owned on that frame.
struct LostWhileDark : HashCache {
  bool keeps_maps(const shadow_cache_atlas& /*before*/, const shadow_cache_atlas& /*now*/) const override {
    return true;
  }
  void plan(Scene scene) override {
    for (const Light& light : scene.lights) {
      if (atlas.generation != scene.atlas.generation) drawn.erase(key(light));
    }
    HashCache::plan(scene);
  }
};

/// Takes a resize of the point atlas to leave the spots' alone.
struct OneAtlasResized : HashCache {
  void plan(Scene scene) override {
    std::map<std::uint64_t, std::uint64_t> spots;
    for (const Light& light : scene.lights) {
      if (light.spot && atlas.point_size != scene.atlas.point_size &&
          atlas.spot_size == scene.atlas.spot_size)
        spots.insert(drawn.extract(key(light)));
    }
    if (!keeps_maps(std::exchange(atlas, scene.atlas), scene.atlas)) drawn = spots;
    HashCache::plan(scene);
  }
};

/// Has a tolerance for one value of a light, against the previous frame.
template <auto Member>
struct LightTolerance : DiffCache {
  static bool close(float a, float b) { return std::abs(a - b) < 1e-3F; }
  static bool close(const Floats& a, const Floats& b) { return distance(a, b) < 1e-3; }
  bool same_light(const Light& before, const Light& now) const override {
    Light::View seen = before.view;
    if (close(seen.*Member, now.view.*Member)) seen.*Member = now.view.*Member;
    return seen == now.view;
  }
};

/// Takes a map to hold for any shorter range.
struct RangeShrinks : DiffCache {
  bool same_light(const Light& before, const Light& now) const override {
    Light::View seen = before.view;
    seen.range = std::min(seen.range, now.view.range);
    return seen == now.view;
  }
};

/// Redraws for bits that a mask gains, and not for those that it loses.
struct MaskShrinks : DiffCache {
  bool same_light(const Light& before, const Light& now) const override {
    Light::View seen = before.view;
    seen.mask &= now.view.mask;
    return seen == now.view;
  }
};

/// On a frame when some light changed, it does not look at the casters.
struct LightOrCasters : DiffCache {
  Changes changes(const Scene& scene) override {
    const bool any_light = std::ranges::any_of(scene.lights, [this](const Light& light) {
      return rows.contains(key(light)) && !same_light(rows.at(key(light)), light);
    });
    return any_light ? Changes() : DiffCache::changes(scene);
  }
};

/// Works in each light's own space, and so misses that the light left the rest of the world behind.
struct CarriedLight : DiffCache {
  void plan(Scene scene) override {
    shifts.clear();
    for (const auto& [before, now] : DiffCache::changes(scene)) {
      if (before != nullptr && now != nullptr)
        shifts.push_back(point(now->position()) - point(before->position()));
    }
    DiffCache::plan(scene);
  }
  bool same_light(const Light& before, const Light& now) const override {
    const Point shift = point(now.view.position) - point(before.view.position);
    Light::View seen = before.view;
    if (std::ranges::any_of(shifts, [&shift](const Point& other) { return length(other - shift) < 1e-4; }))
      seen.position = now.view.position;
    return seen == now.view;
  }
  std::vector<Point> shifts;
};

/// Counts only the lights that own a row when it names one in its plan.
struct PackedLightIndex : HashCache {
  void plan(Scene scene) override {
    HashCache::plan(scene);
    for (shadow_cache_redraw& each : redraws) {
      const auto meant = std::ranges::find(scene.lights, each.light, &Light::index);
      const auto packed = static_cast<std::uint32_t>(meant - scene.lights.begin());
      const auto named = std::ranges::find(scene.lights, packed, &Light::index);
      if (named != scene.lights.end() && named->spot == meant->spot) each.light = packed;
    }
  }
};

/// Reads the lights' ranges as a packed array.
struct IgnoresStride : DiffCache {
  Scene read(const shadow_cache_frame& frame) const override {
    shadow_cache_frame packed = frame;
    packed.lights.ranges.stride = std::min(packed.lights.ranges.stride, sizeof(float));
    return copy_scene(packed);
  }
};

/// Compares directions by the size of their dot product, and so misses an about-turn.
struct AboutTurn : DiffCache {
  bool same_light(const Light& before, const Light& now) const override {
    Light::View seen = before.view;
    if (length(point(seen.direction) + point(now.view.direction)) == 0) seen.direction = now.view.direction;
    return seen == now.view;
  }
};

/// Hashes a light by the XOR of its numbers.
struct XoredLight : HashCache {
  std::uint64_t hash_light(const Light& light) const override {
    std::uint32_t hash = 0;
    for (const std::uint32_t word : std::bit_cast<std::array<std::uint32_t, 9>>(light.view)) hash ^= word;
    return hash;
  }
};

/// Sees nothing to draw for a light without casters, and so does not clear its map.
struct NoCasters : HashCache {
  bool note(const Light& light, std::uint64_t hash) override {
    const bool is_new = !drawn.contains(key(light));
    return HashCache::note(light, hash) && (!is_new || hash != hash_of(hash_light(light), hash_casters({})));
  }
};

}  // namespace

Caches row_mistakes() {
  using View = Light::View;
  return {named<RowLentAndReturned>("row-lent-and-returned"),
          named<LightChangesRow>("light-changes-row"),
          named<LightChangesType>("light-changes-type"),
          named<EqualLights>("equal-lights"),
          named<EditedWhileDark>("edited-while-dark"),
          named<IgnoresGeneration>("ignores-generation"),
          named<LostWhileDark>("lost-while-dark"),
          named<OneAtlasResized>("one-atlas-resized"),
          named<LightTolerance<&View::position>>("position-tolerance"),
          named<LightTolerance<&View::direction>>("direction-tolerance"),
          named<LightTolerance<&View::range>>("range-tolerance"),
          named<LightTolerance<&View::cone>>("cone-tolerance"),
          named<RangeShrinks>("range-shrinks"),
          named<MaskShrinks>("mask-shrinks"),
          named<LightOrCasters>("light-or-casters"),
          named<CarriedLight>("carried-light"),
          named<PackedLightIndex>("packed-light-index"),
          named<IgnoresStride>("ignores-stride"),
          named<AboutTurn>("about-turn"),
          named<XoredLight>("xored-light"),
          named<NoCasters>("no-casters")};
}

}  // namespace test_caches
