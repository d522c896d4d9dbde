#include <algorithm>
#include <map>
#include <utility>

#include <shadow_cache/tile_packer.hpp>
#include <shadow_cache/views.hpp>

#include "check/audits/tile_log.hpp"
#include "check/faults/fault_wrappers.hpp"
#include "check/faults/packing_faults.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using shadow_cache::Plan;
using shadow_cache::Redraw;
using shadow_cache::Tile;
using shadow_cache::View;

/// Takes a view's texels for still there when `trusts(the tile that it last had, its tile, whether it has
/// been away since)`, and drops the redraws that would fill them.
FaultyAnswer trusting_old_tiles(bool (*trusts)(const Tile&, const Tile&, bool)) {
  struct Seen {
    View view;
    std::uint32_t frame = 0;
    std::uint32_t atlas_generation = 0;
  };
  return [trusts, seen = std::map<std::uint32_t, Seen>(), now = 0U](auto& inner, const FrameInputs& frame,
                                                                    Plan& plan) mutable {
    plan = inner.plan(frame);
    ++now;
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) {
      const View view = frame.views.entries[entry];
      const Seen last = std::exchange(seen[view.id], {view, now, frame.atlas.generation});
      if (last.frame == 0 || last.atlas_generation != frame.atlas.generation ||
          view.tile.atlas != VIEW_ATLAS || !last.view.same_geometry(view) ||
          !trusts(last.view.tile, view.tile, last.frame + 1 != now))
        continue;
      std::erase_if(plan.redraws,
                    [&](const Redraw& redraw) { return redraw.light == frame.lights.count + entry; });
    }
  };
}

/// A clear that reaches a tile's right edge takes one more column.
void spill_clears(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
  const Plan& sound = inner.plan(frame);
  plan = sound;
  if (!plan.lists_casters) return;
  for (const Redraw& redraw : sound.redraws) {
    if (redraw.operation != shadow_cache::Operation::redraw) continue;
    const Tile tile = view_of(frame, redraw.light, redraw.face).tile;
    if (redraw.rect.x + redraw.rect.width != tile.size) continue;
    const shadow_cache::Rect cleared = tile.in_layer({tile.size, redraw.rect.y, 1, redraw.rect.height});
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry) {
      const View other = frame.views.entries[entry];
      const shadow_cache::Rect spilt = cleared.within(other.tile.in_layer(other.window));
      if (other.wanted == 0 || other.tile.atlas != tile.atlas || other.tile.layer != tile.layer ||
          spilt.empty())
        continue;
      plan.redraws.push_back(
          {.light = frame.lights.count + entry,
           .rect = {spilt.x - other.tile.x, spilt.y - other.tile.y, spilt.width, spilt.height},
           .cause = redraw.cause});
    }
  }
}

class FlappingSizes final : public ClosablePolicy, public StickyAllocator {
 public:
  explicit FlappingSizes(PolicyPointer inner) : inner_(std::move(inner)) {}

  const Plan& plan(const FrameInputs& frame) override { return inner_->plan(frame); }
  void place_tiles(const shadow_cache::TileFrame& frame, std::span<Tile> tiles) override {
    packer_.place(frame, tiles);
  }
  [[nodiscard]] shadow_cache::Abilities abilities() const override {
    shadow_cache::Abilities able = inner_->abilities();
    able.tiles = true;
    return able;
  }
  [[nodiscard]] std::span<const std::uint32_t> uncached_views() const override {
    return inner_->uncached_views();
  }
  [[nodiscard]] std::size_t bytes_kept() const override { return inner_->bytes_kept(); }
  [[nodiscard]] std::span<const shadow_cache::Tactic> tactics() const override { return inner_->tactics(); }
  void close() override { close_policy(inner_.get()); }

 private:
  PolicyPointer inner_;
  shadow_cache::TilePacker packer_{0};
};

}  // namespace

std::vector<PlantedFault> tile_faults() {
  return {
      misanswered({"tile-place", "blind to a tile's place", "scene"},
                  trusting_old_tiles([](const Tile& last, const Tile& tile, bool away) {
                    return !away && last.size == tile.size && last != tile;
                  })),
      misanswered({"tile-size", "blind to a tile's size", "scene"},
                  trusting_old_tiles([](const Tile& last, const Tile& tile, bool away) {
                    return !away && last.size != tile.size && last.x == tile.x && last.y == tile.y;
                  })),
      misanswered({"tile-reused", "trusts a tile that its light gets back after being away", "scene"},
                  trusting_old_tiles(
                      [](const Tile& last, const Tile& tile, bool away) { return away && last == tile; })),
      misanswered({"tile-spill", "clears a column of the neighbouring tile", "precise"}, spill_clears),
      {{"tile-flap", "changes a size as soon as another is wanted", "scene", false, true},
       [](PolicyPointer inner) -> PolicyPointer {
         return std::make_unique<FlappingSizes>(std::move(inner));
       }},
  };
}

}  // namespace shadowbench
