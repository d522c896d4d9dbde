#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "check/faults/fault_wrappers.hpp"
#include "check/faults/view_faults.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using shadow_cache::Operation;
using shadow_cache::Plan;
using shadow_cache::Rect;
using shadow_cache::Redraw;
using shadow_cache::View;

glm::dvec3 widened_axis(const shadow_cache::Vec3& axis) {
  return glm::make_vec3(axis.data());
}

glm::dvec3 origin_of(const View& view) {
  return glm::make_vec3(view.origin.data());
}

/// Nothing if the redraw is not of a cascade.
std::optional<View> redrawn_sheet(const FrameInputs& frame, const Redraw& redraw) {
  if (redraw.light < frame.lights.count || redraw.light - frame.lights.count >= frame.views.count)
    return std::nullopt;
  const View view = frame.views.entries[redraw.light - frame.lights.count];
  return view.projection == shadow_cache::Projection::orthographic ? std::optional(view) : std::nullopt;
}

/// Texels from a sheet's corner, which may lie outside it.
struct TexelRun {
  std::int64_t first = 0;
  std::int64_t end = 0;
};

/// How a cascade lies along one axis of one of its sheets.
struct AxisScroll {
  /// Where it starts on this frame, and how far it has come since the frame before.
  std::int64_t start = 0;
  std::int64_t step = 0;
  std::int64_t size = 0;
  /// The middle of the sheet, in sheets from the world's origin.
  double sheet = 0;

  [[nodiscard]] bool jumped() const { return std::abs(step) >= size; }
  [[nodiscard]] TexelRun all() const { return {start, start + size}; }
  /// What came into it, were its step shorter than itself.
  [[nodiscard]] TexelRun strip() const {
    return step >= 0 ? TexelRun{start + size - step % size, start + size}
                     : TexelRun{start, start - step % size};
  }
  [[nodiscard]] TexelRun beside_strip() const {
    return step >= 0 ? TexelRun{start, strip().first} : TexelRun{strip().end, start + size};
  }
};

/// What became of a cascade since the frame before, as one of its sheets sees it.
struct CascadeChange {
  enum Kind : std::uint8_t { scrolled, jumped, turned, rescaled, new_slab };
  Kind kind = scrolled;
  AxisScroll x;
  AxisScroll y;
};

/// `before` and `now` are the cascade's first sheets, whose windows start where it does.
CascadeChange cascade_change(const View& before, const View& now, const View& sheet) {
  const auto scroll = [&](const shadow_cache::Vec3& axis, std::uint32_t Rect::* corner) -> AxisScroll {
    const auto start = [&](const View& first) {
      const double halves = glm::dot(origin_of(first) - origin_of(sheet), widened_axis(axis));
      return std::llround(halves / 2) * sheet.tile.size + first.window.*corner;
    };
    return {start(now), start(now) - start(before), sheet.tile.size,
            glm::dot(origin_of(sheet), widened_axis(axis)) / 2};
  };
  CascadeChange change{.x = scroll(sheet.axes.right, &Rect::x), .y = scroll(sheet.axes.down, &Rect::y)};
  const double deeper = glm::dot(origin_of(now) - origin_of(before), widened_axis(now.axes.forward));
  if (before.axes.forward != now.axes.forward) {
    change.kind = CascadeChange::turned;
  } else if (before.axes != now.axes) {
    change.kind = CascadeChange::rescaled;
  } else if (change.x.jumped() || change.y.jumped()) {
    change.kind = CascadeChange::jumped;
  } else if (std::abs(deeper) > now.far_plane / 100) {
    change.kind = CascadeChange::new_slab;
  }
  return change;
}

struct TexelBox {
  TexelRun x;
  TexelRun y;
};

/// What a fault leaves undrawn.
using Omission = std::vector<TexelBox> (*)(const CascadeChange&);

