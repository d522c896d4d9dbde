// The shapes that planted faults take.
#pragma once

#include <functional>

#include "check/faults/faults.hpp"

namespace shadowbench {

/// Rewrites what a policy is shown. Each policy gets its own copy, so it may keep state and own columns.
using InputEdit = std::function<void(shadow_cache::FrameInputs&)>;

/// Shows the instances of blocks as plain ones. A block's size and generation would give away what a fault
/// hides about them.
inline void hide_blocks(shadow_cache::FrameInputs& frame) {
  frame.blocks.count = 0;
}

/// Answers for a policy: fills `plan`, which is empty, by asking it whatever it likes.
using FaultyAnswer = std::function<void(shadow_cache::Policy& inner, const shadow_cache::FrameInputs& frame,
                                        shadow_cache::Plan& plan)>;
PolicyPointer answering(PolicyPointer policy, FaultyAnswer answer);

/// The policy sees the edited frame. The pass chooses the casters, so the fault is only in what is redrawn.
PolicyPointer with_edited_inputs(PolicyPointer policy, InputEdit edit);

/// The two kinds of planted fault that those make.
PlantedFault misanswered(const FaultDescription& description, FaultyAnswer answer);
PlantedFault misled(std::string_view name, std::string_view description, std::string_view policy,
                    InputEdit edit);

/// Shows each of the frame's Views as `edit` leaves it.
InputEdit edited_views(std::function<void(shadow_cache::View&)> edit);

/// Every plan but the first comes a frame late.
PolicyPointer with_late_plans(PolicyPointer policy);
PolicyPointer without_first_plan(PolicyPointer policy);
/// After the first frame, face -z is never redrawn.
PolicyPointer without_last_face(PolicyPointer policy);
/// After the first frame, spots are redrawn only when they change themselves.
PolicyPointer without_geometry_for_spots(PolicyPointer policy);

enum class MoverBounds : std::uint8_t { old_only, new_only };
PolicyPointer with_half_of_each_move(PolicyPointer policy, MoverBounds kept);

/// A rectangle that is less than a face leaves out the last column of what really changed.
PolicyPointer with_short_rectangles(PolicyPointer policy);

/// Each face of the static layer is drawn once and never again.
PolicyPointer with_stale_static_layer(PolicyPointer policy);

}  // namespace shadowbench
