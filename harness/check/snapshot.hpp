// What `render` does: one frame's maps, as a cache leaves them, in files.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "check/twin.hpp"

namespace shadowbench {

/// Plays frames 0 to `frame` under the contender, then writes LIGHT.pfm and a preview LIGHT.png for each
/// light with a map, LIGHT.views.json for each sun, atlas.png if there are cascades or packed tiles, and
/// view.png if there is a camera. Gives the files written. `progress` is told how much
/// is done, from 0 to 1, and `warn` of each cookie fill that is refused.
std::vector<std::filesystem::path> write_snapshot(Graphics& graphics,
                                                  const std::shared_ptr<const Scenario>& scenario,
                                                  const Contender& contender, std::uint32_t frame,
                                                  const std::filesystem::path& out,
                                                  const std::function<void(double)>& progress = {},
                                                  const std::function<void(const std::string&)>& warn = {});

}  // namespace shadowbench
