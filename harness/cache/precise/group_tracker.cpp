#include "precise/group_tracker.hpp"

namespace shadow_cache {

void GroupTracker::renew_row(Row& row, const ViewGroup& now, bool stayed, bool defers) {
  TrackedGroup& group = row.group;
  const Cause cause = !stayed                        ? Cause{Reason::row_changed_owner, now.id}
                      : row.geometry != now.geometry ? Cause{Reason::light_moved, now.id}
                      : group.volume.caster_mask != now.caster_mask
                          ? Cause{Reason::caster_mask_changed, now.id}
                          : unknown_state_of(Unknown::light, now.id);
  row.owner = now.id;
  row.geometry = now.geometry;
  if (stayed && group.volume.size == now.size) {
    group.move_row(now, cause, defers);
    return;
  }
  group.reshape(ViewVolume(now));
  for (std::uint32_t face = 0; face < now.count; ++face) {
    group.views[face].lose(cause);
    group.set_view(face, now.view(face), std::nullopt);
  }
}

void GroupTracker::match_views(const FrameInputs& frame) {
  const Views& views = frame.views;
  runs_.swap(runs_before_);
  places_.swap(places_before_);
  places_.resize(views.count);
  for (std::uint32_t entry = 0; entry < views.count; entry += runs_.back()->run.count) {
    std::unique_ptr<TrackedGroup> group = same_run(views, entry);
    if (!group) group = new_run(views, entry);
    group->light = frame.lights.count + entry;
    for_each_bit(group->run.faces, [&](std::uint32_t face) {
      places_[entry + group->run.offsets[face]] = {static_cast<std::uint32_t>(runs_.size()), face};
    });
    runs_.push_back(std::move(group));
  }
  for (std::unique_ptr<TrackedGroup>& left : runs_before_) {
    if (left) spare_.push_back(std::move(left));
  }
  runs_before_.clear();
  matching_.keep(views);
}

std::unique_ptr<TrackedGroup> GroupTracker::same_run(const Views& views, std::uint32_t entry) {
  const std::optional<std::uint32_t> found = matching_.find(views.entries[entry].id, entry);
  if (!found) return nullptr;
  std::unique_ptr<TrackedGroup>& group = runs_before_[places_before_[*found].run];
  if (!group || group->given_away != 0 || !group->volume.finite) return nullptr;
  const ViewRun& run = group->run;
  const std::uint32_t end = entry + run.count;
  if (end > views.count) return nullptr;

  FaceSet edited = 0;
  bool alike = true;
  for_each_bit(run.faces, [&](std::uint32_t face) {
    const View& before = group->views[face].view;
    if (same_bits(views.entries.address(entry + run.offsets[face]), before)) return;
    const View now = views.entries[entry + run.offsets[face]];
    edited |= face_bit(face);
    alike = alike && now.id == before.id && casts_alike(before, now);
  });
  const bool may_grow = end < views.count && views.entries[end].group == views.entries[entry].group;
  if (!alike || (may_grow && ViewRun(views, entry).count > run.count)) return nullptr;

  group->returned = 0;
  for_each_bit(edited, [&](std::uint32_t face) {
    const View now = views.entries[entry + run.offsets[face]];
    group->set_view(face, now, key_change(group->views[face].view, now));
  });
  return std::move(group);
}

std::unique_ptr<TrackedGroup> GroupTracker::new_run(const Views& views, std::uint32_t entry) {
  if (spare_.empty()) spare_.push_back(std::make_unique<TrackedGroup>());
  std::unique_ptr<TrackedGroup> group = std::move(spare_.back());
  spare_.pop_back();
  group->in_row = false;
  group->run = ViewRun(views, entry);
  group->reshape(ViewVolume(views, group->run));

  for_each_bit(group->run.faces, [&](std::uint32_t face) {
    const std::uint32_t position = entry + group->run.offsets[face];
    const View now = views.entries[position];
    std::optional<Cause> new_key = Cause{Reason::view_added, now.light};
    const std::optional<std::uint32_t> found = matching_.find(now.id, position);
    const Place place = found ? places_before_[*found] : Place{};
    TrackedGroup* const from = found ? runs_before_[place.run].get() : nullptr;
    if (from == nullptr || (from->given_away & face_bit(place.face)) != 0) {
      group->views[face].lose(*new_key);
    } else {
      const View& before = from->views[place.face].view;
      const bool keep_casters = casts_alike(before, now) && group->volume.tests_like(from->volume);
      if (const std::optional<Cause> change = key_change(before, now); change || keep_casters) {
        new_key = change;
      } else if (!group->volume.finite) {
        new_key = unknown_state_of(Unknown::light, now.light);
      }
      group->adopt(face, *from, place.face, keep_casters);
    }
    group->set_view(face, now, new_key);
  });
  return group;
}

std::size_t GroupTracker::bytes_kept() const {
  std::size_t bytes =
      matching_.bytes_kept() + heap_bytes(runs_, runs_before_, spare_, places_, places_before_);
  for (const std::vector<Row>& rows : rows_) {
    bytes += heap_bytes(rows);
    for (const Row& row : rows) bytes += row.group.bytes_kept();
  }
  for (const auto* groups : {&runs_, &spare_}) {
    for (const std::unique_ptr<TrackedGroup>& group : *groups)
      bytes += sizeof(TrackedGroup) + group->bytes_kept();
  }
  return bytes;
}

}  // namespace shadow_cache
