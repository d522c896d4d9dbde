// For the tests: a scenario drawn under one policy with one recorder.
#pragma once

#include "render/light_maps.hpp"
#include "scene/load.hpp"
#include "scene/world.hpp"
#include "testing/test_graphics.hpp"

#include <shadow_cache/policy.hpp>

namespace shadowbench {

struct TestPlayer {
  /// Draws frame 0.
  TestPlayer(std::shared_ptr<const Scenario> scenario, std::string_view policy_name, RecorderKind recorder,
             Graphics& graphics = test_graphics())
      : world(std::move(scenario)),
        resources(graphics),
        renderer(graphics, resources, recorder),
        policy(shadow_cache::make_policy(policy_name)) {
    draw();
  }

  explicit TestPlayer(std::string_view scenario_text, RecorderKind recorder = RecorderKind::direct)
      : TestPlayer(parse_scenario(scenario_text, "test.json"), "none", recorder) {}

  void draw() {
    resources.sync(world.state());
    counters = renderer.draw(world.state(), policy->plan(policy_inputs(world.state())));
  }

  void advance() {
    world.advance();
    draw();
  }

  [[nodiscard]] DepthImage depths() const {
    return user_depths(read_light_maps(renderer, world.state()).at(0));
  }

  World world;
  SceneResources resources;
  ShadowRenderer renderer;
  std::unique_ptr<shadow_cache::Policy> policy;
  FrameCounters counters;
};

}  // namespace shadowbench
