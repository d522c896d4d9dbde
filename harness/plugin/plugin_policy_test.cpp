#include "plugin/plugin_policy.hpp"

#include <cstdlib>

#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "scene/load.hpp"
#include "scene/world.hpp"
#include "testing/folders.hpp"
#include "view_editor.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

PolicySource source_of(const std::filesystem::path& file, double timeout_seconds = 60) {
  return plugin_policy(file.string(), {timeout_seconds, build_folder() / "harness/plugin/plugin_host"});
}

std::filesystem::path built_plugin(const std::string& name) {
  return build_folder() / "plugins" / ("lib" + name + ".so");
}

class PluginFaults : public testing::Test {
 protected:
  ~PluginFaults() override { unsetenv("FAULT"); }

  static void play_with_fault(const char* fault, double timeout_seconds = 60) {
    setenv("FAULT", fault, 1);
    const auto policy = source_of(built_plugin("faulty"), timeout_seconds).make();
    const World world(generate_scenario({.meshes = 4}, {}));
    for (int frame = 0; frame < 3; ++frame) policy->plan(policy_inputs(world.state()));
    dynamic_cast<ClosablePolicy&>(*policy).close();
  }
};

TEST(PluginPolicy, PreciseAsAPluginGivesTheBuiltInPlansHostedAndTimed) {
  std::vector<std::shared_ptr<const Scenario>> scenarios = {generate_scenario(
      {.spot_lights = 2, .movers = 3, .moving_lights = 1, .cutouts = 20, .blocks = 2}, {.frames = 30})};
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "scenes")) {
    if (entry.path().extension() == ".json") scenarios.push_back(load_scenario(entry.path(), {}));
  }
  ASSERT_GT(scenarios.size(), 10U);

  const PolicySource source = source_of(built_plugin("precise"));
  for (const auto& scenario : scenarios) {
    const auto built_in = shadow_cache::make_policy("precise");
    const auto hosted = source.make();
    const auto timed = source.timed_maker(scenario->name)();
    World world(scenario);
    for (std::uint32_t frame = 0; frame < scenario->frames; ++frame, world.advance()) {
      const shadow_cache::FrameInputs inputs = policy_inputs(world.state());
      const shadow_cache::Plan& expected = built_in->plan(inputs);
      ASSERT_TRUE(hosted->plan(inputs) == expected) << scenario->name << ", frame " << frame;
      ASSERT_TRUE(timed->plan(inputs) == expected) << scenario->name << ", frame " << frame;
    }
    EXPECT_EQ(hosted->bytes_kept(), built_in->bytes_kept());
    EXPECT_EQ(timed->bytes_kept(), built_in->bytes_kept());
  }
}

TEST(PluginPolicy, ViewsAndABudgetReachOnlyAPluginThatDeclaresThem) {
  const PolicySource able = source_of(built_plugin("precise"));
  const auto built_in = shadow_cache::make_policy("precise");
  const auto hosted = able.make();
  const auto timed = able.timed_maker("views")();
  const auto unable = source_of(built_plugin("contents")).make();
  EXPECT_TRUE(hosted->abilities().budget && timed->abilities().budget && !unable->abilities().budget);
  shadow_cache::ViewEditor editor(1, 64);
  editor.scene.budget = {.faces = 3, .max_age = 4};
  std::size_t late = 0;
  for (int frame = 0; frame < 30; ++frame) {
    editor.next_frame();
    const shadow_cache::FrameInputs inputs = editor.scene.inputs();
    const shadow_cache::Plan& expected = built_in->plan(inputs);
    late += expected.late.size();
    ASSERT_TRUE(hosted->plan(inputs) == expected && timed->plan(inputs) == expected) << frame;
    unable->plan(inputs);
    EXPECT_TRUE(hosted->uncached_views().empty());
    EXPECT_EQ(std::ssize(unable->uncached_views()),
              std::ranges::count(editor.scene.views, 1U, &shadow_cache::View::wanted));
  }
  EXPECT_GT(late, 0U);
}

