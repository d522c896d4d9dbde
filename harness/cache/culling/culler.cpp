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
  if (plan.redraws.empty()) return listed;

  bounds.compute(frame);
  std::optional<std::uint32_t> selected_light;
  ViewVolume view;
  for (const Redraw& redraw : plan.redraws) {
    if (selected_light != redraw.light) {
      selected_light = redraw.light;
      view = ViewVolume(view_group(frame, redraw.light));
      casters.select(bounds, view);
    }
    casters.add_redraw(redraw, bounds, view, listed);
  }
  return listed;
}

}  // namespace shadow_cache
