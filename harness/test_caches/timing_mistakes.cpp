// Caches that are right or wrong by when an edit comes.
#include <algorithm>
#include <set>
#include <utility>

#include "test_caches/diff_cache.hpp"
#include "test_caches/hash_cache.hpp"

namespace test_caches {
namespace {

/// After the first frame, looks at the scene on every other one.
template <std::uint32_t Parity>
struct HalfRate : HashCache {
  void plan(Scene scene) override {
    if (frame_number == 0 || frame_number % 2 == Parity) HashCache::plan(scene);
  }
};

/// Keeps its hashes for each of some frames in flight, which share one atlas.
template <std::uint32_t Frames>
struct FramesInFlight : HashCache {
  std::uint64_t key(const Light& light) const override {
    return HashCache::key(light) * Frames + frame_number % Frames;
  }
};

/// Takes a state that it has drawn before for one that is still in the map.
struct SeenBefore : HashCache {
  bool note(const Light& light, std::uint64_t hash) override {
    return drawn.emplace(hash_of(key(light), hash), 0).second;
  }
};

/// Clears its dirty flags a frame late, and with them any that were set meanwhile.
struct LateClear : HashCache {
  bool note(const Light& light, std::uint64_t hash) override {
    if (!HashCache::note(light, hash)) return false;
    std::uint32_t& clears_on = clearing[key(light)];
    if (frame_number > 1 && clears_on == frame_number) return false;
    clears_on = frame_number + 1;
    return true;
  }
  std::map<std::uint64_t, std::uint32_t> clearing;
};

/// Updates a light at half rate once it has changed for 16 frames on end.
struct ThrottledMover : HashCache {
  bool note(const Light& light, std::uint64_t hash) override {
    std::uint32_t& run = runs[key(light)];
    run = HashCache::note(light, hash) ? run + 1 : 0;
    return run > 0 && (run <= 16 || run % 2 == 0);
  }
  std::map<std::uint64_t, std::uint32_t> runs;
};

/// After a long still, looks at the scene only now and then.
template <std::uint32_t Frames>
struct Sleeps : HashCache {
  void plan(Scene scene) override {
    if (still < Frames || frame_number % 16 == 0) HashCache::plan(scene);
    still = redraws.empty() ? still + 1 : 0;
  }
  std::uint32_t still = 0;
};

/// Takes a caster that has not moved for long for one that never will.
template <std::uint32_t Frames>
struct Freezes : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    std::erase_if(changed, [this](const Change& change) {
      if (change.now == nullptr) return false;
      std::uint32_t& last = changed_on[change.now->id];
      if (change.before != nullptr && frame_number - last > Frames) return true;
      last = frame_number;
      return false;
    });
    return changed;
  }
  std::map<std::uint32_t, std::uint32_t> changed_on;
};

/// Redraws a map that changed after it was drawn, by a frame counter of one byte.
struct WrappingCounter : HashCache {
  bool note(const Light& light, std::uint64_t hash) override {
    const auto now = static_cast<std::uint8_t>(frame_number);
    const bool is_new = !drawn.contains(key(light));
    if (!HashCache::note(light, hash) || (!is_new && now <= drawn_on[key(light)])) return false;
    drawn_on[key(light)] = now;
    return true;
  }
  std::map<std::uint64_t, std::uint8_t> drawn_on;
};

/// Spends its second frame on taking the first copy of the scene.
struct SecondFrame : DiffCache {
  Changes changes(const Scene& scene) override {
    return frame_number == 1 ? Changes() : DiffCache::changes(scene);
  }
};

/// Stores a new caster's place a frame after it came, and so misses a move on that frame.
struct MovesAtOnce : DiffCache {
  Changes changes(const Scene& scene) override {
    Changes changed = DiffCache::changes(scene);
    const std::set<std::uint32_t> newcomers = std::exchange(added, {});
    for (Change& change : changed) {
      if (change.before == nullptr && frame_number > 0) added.insert(change.now->id);
      if (change.before != nullptr && newcomers.contains(change.before->id)) change.before = nullptr;
    }
    return changed;
  }
  std::set<std::uint32_t> added;
};

/// Returns early from a frame on which it redraws everything, before it has copied the casters.
struct EarlyReturn : DiffCache {
  void plan(Scene scene) override {
    const std::vector<Caster> before = previous.casters;
    const bool lost = frame_number > 0 && !keeps_maps(previous.atlas, scene.atlas);
    DiffCache::plan(scene);
    if (lost) previous.casters = before;
  }
};

/// Looks at a caster that is out of every light's reach on one frame in eight.
struct DistantCasters : HashCache {
  void plan(Scene scene) override {
    std::set<std::uint32_t> distant;
    std::erase_if(scene.casters, [&](const Caster& caster) {
      const bool skipped = parked.contains(caster.id) && frame_number % 8 != 0;
      const auto sees = [&](const Light& light) { return reaches(light, sphere(caster)); };
      if (skipped || std::ranges::none_of(scene.lights, sees)) distant.insert(caster.id);
      return skipped;
    });
    parked = distant;
    HashCache::plan(scene);
  }
  std::set<std::uint32_t> parked;
};

/// Forgets a light that has not changed for long, and takes it up again as it then is.
struct ExpiringLights : HashCache {
  bool note(const Light& light, std::uint64_t hash) override {
    if (!HashCache::note(light, hash)) return false;
    const auto [last, is_new] = changed_on.try_emplace(key(light), frame_number);
    return frame_number - std::exchange(last->second, frame_number) < 120;
  }
  std::map<std::uint64_t, std::uint32_t> changed_on;
};

}  // namespace

Caches timing_mistakes() {
  return {named<HalfRate<0>>("even-frames"),
          named<HalfRate<1>>("odd-frames"),
          named<FramesInFlight<2>>("two-frames-in-flight"),
          named<FramesInFlight<3>>("three-frames-in-flight"),
          named<SeenBefore>("seen-before"),
          named<LateClear>("late-clear"),
          named<ThrottledMover>("throttled-mover"),
          named<Sleeps<30>>("sleeps-after-30"),
          named<Sleeps<300>>("sleeps-after-300"),
          named<Freezes<60>>("freezes-after-60"),
          named<Freezes<600>>("freezes-after-600"),
          named<WrappingCounter>("wrapping-counter"),
          named<SecondFrame>("second-frame"),
          named<MovesAtOnce>("moves-at-once"),
          named<EarlyReturn>("early-return"),
          named<DistantCasters>("distant-casters"),
          named<ExpiringLights>("expiring-lights")};
}

}  // namespace test_caches