TEST(PluginPolicy, APluginPlacesItsOwnTilesHostedAndTimed) {
  const PolicySource source = source_of(built_plugin("shelves"));
  EXPECT_FALSE(source_of(built_plugin("precise")).make()->abilities().tiles);
  const std::array<shadow_cache::TileRequest, 3> requests = {
      {{.light = 1, .faces = 3, .size = 64}, {.light = 2, .faces = 6, .size = 64}, {.light = 3, .size = 32}}};
  for (const auto& policy : {source.make(), source.timed_maker("tiles")()}) {
    ASSERT_TRUE(policy->abilities().tiles);
    std::vector<shadow_cache::Tile> tiles(10, {.size = 99});
    policy->place_tiles({2, 128, requests}, tiles);
    EXPECT_EQ(tiles[2], (shadow_cache::Tile{2, 0, 0, 64, 64}));
    EXPECT_EQ(tiles[3].size, 0U);
    EXPECT_EQ(tiles[9], (shadow_cache::Tile{2, 0, 64, 64, 32}));
  }
}

TEST(PluginPolicy, TheExampleWithABudgetDrawsTheOldestFaceFirst) {
  const auto policy = source_of(built_plugin("budget")).make();
  shadow_cache::TestScene scene;
  scene.budget = {.faces = 5, .max_age = 4};
  const auto next = [&] {
    const shadow_cache::Plan& plan = policy->plan(scene.inputs());
    return std::array{plan.redraws.size(), plan.late.size()};
  };
  EXPECT_THAT(next(), testing::ElementsAre(13, 0));
  scene.instances[0].model[12] += 1;
  EXPECT_THAT(next(), testing::ElementsAre(5, 8));
  EXPECT_THAT(next(), testing::ElementsAre(5, 3));
  scene.lights[0].position[0] += 1;
  EXPECT_THAT(next(), testing::ElementsAre(6, 3));
  EXPECT_THAT(next(), testing::ElementsAre(3, 0));
}

TEST(PluginPolicy, RefusesWhatIsNoPlugin) {
  const ScratchFolder folder;
  const std::string cut_short = read_file(built_plugin("contents"), 1U << 24).substr(0, 2000);
  const std::vector<std::pair<std::filesystem::path, const char*>> files = {
      {folder / "absent.so", "absent.so: No such file"},
      {folder.path(), "not a regular file"},
      {folder.write("source.so", std::string(200, 'x')), "source.so cannot be loaded as a shared library"},
      {folder.write("cut.so", cut_short), "cut.so"},
      {built_plugin("incomplete"), "does not export shadow_cache_plugin_update"}};
  for (const auto& file : files) {
    EXPECT_THAT([&] { source_of(file.first); }, ThrowsMessage<InputError>(HasSubstr(file.second)));
  }
}

TEST_F(PluginFaults, AWrongVersionOrACrashWhileLoadingIsBadInput) {
  EXPECT_THAT([] { play_with_fault("version"); },
              ThrowsMessage<InputError>(
                  HasSubstr("version 2 of the plug-in interface, and this program has version 1")));
  EXPECT_THAT([] { play_with_fault("load"); },
              ThrowsMessage<InputError>(HasSubstr("(Aborted) while it was loaded")));
}

TEST_F(PluginFaults, WhateverItDoesToItsHostIsAPolicyError) {
  EXPECT_NO_THROW(play_with_fault("none"));
  const std::vector<std::pair<const char*, const char*>> faults = {
      {"segfault", "libfaulty.so crashed with signal 11 (Segmentation fault) on frame 2"},
      {"stack", "(Segmentation fault) on frame 2"},
      {"heap", "crashed with signal"},
      {"abort", "(Aborted) on frame 2"},
      {"exit", "ended its process with exit code 0 on frame 2"},
      {"create", "(Aborted) in shadow_cache_plugin_create"},
      {"destroy", "(Aborted) in shadow_cache_plugin_destroy"},
      {"status", "returned status 4 (out of memory) on frame 2"},
      {"plan-null", "their array is null"},
      {"plan-count", "planned 4294967295 redraws on frame 2, and the limit is"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { play_with_fault(fault.first); }, ThrowsMessage<PolicyError>(HasSubstr(fault.second)));
  }
  EXPECT_THAT([] { play_with_fault("hang", 2); },
              ThrowsMessage<PolicyError>(HasSubstr("hung for more than 2 s (--timeout) on frame 2")));
}

}  // namespace
}  // namespace shadowbench
