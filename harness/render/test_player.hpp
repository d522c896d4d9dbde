// For the tests: a scenario drawn under one policy with one recorder.
#pragma once

#include "render/light_maps.hpp"
#include "scene/load.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {

struct TestPlayer {
  /// Draws frame 0.
  TestPlayer(std::shared_ptr<const Scenario> scenario, std::string_view policy, RecorderKind recorder,
             Graphics& graphics = test_graphics())
      : playback(graphics, std::move(scenario)), maps(playback, recorder, shadow_cache::make_policy(policy)) {
    advance();
  }

  explicit TestPlayer(std::string_view scenario_text, RecorderKind recorder = RecorderKind::direct)
      : TestPlayer(parse_scenario(scenario_text, "test.json"), "none", recorder) {}

  void advance() {
    playback.advance();
    counters = maps.draw().counters;
  }

  [[nodiscard]] DepthImage depths() const { return user_depths(read_light_maps(maps).at(0)); }

  Playback playback;
  ShadowMaps maps;
  FrameCounters counters;
};

}  // namespace shadowbench
