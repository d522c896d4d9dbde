#pragma once

#include <cstdint>
#include <span>

#include "precise/static_layer.hpp"
#include "precise/tracked_group.hpp"

namespace shadow_cache {

/// Turns the work that waits in tracked views into one frame's redraws. Listing work leaves it waiting, so
/// that a budget can see its cost and take it back; `note_drawn` ends it.
struct PlanWriter {
  const FrameInputs& frame;
  const InstanceTracker& instances;
  /// Null without a static layer.
  StaticLayerPlanner* static_layer;
  Plan& plan;
  std::span<Tactic> tactics;

  void list_lacking(TrackedGroup& group, std::uint32_t face) const {
    if (group.views[face].lacks_texels()) group.list_lacking(face, frame, instances.bounds(), plan);
  }

  /// Whether the view's dirt can go through the static layer. If so, its settled casters are baked.
  bool prepare_layer(TrackedView& view) const {
    if (static_layer == nullptr || !view.all_measured || view.dirty.entries().empty()) return false;
    static_layer->bake_settled(view);
    return true;
  }

  /// Through the layer, it also takes the view's `static_dirty` to have been drawn.
  void list_dirt(TrackedGroup& group, std::uint32_t face, bool through_layer) const {
    TrackedView& view = group.views[face];
    for (const DirtyRects::Entry& entry : view.dirty.entries()) {
      // Written in place: a copy would wait for the stores of its parts.
      Redraw& redraw = plan.redraws.emplace_back();
      redraw.light = group.light_of(face);
      redraw.face = group.in_row ? face : 0;
      redraw.rect = group.volume.size > PackedRect::MAX_SIZE ? view.view.window : entry.rect.unpacked();
      redraw.cause = view.cause_of(entry, frame, instances);
      if (through_layer) {
        static_layer->restore(entry.rect, view, plan);
      } else {
        view.list_casters(entry.rect, TrackedView::Listed::all, plan);
      }
    }
  }

  void note_drawn(TrackedGroup& group, std::uint32_t face, bool dirt_too) const {
    const DirtyRects& dirty = group.views[face].dirty;
    if (Tactic& tactic = tactics[group.light_of(face)]; tactic == Tactic::keep) {
      tactic = dirty.held().empty()                   ? Tactic::rebuild
               : dirt_too && !dirty.entries().empty() ? group.tactic
                                                      : Tactic::rectangles;
    }
    group.note_drawn(face, dirt_too);
  }

  /// All the work in a group's wanted faces, for good.
  void draw(TrackedGroup& group) const {
    if (plan.lists_casters) {
      for_each_bit(group.draw_afresh(instances.bounds(), plan), [&](std::uint32_t face) {
        if (Tactic& tactic = tactics[group.light_of(face)]; tactic == Tactic::keep) tactic = Tactic::rebuild;
      });
    }
    for_each_bit(group.waiting & group.wanted, [&](std::uint32_t face) {
      list_lacking(group, face);
      list_dirt(group, face, prepare_layer(group.views[face]));
      note_drawn(group, face, true);
    });
  }
};

}  // namespace shadow_cache
