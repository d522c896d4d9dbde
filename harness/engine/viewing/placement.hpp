// Choosing cameras, and putting receivers where a survey found shadows changing.
#pragma once

#include <vector>

#include "engine/viewing/engine_view.hpp"
#include "engine/viewing/survey.hpp"

namespace shadowbench {

/// As few views as show the changes. Each is a replay of the scenario, since neither the
/// camera nor a receiver may move: that could make an engine redraw, and so hide a stale map.
std::vector<EngineView> place_views(const Survey& survey, std::size_t most);

/// As many of the survey's rays as the camera sees, each with a receiver.
EngineView view_through(const EngineCamera& camera, const Survey& survey);

}  // namespace shadowbench
