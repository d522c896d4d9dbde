#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "precise/plan_writer.hpp"

namespace shadow_cache {

/// Chooses which of the waiting views a frame's budget pays for. A frame is `clear`, `add` for each group in
/// the order of the plan, and `spend`.
class Scheduler {
 public:
  void clear() { due_.clear(); }
  void add(TrackedGroup& group);
  /// Plans what cannot wait, then whatever else fits, and lists the rest as late. The redraws are in no
  /// order.
  void spend(const PlanWriter& writer);

  [[nodiscard]] std::size_t bytes_kept() const { return heap_bytes(due_, jobs_); }

 private:
  /// A wanted view that has work.
  struct Due {
    TrackedGroup* group = nullptr;
    std::uint32_t face = 0;
    /// The first of the consecutive entries that share its tile, which says whether that is paid for.
    std::uint32_t tile_owner = 0;
    bool tile_paid = false;

    [[nodiscard]] TrackedView& tracked() const { return group->views[face]; }
  };
  /// Entries that are drawn together or not at all: one view, or those of a light that moved.
  struct Job {
    /// The lower goes first.
    std::uint64_t rank = 0;
    std::uint32_t first = 0;
    std::uint16_t count = 0;
    bool moved = false;
  };

  void make_jobs(const PlanWriter& writer);
  void add_job(const PlanWriter& writer, Job job);
  /// Plans the job if it fits or is `forced`.
  void attempt(const PlanWriter& writer, const Job& job, bool forced);
  void pay_for_tile(const Due& due);

  std::vector<Due> due_;
  std::vector<Job> jobs_;
  std::uint32_t tiles_paid_ = 0;
};

/// Puts redraws light by light and face by face.
void sort_redraws(std::span<Redraw> redraws);

}  // namespace shadow_cache
