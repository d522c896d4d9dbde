#include "precise/static_layer.hpp"

namespace shadow_cache {
namespace {

void bake_settled(const FrameInputs& frame, const InstanceTracker& instances, std::uint32_t face,
                  TrackedRow& row) {
  CasterList& casters = row.casters;
  const FaceSet bit = face_bit(face);
  for (std::size_t entry = 0; entry < casters.size(); ++entry) {
    const std::uint32_t slot = casters.slots[entry];
    if ((casters.faces[entry] & ~casters.baked[entry] & bit) == 0) continue;
    if (!instances.still_for(slot, StaticLayerPlanner::SETTLE_FRAMES)) continue;
    casters.baked[entry] |= bit;
    dirty_footprint(instances.footprint_now(frame, slot, row.view), bit, {Reason::static_layer}, row.view,
                    row.static_dirty);
  }
}

}  // namespace

void StaticLayerPlanner::add_face(const FrameInputs& frame, const InstanceTracker& instances,
                                  std::uint32_t light, std::uint32_t face, const DirtyRects& dirty,
                                  TrackedRow& row, Plan& plan) {
  bake_settled(frame, instances, face, row);
  const CasterList& casters = row.casters;
  unbaked_.resize(casters.size());
  for (std::size_t entry = 0; entry < casters.size(); ++entry) {
    unbaked_[entry] = casters.faces[entry] & ~casters.baked[entry];
  }
  const auto add = [&](const DirtyRects::Entry& entry, Operation operation,
                       const std::vector<FaceSet>& faces) {
    add_redraw({light, face, entry.rect, operation, entry.cause}, casters.slots, faces, instances.bounds(),
               row.view, plan);
  };

  for (const DirtyRects::Entry& entry : dirty.entries()) {
    // Where no baked caster reaches, a clear does what a copy would, for less.
    add(entry, Operation::redraw, casters.baked);
    const bool under_baked = plan.redraws.back().caster_count > 0;
    plan.casters.resize(plan.redraws.back().first_caster);
    plan.redraws.pop_back();

    if (under_baked) {
      for (const DirtyRects::Entry& stale : row.static_dirty[face].entries()) {
        add(stale, Operation::redraw_static, casters.baked);
      }
      row.static_dirty[face].clear();
    }
    add(entry, under_baked ? Operation::restore : Operation::redraw, unbaked_);
  }
}

}  // namespace shadow_cache
