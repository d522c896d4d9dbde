// The scene flags `churn`, `deforming` and `stride`.
#include <map>
#include <set>

#include "scene/playing/churn.hpp"
#include "scene/test_scenes.hpp"

namespace shadowbench {
namespace {

std::map<std::uint32_t, glm::vec3> places_by_id(const WorldState& state) {
  std::map<std::uint32_t, glm::vec3> places;
  for (std::size_t slot = 0; slot < state.casters.ids.size(); ++slot)
    places[state.casters.ids[slot]] = state.casters.models[slot][3];
  return places;
}

bool is_near_a_light(const WorldState& state, glm::vec3 place) {
  return std::ranges::any_of(state.lights, [&](const LightState& light) {
    return glm::distance(light.position, place) < light.range;
  });
}

TEST(Churn, SwapRemovesAndAddsThatManyOnEveryFrame) {
  for (const GenerateOptions& flags : {GenerateOptions{.meshes = 2000, .point_lights = 1, .churn = 1},
                                       {.meshes = 60, .blocks = 2, .churn = 7},
                                       {.preset = "rooms", .meshes = 9, .churn = 9}}) {
    World world(generate_scenario(flags));
    const WorldState& now = world.state();
    const std::size_t objects = now.casters.blocks.empty() ? flags.meshes : now.casters.blocks[0].first_slot;
    std::uint32_t newest_id = std::ranges::max(now.casters.ids);
    const glm::mat4* const storage = now.casters.models.data();
    for (int frame = 1; frame < 25; ++frame) {
      const std::vector<std::uint32_t> old_ids = now.casters.ids;
      std::map<std::uint32_t, glm::vec3> gone = places_by_id(now);
      world.advance();
      ASSERT_EQ(now.casters.ids.size(), flags.meshes);
      std::vector<glm::vec3> added;
      std::size_t shifted = 0;
      for (std::size_t slot = 0; slot < flags.meshes; ++slot) {
        const std::uint32_t id = now.casters.ids[slot];
        const glm::vec3 place = now.casters.models[slot][3];
        if (slot + flags.churn >= objects && slot < objects) {
          ASSERT_GT(id, std::exchange(newest_id, id));
          added.push_back(place);
          continue;
        }
        ASSERT_EQ(gone.at(id), place);
        gone.erase(id);
        shifted += id != old_ids[slot] ? 1 : 0;
      }
      ASSERT_EQ(gone.size(), flags.churn);
      EXPECT_LE(shifted, flags.churn);
      EXPECT_TRUE(frame == 1 || shifted > 0 || flags.churn == flags.meshes);
      EXPECT_TRUE(is_near_a_light(now, added[0]));
      EXPECT_TRUE(
          std::ranges::any_of(gone, [&](const auto& old) { return is_near_a_light(now, old.second); }));
      for (const auto& [id, place] : gone) EXPECT_GT(glm::distance(place, added[0]), 0.01F) << id;
    }
    EXPECT_EQ(now.casters.models.data(), storage);
    EXPECT_EQ(world.instance_name(newest_id), fmt::format("added_{}", 24 * flags.churn - 1));
  }
}

TEST(Churn, NeverTakesTheIdOfAnObjectOrABlock) {
  const Churn churn{.members = {{}, {}}, .groups = {{0, 1}, {1, 1}}, .first_id = 10};
  for (std::uint32_t frame = (1U << 31U) - 9; frame < (1U << 31U) + 9; ++frame)
    EXPECT_GE(churn.added(1, frame).id, 10U);
}

TEST(Deforming, RewritesThatManyMeshesOfTheirOwnOnEveryFrame) {
  World world(generate_scenario({.meshes = 2000, .point_lights = 1, .blocks = 3, .deforming = 3}));
  const WorldState& now = world.state();
  for (int frame = 1; frame < 4; ++frame) {
    const WorldState before = now;
    world.advance();
    EXPECT_EQ(now.casters.models, before.casters.models);
    std::set<std::uint32_t> rewritten;
    for (std::size_t slot = 0; slot < now.casters.meshes.size(); ++slot) {
      const std::uint32_t index = now.casters.meshes[slot];
      const MeshSlot& mesh = now.meshes[index];
      if (mesh.generation == before.meshes[index].generation) continue;
      EXPECT_TRUE(rewritten.insert(index).second) << mesh.name << " is shared";
      EXPECT_NE(*mesh.positions, *before.meshes[index].positions);
      for (const glm::vec3& position : *mesh.positions)
        ASSERT_TRUE(position.x >= mesh.bounds.min[0] && position.x <= mesh.bounds.max[0]);
      EXPECT_TRUE(mesh.name != "deforming_0" || is_near_a_light(now, now.casters.models[slot][3]));
    }
    EXPECT_EQ(rewritten.size(), 3U);
  }
}

TEST(Stride, ShowsTheSameInstancesInStructsThroughEveryKindOfEdit) {
  const auto with_stride = [](int bytes) {
    return scenario_of(
        R"({"steps": [{"frame": 2, "patch": {"objects": {"object_1": null, "object_2": {"casts": false}}}},
        {"frame": 4, "patch": {"objects": {"object_3": {"layers": 6}}, "blocks": {"block_0": {"layers": 3}}}},
        {"frame": 6, "patch": {"objects": {"late": {"mesh": "box"}}}}],
      "generate": {"meshes": 20, "movers": 2, "blocks": 2, "churn": 5, "deforming": 2, "stride": )" +
        std::to_string(bytes) + "}}");
  };
  World packed(with_stride(0));
  World strided(with_stride(132));
  for (int frame = 0; frame < 12; ++frame, packed.advance(), strided.advance()) {
    const shadow_cache::Instances wanted = policy_inputs(packed.state()).instances;
    EXPECT_EQ(places_by_id(packed.state()).size(), wanted.count) << "an id is repeated";
    const auto row = [](const shadow_cache::Instances& all, std::uint32_t slot) {
      return std::tuple(all.models[slot], all.meshes[slot], all.materials[slot], all.ids[slot],
                        all.layers[slot]);
    };
    for (const auto& shown :
         {policy_inputs(strided.state()).instances, pass_inputs(strided.state()).instances}) {
      ASSERT_EQ(shown.count, wanted.count);
      EXPECT_THAT((std::array{shown.models.stride(), shown.meshes.stride(), shown.materials.stride(),
                              shown.ids.stride(), shown.layers.stride()}),
                  testing::Each(132U));
      for (std::uint32_t slot = 0; slot < shown.count; ++slot) ASSERT_EQ(row(shown, slot), row(wanted, slot));
    }
  }
}

TEST(Generator, RefusesChurnDeformingAndStrideThatCannotBe) {
  const std::vector<std::pair<GenerateOptions, std::string>> refused = {
      {{.churn = 201}, "--churn: 201 is more than the number of meshes, 200"},
      {{.deforming = 201}, "--deforming: 201 is more than the number of meshes, 200"},
      {{.blocks = 1, .churn = 150, .deforming = 150},
       "--blocks: 1 is more than the number of meshes that do not move, 0"},
      {{.stride = 76}, "--stride: 76 bytes cannot hold an instance: the least is 80"},
      {{.stride = 82}, "--stride: 82 is not a multiple of 4"},
      {{.stride = 4100}, "--stride: 4100 is more than the limit, 4096"},
      {{.meshes = 1U << 20U, .stride = 2048}, "all structs leaves for each, 1024"}};
  for (const auto& entry : refused)
    EXPECT_THAT(refusal_of([&] { generate_scenario(entry.first); }), testing::HasSubstr(entry.second));
}

}  // namespace
}  // namespace shadowbench