/// Each redraw gives way to its parts outside the box.
void cut_out(const TexelBox& box, std::uint32_t size, std::vector<Redraw>& redraws) {
  const auto held = [size](std::int64_t texel) {
    return static_cast<std::uint32_t>(std::clamp<std::int64_t>(texel, 0, size));
  };
  const std::uint32_t left = held(box.x.first);
  const std::uint32_t right = held(box.x.end);
  const std::uint32_t top = held(box.y.first);
  const std::uint32_t bottom = held(box.y.end);
  if (left >= right || top >= bottom) return;
  for (Redraw redraw : std::exchange(redraws, {})) {
    const Rect whole = redraw.rect;
    for (const Rect& beside :
         {Rect{0, 0, size, top}, Rect{0, bottom, size, size - bottom}, Rect{0, top, left, bottom - top},
          Rect{right, top, size - right, bottom - top}}) {
      redraw.rect = whole.within(beside);
      if (!redraw.rect.empty()) redraws.push_back(redraw);
    }
  }
}

class OmittingAnswer {
 public:
  OmittingAnswer(CascadeChange::Kind kind, Omission omission) : kind_(kind), omission_(omission) {}

  void operator()(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
    plan = inner.plan(frame);
    auto before = std::exchange(first_sheets_, {});
    if (std::exchange(atlas_generation_, frame.atlas.generation) != frame.atlas.generation) before.clear();
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry)
      first_sheets_.try_emplace(frame.views.entries[entry].group, frame.views.entries[entry]);

    for (const Redraw& redraw : std::exchange(plan.redraws, {})) {
      std::vector<Redraw> parts = {redraw};
      const std::optional<View> sheet = redrawn_sheet(frame, redraw);
      const auto old = sheet ? before.find(sheet->group) : before.end();
      if (old != before.end() && old->second.tile == sheet->tile &&
          redraw.operation != Operation::redraw_static) {
        const CascadeChange change = cascade_change(old->second, first_sheets_.at(sheet->group), *sheet);
        for (const TexelBox& box : change.kind == kind_ ? omission_(change) : std::vector<TexelBox>())
          cut_out(box, sheet->tile.size, parts);
      }
      plan.redraws.insert(plan.redraws.end(), parts.begin(), parts.end());
    }
  }

 private:
  CascadeChange::Kind kind_;
  Omission omission_;
  std::uint32_t atlas_generation_ = 0;
  /// By group.
  std::map<std::uint32_t, View> first_sheets_;
};

std::vector<TexelBox> both_strips(const CascadeChange& change) {
  return {{change.x.strip(), change.y.all()}, {change.x.all(), change.y.strip()}};
}

std::vector<TexelBox> last_column_of_strip(const CascadeChange& change) {
  const auto [first, end] = change.x.strip();
  return {{{std::max(first, end - 1), end}, change.y.all()}};
}

std::vector<TexelBox> corner_of_strips(const CascadeChange& change) {
  return {{change.x.strip(), change.y.strip()}};
}

std::vector<TexelBox> all_but_strips(const CascadeChange& change) {
  return {{change.x.beside_strip(), change.y.beside_strip()}};
}

std::vector<TexelBox> whole_cascade(const CascadeChange& change) {
  return {{change.x.all(), change.y.all()}};
}

/// Rounding toward zero gives the sheets on both sides of the origin one number, so the texels that one hands
/// to the other seem drawn already.
std::vector<TexelBox> strips_across_the_origin(const CascadeChange& change) {
  const auto mistaken = [](const AxisScroll& axis) {
    return std::trunc(axis.sheet) == std::trunc(axis.sheet + (axis.step > 0 ? -1 : 1)) ? axis.strip()
                                                                                       : TexelRun();
  };
  return {{mistaken(change.x), change.y.all()}, {change.x.all(), mistaken(change.y)}};
}

bool lies_before_near_plane(const FrameInputs& frame, std::uint32_t slot, const View& view) {
  const std::uint32_t mesh = frame.instances.meshes[slot];
  if (mesh >= frame.meshes.count) return false;
  const shadow_cache::Box box = frame.meshes.bounds[mesh];
  const glm::dmat4 model = glm::make_mat4(frame.instances.models[slot].data());
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto side = [&](unsigned axis) {
      return (corner >> axis & 1U) != 0 ? box.max.at(axis) : box.min.at(axis);
    };
    const glm::dvec3 point = model * glm::dvec4(side(0), side(1), side(2), 1);
    if (glm::dot(point - origin_of(view), widened_axis(view.axes.forward)) >= view.near_plane) return false;
  }
  return true;
}

