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

void TrackedView::clear(PackedRect whole) {
  casters.clear();
  all_measured = false;
  static_dirty.reset(whole, DirtyRects::MAX_RECTS);
  static_dirty.add(whole, 0);
}

void TrackedView::measure(const InstanceTracker& instances, const ViewVolume& light, std::uint32_t face) {
  for (Caster& caster : casters) {
    if (!caster.measured) caster = {instances.footprint_before(caster.slot, light, face), caster.slot, true};
  }
  std::erase_if(casters, [](const Caster& caster) { return caster.rect.empty(); });
  all_measured = true;
}

void TrackedView::drop_changed(const FrameInputs& frame, const InstanceTracker& instances,
                               std::uint32_t caster_mask, DirtyRects& dirty) {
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
