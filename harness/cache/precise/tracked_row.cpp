#include "precise/tracked_row.hpp"

#include <bit>
#include <utility>

namespace shadow_cache {
namespace {

/// Rectangles stop paying when more than this many of a light's casters change and they are also over a
/// quarter of them: the rectangles would cost more to find than the faces do to record, and cover most of
/// them.
constexpr std::size_t CROWD = 16;

template <class Visit>
void for_each_face(FaceSet faces, Visit visit) {
  for (std::uint32_t left = faces; left != 0; left &= left - 1)
    visit(static_cast<std::uint32_t>(std::countr_zero(left)));
}

}  // namespace

void dirty_footprint(const Footprint& footprint, FaceSet faces, Cause cause, const ViewVolume& view,
                     FaceRects& dirty) {
  const Rect whole = view.whole_face();
  for_each_face(faces, [&](std::uint32_t face) {
    if (!dirty[face].covers(whole)) dirty[face].add(footprint.on_face(face), cause, whole);
  });
}

std::optional<Cause> TrackedRow::visit(const ViewGroup& group, std::uint64_t frame_number) {
  const bool visited = std::exchange(visited_on_, frame_number) + 1 == frame_number;
  const bool same_owner = std::exchange(owner_, group.id) == group.id;
  const bool same_geometry = geometry_ == group.geometry;
  if (!same_geometry) geometry_ = group.geometry;
  if (!visited || !same_owner) return Cause{Reason::row_changed_owner, group.id};
  if (!same_geometry) return Cause{Reason::light_moved, group.id};
  if (view.caster_mask != group.caster_mask) return Cause{Reason::caster_mask_changed, group.id};
  if (!view.finite) return Cause{Reason::unknown_state};
  return std::nullopt;
}

void TrackedRow::rebuild(const ViewGroup& group, const InstanceTracker& instances, Cause cause,
                         FaceRects& dirty) {
  view = ViewVolume(group);
  casters.select(instances.bounds(), view);
  const Rect whole = view.whole_face();
  for (std::uint32_t face = 0; face < view.faces; ++face) {
    dirty[face].become(whole, cause);
    static_dirty[face].become(whole, {Reason::static_layer});
  }
}

void TrackedRow::shift_slots(std::span<const std::uint32_t> slots_now) {
  for (std::uint32_t& slot : casters.slots) slot = slots_now[slot];
}

/// Moves the changed casters' entries to `departed`, and gives those that reach the light now.
const CasterList& TrackedRow::exchange_changed(const InstanceTracker& instances, Scratch& scratch) {
  auto& [departed, arrived] = scratch;
  if (instances.all_changed()) {
    departed = casters;
    casters.select(instances.bounds(), view);
    return casters;
  }

  arrived.select(instances.changed_bounds(), view);
  for (std::uint32_t& entry : arrived.slots) entry = instances.changed_slots()[entry];
  departed.resize(0);
  std::size_t kept = casters.size();
  for (std::size_t entry = 0;
       (entry += instances.first_changed({casters.slots.data() + entry, kept - entry})) < kept;) {
    --kept;
    departed.slots.push_back(std::exchange(casters.slots[entry], casters.slots[kept]));
    departed.faces.push_back(std::exchange(casters.faces[entry], casters.faces[kept]));
    departed.baked.push_back(std::exchange(casters.baked[entry], casters.baked[kept]));
  }
  casters.resize(kept);
  casters.append(arrived);
  return arrived;
}

void TrackedRow::dirty_whole_faces(const FrameInputs& frame, const InstanceTracker& instances,
                                   const CasterList& changed, FaceRects& dirty) {
  const Rect whole = view.whole_face();
  FaceSet wanted = changed.reached_faces();
  for (std::uint32_t face = 0; face < view.faces; ++face) {
    if (!dirty[face].empty()) wanted &= ~face_bit(face);
  }
  for (std::size_t entry = 0; wanted != 0; ++entry) {
    for_each_face(changed.faces[entry] & wanted, [&](std::uint32_t face) {
      dirty[face].become(whole, instances.cause(frame, changed.slots[entry]));
    });
    wanted &= ~changed.faces[entry];
  }

  FaceSet baked = 0;
  for (const FaceSet faces : changed.baked) baked |= faces;
  for_each_face(baked, [&](std::uint32_t face) { static_dirty[face].become(whole, {Reason::static_layer}); });
}

bool TrackedRow::follow(const FrameInputs& frame, const InstanceTracker& instances, Scratch& scratch,
                        FaceRects& dirty) {
  const CasterList& arrived = exchange_changed(instances, scratch);
  const CasterList& departed = scratch.departed;
  const std::size_t changed = std::max(departed.size(), arrived.size());
  if (changed > CROWD && changed * 4 > casters.size()) {
    dirty_whole_faces(frame, instances, arrived, dirty);
    dirty_whole_faces(frame, instances, departed, dirty);
    return false;
  }

  for (std::size_t entry = 0; entry < departed.size(); ++entry) {
    const std::uint32_t slot = departed.slots[entry];
    const Footprint footprint = instances.footprint_before(slot, view);
    dirty_footprint(footprint, departed.baked[entry], {Reason::static_layer}, view, static_dirty);
    if (instances.same_under_mask(frame, slot, view.caster_mask)) continue;
    dirty_footprint(footprint, departed.faces[entry], instances.cause(frame, slot), view, dirty);
  }
  for (std::size_t entry = 0; entry < arrived.size(); ++entry) {
    const std::uint32_t slot = arrived.slots[entry];
    if (instances.same_under_mask(frame, slot, view.caster_mask)) continue;
    dirty_footprint(instances.footprint_now(frame, slot, view), arrived.faces[entry],
                    instances.cause(frame, slot), view, dirty);
  }
  return true;
}

}  // namespace shadow_cache
