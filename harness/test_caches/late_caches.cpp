// Caches that put work off. Under --max-age the first two are right, and the others each make one mistake.
#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "test_caches/diff_cache.hpp"
#include "test_caches/hash_cache.hpp"

namespace test_caches {
namespace {

/// A face of a row, which outlives the light's place in the frame's lights.
struct WaitingFace {
  std::uint64_t row = 0;
  std::uint32_t face = 0;

  bool operator==(const WaitingFace&) const = default;
};

/// Queues the faces of each light that changed, and draws the four that have waited longest.
struct FourFaces : HashCache {
  void plan(Scene scene) override {
    std::map<std::uint64_t, Light> owners;
    for (const Light& light : scene.lights) owners[key(light)] = light;
    std::erase_if(drawn, [&owners](const auto& entry) { return !owners.contains(entry.first); });
    std::erase_if(queue, [&owners](const WaitingFace& face) { return !owners.contains(face.row); });
    HashCache::plan(scene);
    for (const shadow_cache_redraw& redraw : std::exchange(redraws, {})) {
      const WaitingFace face{key(*std::ranges::find(scene.lights, redraw.light, &Light::index)), redraw.face};
      if (std::ranges::count(queue, face) == 0) enqueue(face);
    }
    for (; redraws.size() < 4 && !queue.empty(); queue.pop_front()) {
      const Light& light = owners.at(queue.front().row);
      redraws.push_back(
          {.light = light.index, .face = queue.front().face, .rect = {0, 0, light.size, light.size}});
    }
  }
  virtual void enqueue(const WaitingFace& face) { queue.push_back(face); }

  std::deque<WaitingFace> queue;
};

/// Draws on each frame the rectangles that it found on the one before.
struct FrameLate : DiffCache {
  void plan(Scene scene) override {
    const std::vector<Light> lights_before = previous.lights;
    DiffCache::plan(scene);
    for (shadow_cache_redraw redraw : std::exchange(waiting, std::exchange(redraws, {}))) {
      const Light& before = *std::ranges::find(lights_before, redraw.light, &Light::index);
      const auto now = rows.find(key(before));
      if (now == rows.end()) continue;
      redraw.light = now->second.index;
      if (now->second.size != before.size) redraw.rect = {0, 0, now->second.size, now->second.size};
      redraws.push_back(redraw);
    }
  }
  std::vector<shadow_cache_redraw> waiting;
};

/// After its first frames, forgets the faces that did not fit.
struct DropsTheRest : FourFaces {
  void plan(Scene scene) override {
    const bool was_settled = frame_number > 0 && queue.empty();
    FourFaces::plan(scene);
    if (was_settled) queue.clear();
  }
};

/// Draws the newest work first, so steady change starves the rest.
struct NewestFirst : FourFaces {
  void enqueue(const WaitingFace& face) override { queue.push_front(face); }
};

/// Clears a face that must wait, so that it shows no shadow meanwhile.
struct BlanksWhileWaiting : FourFaces {
  void plan(Scene scene) override {
    FourFaces::plan(scene);
    lists_casters = true;
    for (shadow_cache_redraw& redraw : redraws) {
      redraw.first_caster = static_cast<std::uint32_t>(listed.size());
      const Light& light = *std::ranges::find(scene.lights, redraw.light, &Light::index);
      for (const Caster& caster : casters_of(light, scene)) listed.push_back(caster.slot);
      redraw.caster_count = static_cast<std::uint32_t>(listed.size()) - redraw.first_caster;
    }
    for (const Light& light : scene.lights) {
      for (const WaitingFace& face : queue) {
        if (face.row == key(light))
          redraws.push_back(
              {.light = light.index, .face = face.face, .rect = {0, 0, light.size, light.size}});
      }
    }
  }
};

}  // namespace

Caches late_caches() {
  return {named<FourFaces>("four-faces-a-frame"), named<FrameLate>("a-frame-late"),
          named<DropsTheRest>("drops-the-rest"), named<NewestFirst>("newest-first"),
          named<BlanksWhileWaiting>("blanks-while-waiting")};
}

}  // namespace test_caches
