#include "check/faults/fault_wrappers.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <shadow_cache/views.hpp>

#include "check/map_changes.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using shadow_cache::Operation;
using shadow_cache::Plan;
using shadow_cache::Redraw;

class FaultyPolicy : public ClosablePolicy {
 public:
  FaultyPolicy(PolicyPointer inner, FaultyAnswer answer)
      : inner_(std::move(inner)), answer_(std::move(answer)) {}

  void place_tiles(const shadow_cache::TileFrame& frame, std::span<shadow_cache::Tile> tiles) override {
    inner_->place_tiles(frame, tiles);
  }
  [[nodiscard]] std::span<const std::uint32_t> uncached_views() const override {
    return inner_->uncached_views();
  }

  const Plan& plan(const FrameInputs& frame) override {
    plan_.clear();
    answer_(*inner_, frame, plan_);
    return plan_;
  }

  [[nodiscard]] std::size_t bytes_kept() const override { return inner_->bytes_kept(); }
  [[nodiscard]] std::span<const shadow_cache::Tactic> tactics() const override { return inner_->tactics(); }
  [[nodiscard]] shadow_cache::Abilities abilities() const override { return inner_->abilities(); }
  void close() override { close_policy(inner_.get()); }

 private:
  PolicyPointer inner_;
  FaultyAnswer answer_;
  Plan plan_;
};

/// What may be drawn of the view that a plan names on this frame. It is empty if there is no such view.
shadow_cache::Rect drawable_window(const FrameInputs& frame, std::uint32_t light, std::uint32_t face) {
  const bool exists = light < frame.lights.count
                          ? frame.owns_row(light) && face < view_group(frame, light).count
                          : light - frame.lights.count < frame.views.count && face == 0;
  if (!exists) return {};
  const shadow_cache::View view = view_of(frame, light, face);
  return view.wanted != 0 ? view.window : shadow_cache::Rect();
}

/// Adds the rectangles of a plan that was made for other inputs, as far as they exist on this frame.
void add_rectangles(const Plan& foreign, const FrameInputs& frame, Plan& plan) {
  for (const Redraw& redraw : foreign.redraws) {
    const shadow_cache::Rect rect = redraw.rect.within(drawable_window(frame, redraw.light, redraw.face));
    if (redraw.operation == Operation::redraw_static || rect.empty()) continue;
    plan.redraws.push_back({.light = redraw.light, .face = redraw.face, .rect = rect, .cause = redraw.cause});
  }
  plan.late = foreign.late;
  std::erase_if(plan.late, [&frame](const shadow_cache::LateView& late) {
    return drawable_window(frame, late.light, late.face).empty();
  });
}

/// From the second frame on, drops the redraws for which `dropped` holds.
PolicyPointer dropping(PolicyPointer policy, bool (*dropped)(const FrameInputs&, const Redraw&)) {
  return answering(
      std::move(policy), [dropped, first = true](auto& inner, const auto& frame, Plan& plan) mutable {
        plan = inner.plan(frame);
        if (std::exchange(first, false)) return;
        std::erase_if(plan.redraws, [&](const Redraw& redraw) { return dropped(frame, redraw); });
      });
}

/// Plays a frame in three parts: all but the moves, the movers leaving, the movers arriving. The plan for one
/// of the last two is thrown away.
class HalfMoves {
 public:
  explicit HalfMoves(MoverBounds kept) : kept_(kept) {}

  void operator()(shadow_cache::Policy& inner, FrameInputs frame, Plan& plan) {
    hide_blocks(frame);
    const shadow_cache::Instances& instances = frame.instances;
    const auto before = std::exchange(models_by_id_, {});
    std::vector<shadow_cache::Matrix> old_models;
    std::vector<std::uint32_t> layers_without_movers;
    bool any_moved = false;
    for (std::uint32_t slot = 0; slot < instances.count; ++slot) {
      const auto old = before.find(instances.ids[slot]);
      const bool moved = old != before.end() && old->second != instances.models[slot];
      any_moved = any_moved || moved;
      old_models.push_back(moved ? old->second : instances.models[slot]);
      layers_without_movers.push_back(moved ? 0 : instances.layers[slot]);
      models_by_id_[instances.ids[slot]] = instances.models[slot];
    }

    FrameInputs shown = frame;
    shown.instances.models = old_models;
    add_rectangles(inner.plan(shown), frame, plan);
    if (!any_moved) return;
    shown.instances.layers = layers_without_movers;
    const Plan leaving = inner.plan(shown);
    shown.instances.models = instances.models;
    inner.plan(shown);
    const Plan& arriving = inner.plan(frame);
    add_rectangles(kept_ == MoverBounds::old_only ? leaving : arriving, frame, plan);
  }

 private:
  MoverBounds kept_;
  std::map<std::uint32_t, shadow_cache::Matrix> models_by_id_;
};

class ShortRectangles final : public FaultyPolicy, public ChangeWitness {
 public:
  explicit ShortRectangles(PolicyPointer policy)
      : FaultyPolicy(std::move(policy), std::bind_front(&ShortRectangles::answer, this)) {}

