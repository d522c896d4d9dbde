#include "precise/tracked_row.hpp"

#include <utility>

namespace shadow_cache {

std::optional<Cause> TrackedRow::visit(const ViewGroup& group, std::uint64_t frame_number) {
  const bool visited = std::exchange(visited_on_, frame_number) + 1 == frame_number;
  const bool same_owner = std::exchange(owner_, group.id) == group.id;
  const bool same_geometry = geometry_ == group.geometry;
  if (!same_geometry) geometry_ = group.geometry;
  if (!visited || !same_owner) return Cause{Reason::row_changed_owner, group.id};
  if (!same_geometry) return Cause{Reason::light_moved, group.id};
  if (volume.caster_mask != group.caster_mask) return Cause{Reason::caster_mask_changed, group.id};
  if (!volume.finite) return unknown_state_of(Unknown::light, group.id);
  return std::nullopt;
}

void TrackedRow::redraw(std::uint32_t light, Cause cause, const BoundsTable& bounds, Plan& plan) {
  selected_.select(bounds, volume);
  const std::size_t listed_before = plan.casters.size();
  const FaceSet blank_before = std::exchange(blank, volume.faces & ~selected_.reached);
  for_each_bit(volume.faces & ~(blank & blank_before), [&](std::uint32_t face) {
    selected_.add_redraw({light, face, volume.whole_face(), Operation::redraw, cause}, face, bounds, volume,
                         plan);
  });
  selected_in_faces_ = plan.casters.size() - listed_before;
  dealt_ = false;
}

void TrackedRow::deal_selected() {
  const PackedRect whole = packed_face(volume);
  for (std::uint32_t face = 0; face < MAX_GROUP_VIEWS; ++face) views[face].clear(whole);
  for (std::size_t entry = 0; entry < selected_.entries.size(); ++entry) {
    for_each_bit(selected_.faces[entry], [&](std::uint32_t face) {
      views[face].casters.emplace_back() = {whole, selected_.entries[entry]};
    });
  }
  dealt_ = true;
}

FaceSet TrackedRow::follow(const FrameInputs& frame, const InstanceTracker& instances,
                           const CasterList& arrived, Tactic tactic, FaceRects& dirty) {
  const bool measured = tactic != Tactic::whole_faces;
  const PackedRect whole = packed_face(volume);
  const FaceSet touched = instances.faces_left(volume) | arrived.reached;
  if (touched == 0) return 0;
  if (!dealt_) deal_selected();
  for_each_bit(touched, [&](std::uint32_t face) {
    dirty[face].reset(whole, tactic == Tactic::rectangles ? DirtyRects::MAX_RECTS : 1);
    if (measured && !views[face].all_measured) views[face].measure(instances, volume, face);
    views[face].drop_changed(frame, instances, volume.caster_mask, dirty[face]);
  });
  add_arrivals(frame, instances, arrived, measured, dirty);

  FaceSet dirtied = 0;
  for_each_bit(touched, [&](std::uint32_t face) {
    if (dirty[face].entries().empty()) return;
    dirtied |= face_bit(face);
    blank = views[face].casters.empty() ? blank | face_bit(face) : blank & ~face_bit(face);
    if (measured) return;
    dirty[face].add(whole, 0);
    views[face].all_measured = false;
  });
  return dirtied;
}

void TrackedRow::add_arrivals(const FrameInputs& frame, const InstanceTracker& instances,
                              const CasterList& arrived, bool measured, FaceRects& dirty) {
  // All footprints come first. With the merging's unpredictable branches between them, each would wait for
  // the one before.
  std::array<std::size_t, MAX_GROUP_VIEWS> first_added;
  for (std::uint32_t face = 0; face < MAX_GROUP_VIEWS; ++face) first_added[face] = views[face].casters.size();
  for (std::size_t entry = 0; entry < arrived.entries.size(); ++entry) {
    const std::uint32_t index = arrived.entries[entry];
    const Change& change = instances.changes()[index];
    if (instances.casts_as_before(frame, change, volume.caster_mask)) continue;
    const std::uint32_t slot = change.now;
    const std::uint32_t mesh = frame.instances.meshes[slot];
    const void* const model = frame.instances.models.address(slot);
    const void* const box = mesh < frame.meshes.count ? frame.meshes.bounds.address(mesh) : &UNKNOWN_BOX;
    for_each_bit(arrived.faces[entry], [&](std::uint32_t face) {
      // The slot holds the change's position for now.
      views[face].casters.emplace_back() = {
          measured ? footprint(model, box, volume, face) : packed_face(volume), index, measured};
    });
  }

  for_each_bit(arrived.reached, [&](std::uint32_t face) {
    std::vector<TrackedView::Caster>& casters = views[face].casters;
    std::size_t kept = first_added[face];
    for (const TrackedView::Caster& added : std::span(casters).subspan(kept)) {
      if (added.rect.empty()) continue;
      dirty[face].add(added.rect, added.slot);
      casters[kept++] = {added.rect, instances.changes()[added.slot].now, measured};
    }
    casters.resize(kept);
  });
}

std::size_t TrackedRow::caster_count() const {
  if (!dealt_) return selected_in_faces_;
  std::size_t count = 0;
  for (std::uint32_t face = 0; face < MAX_GROUP_VIEWS; ++face) count += views[face].casters.size();
  return count;
}

std::size_t TrackedRow::bytes_kept() const {
  std::size_t bytes = selected_.bytes_kept();
  for (const TrackedView& view : views) bytes += heap_bytes(view.casters);
  return bytes;
}

}  // namespace shadow_cache
