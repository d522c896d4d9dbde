// Writes the seeded scenarios of the catalogue: soak's edits, on generated scenes and on its own. They are
// stored, and not made at each check, so that a change to soak does not change what a check plays.
#include <cstdio>

#include <fmt/format.h>

#include "io/files.hpp"
#include "scene/load.hpp"
#include "scene/script.hpp"
#include "soak/episode_file.hpp"
#include "soak/episodes.hpp"

namespace shadowbench::soak {
namespace {

constexpr std::uint32_t CATALOGUE_SEED = 1000;

struct Recipe {
  std::string_view preset;
  std::uint32_t meshes = 0;
  std::uint32_t frames = 0;
  std::vector<std::string_view> kinds;
};

/// Enters the generated objects on the stage, under their own names.
void adopt_objects(const Script& script, Stage& stage) {
  for (const auto& change : script.objects.changes) {
    const ObjectEntry& object = *change.entry;
    if (!object.casts) continue;
    const Key key = stage.add(Section::objects, {{"mesh", script.meshes.names[object.mesh]},
                                                 {"material", script.materials.names[object.material]}});
    stage.place(key, object.transform);
  }
}

std::string generated_scenario(const Recipe& recipe, std::uint32_t number) {
  GeneratedScene generated{
      fmt::format(R"({{"preset": "{}", "meshes": {}, "point_lights": 0, "blocks": 0, "seed": {}}})",
                  recipe.preset, recipe.meshes, number)};
  Stage stage(Dice(CATALOGUE_SEED, number), 96, {.ordinary = true});
  adopt_objects(*parse_scenario(fmt::format(R"({{"generate": {}}})", generated.table), "generated")->script,
                stage);
  generated.scene = stage.scene;

  stage.scene.put(ATLAS, {{"point_size", 64U}, {"spot_size", 96U}});
  stage.add(Section::lights, {{"type", "point"}, {"position", glm::vec3(3, 2.5, 3)}, {"range", 18.0F}});
  stage.add(Section::lights, {{"type", "spot"},
                              {"position", glm::vec3(-6, 12, -4)},
                              {"range", 25.0F},
                              {"direction", glm::vec3(0.3, -1, 0.2)},
                              {"outer_angle", 50.0F}});
  for (const Section section : {Section::textures, Section::materials, Section::meshes, Section::blocks})
    stage.add(section);
  return episode_file(play_edits(stage, {.kinds = recipe.kinds, .longest_still = 3}, recipe.frames).episode,
                      generated)
      .text;
}

void write_seeded_scenes(const std::filesystem::path& folder) {
  const auto write = [&folder](std::string_view name, std::string_view about, const std::string& text) {
    write_file(folder / fmt::format("seeded-{}.json", name),
               fmt::format("// {} Written by seeded_scenes.\n{}", about, text));
  };
  const std::array recipes = {
      Recipe{"yard",
             200,
             28,
             {"place-object", "move-object", "add-and-move", "substitute-object", "trade-places",
              "object-visible", "swap-mesh", "inch-object", "move-instance", "move-light", "lose-atlas"}},
      Recipe{"rooms",
             120,
             32,
             {"place-object", "delete-object", "scale-object", "rotate-object", "object-layers",
              "caster-mask", "move-while-dark", "light-range", "turn-spot", "resize-block"}},
      Recipe{"forest",
             80,
             40,
             {"place-and-swap", "swap-material", "object-motion", "upload-pixels", "scroll-uvs",
              "object-casts", "mirror-object", "move-with-caster", "edit-while-hidden"}}};
  std::uint32_t number = 0;
  for (const Recipe& recipe : recipes)
    write(recipe.preset, "Random edits in a generated scene.", generated_scenario(recipe, ++number));

  for (const auto& [name, episode] : {std::pair{"mixed-1", 1U},
                                      {"cutouts", 2U},
                                      {"rows", 3U},
                                      {"mixed-2", 18U},
                                      {"bounds", 5U},
                                      {"grid", 6U},
                                      {"mixed-3", 10U},
                                      {"mixed-4", 15U}}) {
    write(name, "An episode of soak.",
          episode_file(random_episode(CATALOGUE_SEED, episode, {.largest_face = 48, .frames = 150}).episode)
              .text);
  }
}

}  // namespace
}  // namespace shadowbench::soak

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: seeded_scenes FOLDER\n", stderr);
    return 2;
  }
  shadowbench::soak::write_seeded_scenes(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
