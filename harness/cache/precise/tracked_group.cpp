#include "precise/tracked_group.hpp"

#include <utility>

#include "views/view_changes.hpp"

namespace shadow_cache {
namespace {

void set_face(FaceSet& faces, std::uint32_t face, bool present) {
  faces = present ? faces | face_bit(face) : faces & ~face_bit(face);
}

}  // namespace

void TrackedGroup::reshape(const ViewVolume& shape) {
  volume = shape;
  wanted = waiting = returned = given_away = dealt_ = undealt_ = 0;
}

void TrackedGroup::adopt(std::uint32_t face, TrackedGroup& from, std::uint32_t their_face,
                         bool keep_casters) {
  if (keep_casters && (from.known() & face_bit(their_face)) != 0) {
    from.deal_selected();
    dealt_ |= face_bit(face);
  }
  std::swap(views[face], from.views[their_face]);
  from.given_away |= face_bit(their_face);
}

void TrackedGroup::set_view(std::uint32_t face, const View& view, const std::optional<Cause>& new_key) {
  set_face(returned, face, view.wanted != 0 && views[face].view.wanted == 0);
  views[face].become(view, new_key);
  set_face(wanted, face, view.wanted != 0);
  set_face(waiting, face, views[face].has_work());
}

void TrackedGroup::move_row(const ViewGroup& now, Cause cause, bool can_be_shown) {
  start_over(cause, can_be_shown);
  volume = ViewVolume(now);
  const ViewGeometry& geometry = now.geometry;
  for (std::uint32_t face = 0; face < now.count; ++face) {
    View& view = views[face].view;
    for (std::size_t axis = 0; axis < 3; ++axis) view.origin[axis] = geometry.origin[axis];
    view.near_plane = geometry.near_plane;
    view.far_plane = geometry.far_plane;
    view.caster_mask = now.caster_mask;
  }
  views[0].view.axes = volume.axes[0];
}

void TrackedGroup::start_over(Cause cause, bool can_be_shown) {
  dealt_ = undealt_ = 0;
  for_each_bit(volume.faces, [&](std::uint32_t face) {
    can_be_shown ? views[face].outdate(cause) : views[face].lose(cause);
  });
  waiting = volume.faces;
}

void TrackedGroup::doubt(Cause cause, const BoundsTable& bounds, bool to_follow) {
  dealt_ = undealt_ = 0;
  if (wanted != 0) find_casters(bounds, to_follow);
  const FaceSet empty = known() & ~selected_.reached;
  FaceSet lacking = 0;
  for_each_bit(volume.faces, [&](std::uint32_t face) {
    TrackedView& view = views[face];
    view.dirty.clear();
    const bool stays_blank = view.blank && (empty & face_bit(face)) != 0;
    if (!view.dirty.held().empty() && !stays_blank) view.lose(cause);
    lacking |= view.lacks_texels() ? face_bit(face) : 0;
  });
  waiting = lacking;
}

void TrackedGroup::find_casters(const BoundsTable& bounds, bool to_follow) {
  deal_selected();
  // Casters that are followed must cover wherever the window may go.
  for (std::uint32_t face = 0; volume.shape == VolumeShape::prism && face < run.count; ++face)
    volume.sheets[face].region = to_follow ? volume.whole_face() : views[face].view.window;
  selected_.select(bounds, volume);
  selected_in_faces_.reset();
  undealt_ = volume.faces & ~dealt_;
}

void TrackedGroup::deal_selected() {
  if (undealt_ == 0) return;
  const PackedRect whole = packed_face(volume);
  for_each_bit(undealt_, [&](std::uint32_t face) { views[face].clear_casters(); });
  for (std::size_t entry = 0; entry < selected_.entries.size(); ++entry) {
    for_each_bit(selected_.faces[entry] & undealt_, [&](std::uint32_t face) {
      views[face].casters.emplace_back() = {whole, selected_.entries[entry]};
    });
  }
  dealt_ |= std::exchange(undealt_, 0);
}

FaceSet TrackedGroup::follow(const FrameInputs& frame, const InstanceTracker& instances,
                             const CasterList& arrived, Tactic chosen) {
  const bool measured = chosen != Tactic::whole_faces;
  const FaceSet touched = (instances.faces_left(volume) | arrived.reached) & known();
  if (touched == 0) return 0;
  deal_selected();
  for_each_bit(touched, [&](std::uint32_t face) {
    TrackedView& view = views[face];
    view.dirty.limit(chosen == Tactic::rectangles ? DirtyRects::MAX_RECTS : 1);
    if (measured)
      view.measure([&](std::uint32_t slot) { return instances.footprint_before(slot, volume, face); });
    view.drop_changed(frame, instances, volume.caster_mask);
  });
  add_arrivals(frame, instances, arrived, measured);

  FaceSet dirtied = 0;
  for_each_bit(touched, [&](std::uint32_t face) {
    TrackedView& view = views[face];
    const bool dirty = !view.dirty.entries().empty();
    dirtied |= dirty ? face_bit(face) : 0;
    if (measured) return;
    if (dirty) view.dirty.add(view.window, 0);
    if (dirty || (arrived.reached & face_bit(face)) != 0) view.all_measured = false;
  });
  for_each_bit(dirtied & ~wanted, [&](std::uint32_t face) { views[face].keep_causes(frame, instances); });
  waiting |= dirtied;
  tactic = chosen;
  return dirtied;
}

void TrackedGroup::add_arrivals(const FrameInputs& frame, const InstanceTracker& instances,
                                const CasterList& arrived, bool measured) {
  // All footprints come first. With the merging's unpredictable branches between them, each would wait for
  // the one before.
  std::array<std::size_t, MAX_GROUP_VIEWS> first_added;
  for (std::uint32_t face = 0; face < MAX_GROUP_VIEWS; ++face) first_added[face] = views[face].casters.size();
  for (std::size_t entry = 0; entry < arrived.entries.size(); ++entry) {
    const std::uint32_t index = arrived.entries[entry];
    const Change& change = instances.changes()[index];
    if (instances.casts_as_before(frame, change, volume.caster_mask)) continue;
    for_each_bit(arrived.faces[entry] & dealt_, [&](std::uint32_t face) {
      // The slot holds the change's position for now.
      views[face].casters.emplace_back() = {
          measured ? InstanceTracker::footprint_now(frame, change.now, volume, face) : packed_face(volume),
          index, measured};
    });
  }

  for_each_bit(arrived.reached, [&](std::uint32_t face) {
    std::vector<TrackedView::Caster>& casters = views[face].casters;
    std::size_t kept = first_added[face];
    for (const TrackedView::Caster& added : std::span(casters).subspan(kept)) {
      if (added.rect.empty()) continue;
      views[face].dirty.add(added.rect, added.slot);
      casters[kept++] = {added.rect, instances.changes()[added.slot].now, measured};
    }
    casters.resize(kept);
  });
}

void TrackedGroup::list_lacking(std::uint32_t face, const FrameInputs& frame, const BoundsTable& bounds,
                                Plan& plan) {
  TrackedView& view = views[face];
  const Redraw whole = redraw_of(face, view.view.window, view.lack_cause);
  if (!plan.lists_casters) {
    plan.redraws.push_back(whole);
    return;
  }
  if ((known() & face_bit(face)) == 0) find_casters(bounds, true);
  const bool for_this_frame = volume.region(face) != volume.whole_face();
  if ((undealt_ & face_bit(face)) != 0 && (view.dirty.held().empty() || for_this_frame)) {
    for_each_part_outside(whole.rect, view.dirty.held().unpacked(), [&](const Rect& part) {
      selected_.add_redraw(redraw_of(face, part, whole.cause), face, bounds, volume, plan);
    });
    return;
  }
  deal_selected();
  if (whole.rect != volume.whole_face() || !view.dirty.held().empty())
    view.measure(
        [&](std::uint32_t slot) { return InstanceTracker::footprint_now(frame, slot, volume, face); });
  for_each_part_outside(whole.rect, view.dirty.held().unpacked(), [&](const Rect& part) {
    plan.redraws.push_back(redraw_of(face, part, whole.cause));
    view.list_casters(PackedRect::of(part), TrackedView::Listed::all, plan);
  });
}

FaceSet TrackedGroup::draw_afresh(const BoundsTable& bounds, Plan& plan) {
  const FaceSet due = waiting & wanted;
  bool holds_texels = false;
  for_each_bit(due, [&](std::uint32_t face) { holds_texels |= !views[face].dirty.held().empty(); });
  if (holds_texels || dealt_ != 0) return 0;
  if (undealt_ == 0) find_casters(bounds, true);
  for_each_bit(due, [&](std::uint32_t face) {
    TrackedView& view = views[face];
    selected_.add_redraw(redraw_of(face, view.view.window, view.lack_cause), face, bounds, volume, plan);
    view.hold_window();
    view.blank = (selected_.reached & face_bit(face)) == 0;
    view.age = 0;
  });
  waiting &= ~due;
  return due;
}

std::size_t TrackedGroup::caster_count() {
  std::size_t count = 0;
  for_each_bit(dealt_, [&](std::uint32_t face) { count += views[face].casters.size(); });
  if (undealt_ == 0) return count;
  if (!selected_in_faces_) selected_in_faces_ = selected_.face_count();
  // The selection covers the dealt faces too.
  return *selected_in_faces_;
}

std::size_t TrackedGroup::bytes_kept() const {
  std::size_t bytes = selected_.bytes_kept();
  for (const TrackedView& view : views) bytes += heap_bytes(view.casters);
  return bytes;
}

}  // namespace shadow_cache