  void witness(std::span<const FaceChange> changes) override {
    changes_.assign(changes.begin(), changes.end());
  }

 private:
  void answer(shadow_cache::Policy& inner, const FrameInputs& frame, Plan& plan) const {
    plan = inner.plan(frame);
    for (Redraw& redraw : plan.redraws) {
      if (redraw.operation == Operation::redraw_static || redraw.light >= frame.lights.count) continue;
      const std::uint32_t size = view_group(frame, redraw.light).size;
      const auto change = std::ranges::find_if(changes_, [&](const FaceChange& candidate) {
        return candidate.light_id == frame.lights.ids[redraw.light] && candidate.face == redraw.face;
      });
      if (change == changes_.end() || redraw.rect == shadow_cache::Rect{0, 0, size, size}) continue;
      const std::uint32_t last_column = change->bounds.x + change->bounds.width - 1;
      redraw.rect.width = std::min(redraw.rect.width, last_column - std::min(last_column, redraw.rect.x));
    }
    std::erase_if(plan.redraws, [](const Redraw& redraw) { return redraw.rect.empty(); });
  }

  std::vector<FaceChange> changes_;
};

}  // namespace

PolicyPointer answering(PolicyPointer policy, FaultyAnswer answer) {
  return std::make_unique<FaultyPolicy>(std::move(policy), std::move(answer));
}

PolicyPointer with_edited_inputs(PolicyPointer policy, InputEdit edit) {
  return answering(std::move(policy),
                   [rewrite = std::move(edit)](auto& inner, const auto& frame, Plan& plan) {
                     FrameInputs shown = frame;
                     rewrite(shown);
                     add_rectangles(inner.plan(shown), frame, plan);
                   });
}

PlantedFault misled(std::string_view name, std::string_view description, std::string_view policy,
                    InputEdit edit) {
  return {{name, description, policy}, [kept = std::move(edit)](PolicyPointer inner) {
            return with_edited_inputs(std::move(inner), kept);
          }};
}

PlantedFault misanswered(const FaultDescription& description, FaultyAnswer answer) {
  return {description,
          [kept = std::move(answer)](PolicyPointer inner) { return answering(std::move(inner), kept); }};
}

InputEdit edited_views(std::function<void(shadow_cache::View&)> edit) {
  return [rewrite = std::move(edit), shown = std::vector<shadow_cache::View>()](FrameInputs& frame) mutable {
    shown.clear();
    for (std::uint32_t entry = 0; entry < frame.views.count; ++entry)
      rewrite(shown.emplace_back(frame.views.entries[entry]));
    frame.views.entries = shown;
  };
}

PolicyPointer with_late_plans(PolicyPointer policy) {
  return answering(
      std::move(policy), [held = Plan(), first = true](auto& inner, const auto& frame, Plan& plan) mutable {
        const Plan& fresh = inner.plan(frame);
        add_rectangles(std::exchange(first, false) ? fresh : std::exchange(held, fresh), frame, plan);
      });
}

PolicyPointer without_first_plan(PolicyPointer policy) {
  return answering(std::move(policy), [first = true](auto& inner, const auto& frame, Plan& plan) mutable {
    plan = inner.plan(frame);
    if (std::exchange(first, false)) plan.clear();
  });
}

PolicyPointer without_last_face(PolicyPointer policy) {
  return dropping(std::move(policy), [](const FrameInputs& /*frame*/, const Redraw& redraw) {
    return redraw.face == shadow_cache::POINT_FACES - 1;
  });
}

PolicyPointer without_geometry_for_spots(PolicyPointer policy) {
  return dropping(std::move(policy), [](const FrameInputs& frame, const Redraw& redraw) {
    return redraw.light < frame.lights.count && frame.lights.kinds[redraw.light] == LightKind::spot &&
           redraw.cause.reason >= shadow_cache::Reason::instance_moved;
  });
}

PolicyPointer with_half_of_each_move(PolicyPointer policy, MoverBounds kept) {
  return answering(std::move(policy), HalfMoves(kept));
}

PolicyPointer with_short_rectangles(PolicyPointer policy) {
  return std::make_unique<ShortRectangles>(std::move(policy));
}

PolicyPointer with_stale_static_layer(PolicyPointer policy) {
  using BakedFaces = std::set<std::pair<std::uint32_t, std::uint32_t>>;
  return answering(
      std::move(policy), [baked = BakedFaces()](auto& inner, const auto& frame, Plan& plan) mutable {
        plan = inner.plan(frame);
        const BakedFaces baked_before = baked;
        std::erase_if(plan.redraws, [&](const Redraw& redraw) {
          if (redraw.operation != Operation::redraw_static || redraw.light >= frame.lights.count)
            return false;
          return baked_before.contains(*baked.emplace(frame.lights.ids[redraw.light], redraw.face).first);
        });
      });
}

}  // namespace shadowbench
