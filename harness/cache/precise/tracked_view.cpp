#include "precise/tracked_view.hpp"

#include "vectorised.hpp"

namespace shadow_cache {
namespace {

#ifdef SHADOW_CACHE_AVX2_COPY
/// PackedRect::overlaps, four at a time.
SHADOW_CACHE_AVX2_COPY RunBits overlapping(PackedRect rect, const TrackedView::Caster* casters,
                                           std::size_t count) {
  static_assert(sizeof(TrackedView::Caster) == 16 && offsetof(TrackedView::Caster, rect) == 0);
  const __m256i opposite =
      _mm256_set1_epi64x(static_cast<std::int64_t>(std::rotl(std::bit_cast<std::uint64_t>(rect), 32)));
  RunBits bits = 0;
  std::size_t index = 0;
  for (; index + 4 <= count; index += 4) {
    const auto* const four = reinterpret_cast<const __m256i*>(casters + index);
    const __m256i rects = _mm256_permute4x64_epi64(
        _mm256_unpacklo_epi64(_mm256_loadu_si256(four), _mm256_loadu_si256(four + 1)), 0b11'01'10'00);
    const __m256i apart = _mm256_srli_epi16(_mm256_add_epi16(rects, opposite), 15);
    const __m256i overlap = _mm256_cmpeq_epi64(apart, _mm256_setzero_si256());
    bits |= static_cast<RunBits>(_mm256_movemask_pd(_mm256_castsi256_pd(overlap))) << index;
  }
  for (; index < count; ++index) bits |= RunBits{rect.overlaps(casters[index].rect)} << index;
  return bits;
}
#endif

SHADOW_CACHE_PLAIN_COPY RunBits overlapping(PackedRect rect, const TrackedView::Caster* casters,
                                            std::size_t count) {
  RunBits bits = 0;
  for (std::size_t index = count; index-- > 0;) bits = 2 * bits + RunBits{rect.overlaps(casters[index].rect)};
  return bits;
}

}  // namespace

bool TrackedView::list_casters(PackedRect rect, Listed listed, Plan& plan) const {
  const std::size_t first_caster = plan.casters.size();
  bool left_out = false;
  for (std::size_t first = 0; first < casters.size(); first += SCAN_RUN) {
    const Caster* const run = &casters[first];
    for_each_bit(overlapping(rect, run, std::min<std::size_t>(SCAN_RUN, casters.size() - first)),
                 [&](std::uint32_t bit) {
                   if (listed == Listed::all || run[bit].baked == (listed == Listed::baked)) {
                     plan.casters.push_back(run[bit].slot);
                   } else {
                     left_out = true;
                   }
                 });
  }
  plan.redraws.back().first_caster = static_cast<std::uint32_t>(first_caster);
  plan.redraws.back().caster_count = static_cast<std::uint32_t>(plan.casters.size() - first_caster);
  return left_out;
}

void TrackedView::become(const View& now, const std::optional<Cause>& new_key) {
  if (new_key) outdate(*new_key);
  // A sun's old texels are not shown under another matrix, since its sheets would no longer meet.
  if (outdated && (now.tile != view.tile || now.window != view.window || now.wanted == 0 ||
                   (now.projection != Projection::perspective && !now.same_geometry(view)))) {
    outdated.reset();
  }
  if (now.window != view.window) {
    window = PackedRect::of(now.window);
    dirty.keep_within(window);
    static_dirty.keep_within(window);
  }
  view = now;
  if (!has_work()) age = 0;
}

void TrackedView::outdate(Cause cause) {
  if (!lacks_texels() && view.wanted != 0) outdated = view;
  dirty.forget();
  static_dirty.forget();
  lack_cause = cause;
}

void TrackedView::keep_causes(const FrameInputs& frame, const InstanceTracker& instances) {
  std::array<Cause, DirtyRects::MAX_RECTS> causes;
  for (std::uint32_t index = 0; index < dirty.entries().size(); ++index) {
    causes[index] = cause_of(dirty.entries()[index], frame, instances);
    dirty.renumber(index, FIRST_KEPT_CAUSE + index);
  }
  kept_causes = causes;
}

void TrackedView::clear_casters() {
  casters.clear();
  all_measured = false;
  static_dirty.forget();
}

void TrackedView::drop_changed(const FrameInputs& frame, const InstanceTracker& instances,
                               std::uint32_t caster_mask) {
  const std::uint32_t* const numbers = instances.change_numbers();
  const auto changed = [numbers](const Caster& caster) { return numbers[caster.slot] != 0; };
  // What changes is added again at the end, so the list soon starts with a long stretch that does not.
  auto kept = std::find_if(casters.begin(), casters.end(), changed);
  for (const Caster& caster : std::span(kept, casters.end())) {
    if (!changed(caster)) {
      *kept++ = caster;
      continue;
    }
    const std::uint32_t index = numbers[caster.slot] - 1;
    if (const Change& change = instances.changes()[index];
        instances.casts_as_before(frame, change, caster_mask)) {
      *kept = caster;
      (kept++)->slot = change.now;
    } else {
      dirty.add(caster.rect, index);
      if (caster.baked) static_dirty.add(caster.rect, 0);
    }
  }
  casters.erase(kept, casters.end());
}

}  // namespace shadow_cache