void cull_before_near_plane(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
  plan = inner.plan(frame);
  for (Redraw& redraw : plan.redraws) {
    const std::optional<View> sheet = redrawn_sheet(frame, redraw);
    if (!sheet || !plan.lists_casters) continue;
    // Redraws may share a list, so each gets a new one.
    const std::span<const std::uint32_t> listed = plan.casters_of(redraw);
    std::vector<std::uint32_t> kept(listed.begin(), listed.end());
    std::erase_if(kept, [&](std::uint32_t slot) { return lies_before_near_plane(frame, slot, *sheet); });
    redraw.first_caster = static_cast<std::uint32_t>(plan.casters.size());
    redraw.caster_count = static_cast<std::uint32_t>(kept.size());
    plan.casters.insert(plan.casters.end(), kept.begin(), kept.end());
  }
}

void dirty_one_sheet_per_mover(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
  plan = inner.plan(frame);
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> first_dirtied;
  for (Redraw& redraw : plan.redraws) {
    const std::optional<View> sheet = redrawn_sheet(frame, redraw);
    if (!sheet || redraw.cause.reason != shadow_cache::Reason::instance_moved) continue;
    if (first_dirtied.try_emplace({sheet->group, redraw.cause.culprit}, sheet->id).first->second != sheet->id)
      redraw.rect = {};
  }
  std::erase_if(plan.redraws, [](const Redraw& redraw) { return redraw.rect.empty(); });
}

/// A sheet's static layer keeps to the window that the sheet had when that layer was first drawn.
class UnscrolledStaticLayer {
 public:
  void operator()(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) {
    plan = inner.plan(frame);
    for (Redraw& redraw : plan.redraws) {
      const std::optional<View> sheet = redrawn_sheet(frame, redraw);
      if (!sheet || redraw.operation != Operation::redraw_static) continue;
      View& first = first_baked_[sheet->id];
      if (!first.same_geometry(*sheet) || first.tile != sheet->tile) first = *sheet;
      redraw.rect = redraw.rect.within(first.window);
    }
    std::erase_if(plan.redraws, [](const Redraw& redraw) { return redraw.rect.empty(); });
  }

 private:
  /// By id.
  std::map<std::uint32_t, View> first_baked_;
};

}  // namespace

std::vector<PlantedFault> cascade_faults() {
  using enum CascadeChange::Kind;
  const auto omitting = [](std::string_view name, std::string_view description, CascadeChange::Kind kind,
                           Omission omission) {
    return misanswered({name, description, "scene"}, OmittingAnswer(kind, omission));
  };
  return {
      omitting("sun-no-strip", "draws no strip when a cascade scrolls", scrolled, both_strips),
      omitting("sun-short-strip", "draws a strip one texel short", scrolled, last_column_of_strip),
      omitting("sun-corner", "leaves out the corner between two strips", scrolled, corner_of_strips),
      omitting("sun-long-jump", "draws only strips after a jump longer than the window", jumped,
               all_but_strips),
      omitting("sun-negative-sheets", "rounds negative sheet numbers toward zero", scrolled,
               strips_across_the_origin),
      omitting("sun-direction", "blind to a sun's direction", turned, whole_cascade),
      omitting("sun-texel-size", "blind to a cascade's texel size", rescaled, whole_cascade),
      omitting("sun-slab", "blind to a new depth range", new_slab, all_but_strips),
      misanswered({"sun-near-plane", "culls casters that are before a cascade's near plane", "precise"},
                  cull_before_near_plane),
      misanswered({"sun-seam", "redraws a mover on one side of a seam only", "precise"},
                  dirty_one_sheet_per_mover),
      misanswered({"sun-static-layer", "does not scroll the static layer", "layered"},
                  UnscrolledStaticLayer()),
  };
}

}  // namespace shadowbench
