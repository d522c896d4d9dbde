#include "shadow_cache/culler.hpp"

#include <optional>

#include "culling/caster_list.hpp"

namespace shadow_cache {

struct Culler::Storage {
  BoundsTable bounds;
  CasterList casters;
  Plan plan;
};

Culler::Culler() : storage_(std::make_unique<Storage>()) {}
Culler::~Culler() = default;

const Plan& Culler::with_casters(const FrameInputs& frame, const Plan& plan) {
  auto& [bounds, casters, listed] = *storage_;
  if (plan.lists_casters || !frame.complete) return listed = plan;
  listed.clear();
  listed.lists_casters = true;
  listed.late = plan.late;
  if (plan.redraws.empty()) return listed;

  bounds.compute(frame);
  // No light with a row has this number.
  const std::uint32_t no_light = frame.lights.count;
  std::uint32_t selected_light = no_light;
  std::optional<ViewRun> run;
  ViewVolume volume;
  for (const Redraw& redraw : plan.redraws) {
    const bool in_row = redraw.light < frame.lights.count;
    const std::uint32_t entry = redraw.light - frame.lights.count;
    if (in_row && selected_light != redraw.light) {
      selected_light = redraw.light;
      run.reset();
      volume = ViewVolume(view_group(frame, redraw.light));
      casters.select(bounds, volume);
    } else if (!in_row && !(run && run->holds(entry))) {
      selected_light = no_light;
      run.emplace(frame.views, entry);
      volume = ViewVolume(frame.views, *run);
      for (std::uint32_t face = 0; volume.shape == VolumeShape::prism && face < run->count; ++face)
        volume.sheets[face].region = frame.views.entries[entry + face].window;
      casters.select(bounds, volume);
    }
    casters.add_redraw(redraw, run ? run->face_of(entry) : redraw.face, bounds, volume, listed);
  }
  return listed;
}

}  // namespace shadow_cache
