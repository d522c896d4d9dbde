#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "scene/frame_views.hpp"
#include "scene/load.hpp"
#include "scene/world.hpp"
#include "testing/refusal.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;

std::shared_ptr<const Scenario> lamp_scenario(const std::string& top, const std::string& fields,
                                              const LoadOptions& options = {}) {
  return parse_scenario(R"({"lights": {"lamp": {"type": "point", "position": [0, 0, 0], "range": 5)" +
                            fields + "}}" + top + "}",
                        "s.json", options);
}

std::string packing_refusal(const std::string& top, const std::string& fields,
                            const LoadOptions& options = {}) {
  return refusal_of([&] { lamp_scenario(top, fields, options); });
}

std::uint32_t first_tile_size(const std::shared_ptr<const Scenario>& scenario) {
  const World world(scenario);
  FrameViews views;
  views.update(world.state());
  return views.faces().at(0).tile.size;
}

TEST(Packing, RefusesWhatCanNeverBeDrawn) {
  const std::string small = R"(, "atlas": {"packed": {"size": 64}})";
  EXPECT_THAT(packing_refusal(small, R"(, "size": 12)"),
              HasSubstr("lights.lamp.size: 12 is not a power of two; use 8 or 16"));
  EXPECT_THAT(packing_refusal(R"(, "atlas": {"packed": {"size": 1000}})", ""),
              HasSubstr("packed.size: 1000 is not a power of two"));
  EXPECT_THAT(packing_refusal(R"(, "atlas": {"point_size": 100, "packed": {}})", ""),
              HasSubstr("100 is not a power of two"));
  EXPECT_THAT(packing_refusal("", "", {.size = 100, .packing = {.packed = true}}),
              HasSubstr("--size: the atlas is packed"));
  EXPECT_THAT(packing_refusal(small, R"(, "size": 32)"),
              HasSubstr("can never fit: 6 faces of 32 take a packed atlas of 128"));
  EXPECT_THAT(
      packing_refusal(small + R"(, "steps": [{"frame": 3, "patch": {"atlas": {"packed": {"size": 32}}}}])",
                      R"(, "size": 16)"),
      HasSubstr("frame 3: light \"lamp\" can never fit"));
  EXPECT_THAT(packing_refusal("", R"(, "size": 16)", {.packing = {.packed = false}}),
              HasSubstr("--atlas rows"));
}

TEST(Packing, TakesSizesFromTheLightTheAtlasAndTheFlags) {
  EXPECT_EQ(first_tile_size(lamp_scenario("", R"(, "size": 16)")), 16);
  EXPECT_EQ(first_tile_size(lamp_scenario("", R"(, "size": 16)", {.size = 64})), 64);
  EXPECT_EQ(
      first_tile_size(lamp_scenario(R"(, "atlas": {"point_size": 32})", "", {.packing = {.packed = true}})),
      32);
  const std::string camera =
      R"(, "camera": {"position": [0, 0, 20], "target": [0, 0, 0], "fov": 90, "size": [640, 640]})";
  EXPECT_EQ(first_tile_size(lamp_scenario(camera, "", {.packing = {.auto_sizes = true}})), 64);
  // A shipped scenario plays at any --size.
  EXPECT_EQ(first_tile_size(lamp_scenario(R"(, "atlas": {"packed": {"size": 64}})", R"(, "size": 16)",
                                          {.size = 100, .adapt_to_overrides = true})),
            64);
}

TEST(Packing, RefusesAnAllocatorsTilesThatCannotBeDrawn) {
  const World world(lamp_scenario(R"(, "atlas": {"packed": {"size": 64}})", R"(, "size": 8)"));
  const auto verdict = [&world](const shadow_cache::Tile& last, std::uint32_t size = 10) -> std::string {
    try {
      FrameViews().update(world.state(),
                          [&](const shadow_cache::TileFrame& frame, std::span<shadow_cache::Tile> tiles) {
                            for (std::uint32_t face = 0; face < 5; ++face)
                              tiles[face] = {frame.atlas, 0, face * size, 0, size};
                            tiles[5] = last;
                          });
    } catch (const PolicyError& error) {
      return error.what();
    }
    return "accepted";
  };
  EXPECT_EQ(verdict({VIEW_ATLAS, 0, 54, 54, 10}), "accepted");
  EXPECT_THAT(verdict({VIEW_ATLAS, 0, 55, 54, 10}), HasSubstr("leaves the atlas"));
  EXPECT_THAT(verdict({VIEW_ATLAS, 0, 0, ~0U - 4, 10}), HasSubstr("leaves the atlas"));
  EXPECT_THAT(verdict({VIEW_ATLAS, 0, 49, 9, 10}), HasSubstr("at (40, 0) overlaps"));
  EXPECT_THAT(verdict({0, 0, 0, 20, 10}), HasSubstr("not in the packed one"));
  EXPECT_THAT(verdict({}), HasSubstr("all of one size or none"));
  EXPECT_THAT(verdict({}, 0), HasSubstr("left empty"));
}

TEST(Budgets, NeedALimitAboveZeroAndAnAge) {
  EXPECT_THAT(packing_refusal(R"(, "budget": {"faces": 0, "max_age": 2})", ""),
              HasSubstr("budget.faces: a budget of 0"));
  EXPECT_THAT(packing_refusal(R"(, "budget": {"draws": 5})", ""), HasSubstr("contradicts a max age of 0"));
  const std::string own = R"(, "budget": {"faces": 4, "max_age": 2})";
  EXPECT_THAT(packing_refusal(own, "", {.budget = {.max_age = 0}}), HasSubstr("contradicts"));
  EXPECT_EQ(lamp_scenario(own, "", {.budget = {.max_age = 0}, .adapt_to_overrides = true})->budget, Budget());
  EXPECT_EQ(World(lamp_scenario(own, "", {.budget = {.faces = 0, .draws = 9}})).state().budget,
            (Budget{0, 9, 2}));
}

}  // namespace
}  // namespace shadowbench
