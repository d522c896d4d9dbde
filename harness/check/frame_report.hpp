// One frame's plan and comparison in users' words, and the expectations that they break.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "check/twin.hpp"
#include "results/check_result.hpp"

namespace shadowbench {

/// The step that takes effect on this frame, or null.
const Step* step_on(const Scenario& scenario, std::uint32_t frame);

/// The latest step up to this frame that edits something, or null.
const Step* last_edit_by(const Scenario& scenario, std::uint32_t frame);

/// Fills in `frame`, `redrawn`, `causes`, `stale`, `late`, `age`, `spent`, `tiles` and the redrawn half of
/// `waste`.
FrameResult report_turn(const Turn& turn, const World& world);

std::vector<LightFaces> named_faces(std::span<const FaceDifference> faces, const WorldState& state);
std::uint64_t texel_count(std::span<const FaceDifference> faces);

/// The changed half of a frame's waste.
Waste needed_redraws(std::span<const FaceChange> changes);

/// Such as `"lamp" +x -z, "torch" spot`.
std::string faces_text(std::span<const LightFaces> lights);

/// How many of a step's expectations this policy is held to.
std::size_t expectations_of(const Expectation& expect, const std::string& policy);

/// How the frame breaks `expect.redrawn` for this policy. Empty if it doesn't.
std::string broken_redrawn(const Expectation& expect, const std::string& policy, const FrameResult& frame);
/// The same for `expect.changes`.
std::string broken_changes(const Expectation& expect, const FrameResult& frame);

/// When plug-ins are checked: a warning for each other plug-in that the scenario has expectations of.
std::vector<std::string> unapplied_expectations(const Scenario& scenario,
                                                std::span<const PolicySource> policies);

}  // namespace shadowbench
