#include "precise/scheduler.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>
#include <utility>

namespace shadow_cache {
namespace {

/// The oldest first, since its deadline is nearest, and then the highest priority.
std::uint64_t rank_of(const TrackedView& view) {
  const auto bits = std::bit_cast<std::uint32_t>(view.view.priority + 0.0F);
  const std::uint32_t ascending = bits >> 31U != 0 ? ~bits : bits | 1U << 31U;
  return ~(std::uint64_t{view.age} << 32U | ascending);
}

bool shows_another_place(const TrackedView& view) {
  return view.outdated && !view.outdated->same_geometry(view.view);
}

}  // namespace

void Scheduler::add(TrackedGroup& group) {
  for_each_bit(group.waiting & group.wanted, [&](std::uint32_t face) {
    const bool shares_tile = !due_.empty() && due_.back().tracked().view.tile == group.views[face].view.tile;
    due_.push_back(
        {&group, face, shares_tile ? due_.back().tile_owner : static_cast<std::uint32_t>(due_.size())});
  });
}

void Scheduler::spend(const PlanWriter& writer) {
  tiles_paid_ = 0;
  make_jobs(writer);
  std::ranges::sort(jobs_, [](const Job& a, const Job& b) {
    return a.rank != b.rank ? a.rank < b.rank : a.first < b.first;
  });
  for (const Job& job : jobs_) attempt(writer, job, false);
  // A light that is too large for any frame has nothing to wait for.
  if (const auto moved = std::ranges::find_if(jobs_, &Job::moved); tiles_paid_ == 0 && moved != jobs_.end())
    attempt(writer, *moved, true);

  for (const Due& due : due_) {
    if ((due.group->waiting & face_bit(due.face)) == 0) continue;
    TrackedView& view = due.tracked();
    view.keep_causes(writer.frame, writer.instances);
    const Redraw named = due.group->redraw_of(due.face, {}, {});
    writer.plan.late.push_back(
        {view.outdated ? *view.outdated : view.view, named.light, named.face, ++view.age});
  }
}

void Scheduler::make_jobs(const PlanWriter& writer) {
  jobs_.clear();
  for (std::uint32_t first = 0, end = 0; first < due_.size(); first = end) {
    const View& head = due_[first].tracked().view;
    bool moved = false;
    for (end = first; end < due_.size() && end - first < std::numeric_limits<std::uint16_t>::max(); ++end) {
      const TrackedView& next = due_[end].tracked();
      if (next.view.group != head.group || next.view.light != head.light) break;
      moved = moved || shows_another_place(next);
    }
    if (moved)
      add_job(writer, {.first = first, .count = static_cast<std::uint16_t>(end - first), .moved = true});
    for (std::uint32_t index = first; !moved && index < end; ++index)
      add_job(writer, {.first = index, .count = 1});
  }
}

void Scheduler::add_job(const PlanWriter& writer, Job job) {
  bool overdue = false;
  bool unshowable = false;
  job.rank = ~std::uint64_t{0};
  for (const Due& due : std::span(due_).subspan(job.first, job.count)) {
    const TrackedView& view = due.tracked();
    overdue =
        overdue || view.age >= writer.frame.budget.max_age || (due.group->returned & face_bit(due.face)) != 0;
    unshowable = unshowable || (view.lacks_texels() && !view.outdated);
    job.rank = std::min(job.rank, rank_of(view));
  }
  const Due& head = due_[job.first];
  if (overdue || (unshowable && (job.moved || head.tracked().dirty.entries().empty()))) {
    attempt(writer, job, true);
    return;
  }
  if (unshowable) {
    // What came into the window cannot wait, but the dirt in the rest of it can.
    writer.list_lacking(*head.group, head.face);
    writer.note_drawn(*head.group, head.face, false);
    pay_for_tile(head);
  }
  jobs_.push_back(job);
}

void Scheduler::attempt(const PlanWriter& writer, const Job& job, bool forced) {
  const Budget& budget = writer.frame.budget;
  const std::span<const Due> dues = std::span(due_).subspan(job.first, job.count);
  std::uint32_t tiles = 0;
  for (std::size_t index = 0; index < dues.size(); ++index) {
    const std::uint32_t owner = dues[index].tile_owner;
    tiles += !due_[owner].tile_paid && (index == 0 || dues[index - 1].tile_owner != owner) ? 1 : 0;
  }
  Plan& plan = writer.plan;
  const auto over_draws = [&] { return budget.draws > 0 && plan.casters.size() > budget.draws; };
  if (!forced && (over_draws() || (budget.faces > 0 && tiles > 0 && tiles_paid_ + tiles > budget.faces)))
    return;

  const std::size_t redraws_before = plan.redraws.size();
  const std::size_t casters_before = plan.casters.size();
  const auto list = [&](bool through_layer) {
    for (const Due& due : dues) {
      writer.list_lacking(*due.group, due.face);
      writer.list_dirt(*due.group, due.face, through_layer);
    }
  };
  const auto take_back = [&] {
    plan.redraws.resize(redraws_before);
    plan.casters.resize(casters_before);
  };
  bool listed = false;
  if (TrackedView& view = dues.front().tracked(); !job.moved && writer.prepare_layer(view)) {
    const DirtyRects static_dirty = view.static_dirty;
    list(true);
    // The layer's upkeep is never a reason to overrun, or to wait.
    const bool upkeep = plan.redraws.size() - redraws_before > view.dirty.entries().size();
    listed = !over_draws() || (forced && !upkeep);
    if (!listed) {
      take_back();
      writer.static_layer->take_back(redraws_before);
      view.static_dirty = static_dirty;
      if (!upkeep) return;
    }
  }
  if (!listed) list(false);
  if (!forced && over_draws()) {
    take_back();
    return;
  }
  for (const Due& due : dues) {
    writer.note_drawn(*due.group, due.face, true);
    pay_for_tile(due);
  }
}

void Scheduler::pay_for_tile(const Due& due) {
  tiles_paid_ += std::exchange(due_[due.tile_owner].tile_paid, true) ? 0 : 1;
}

void sort_redraws(std::span<Redraw> redraws) {
  const auto key = [](const Redraw& redraw) {
    return std::tie(redraw.light, redraw.face, redraw.first_caster, redraw.rect.y, redraw.rect.x,
                    redraw.operation);
  };
  std::ranges::sort(redraws, [&](const Redraw& a, const Redraw& b) { return key(a) < key(b); });
}

}  // namespace shadow_cache
