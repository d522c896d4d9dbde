#include "scene/generating/generator.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <glm/geometric.hpp>

#include "scene/generating/outdoors.hpp"
#include "scene/generating/presets.hpp"
#include "scene/generating/shapes.hpp"
#include "scene/random.hpp"

namespace shadowbench {
namespace {

/// Each choice has its own stream of the seed, so that one flag doesn't reshuffle what the others chose.
enum GeneratorStream : std::uint8_t {
  mover_stream = 1,
  cutout_stream,
  motion_stream,
  light_stream,
  deforming_stream,
  churn_stream
};

glm::vec3 on_ground(glm::vec3 position) {
  return position * glm::vec3(1, 0, 1);
}

/// Every caster in random order, props first.
std::vector<std::uint32_t> picking_order(const PresetLayout& layout, SeededRandom random) {
  std::vector<std::uint32_t> order = random.permutation(layout.casters.size());
  std::ranges::stable_partition(order, [&layout](std::uint32_t caster) { return caster < layout.props; });
  return order;
}

/// A place that some light sees, or none if there are no lights.
std::optional<glm::vec3> lit_place(const PresetLayout& layout, const GenerateOptions& options) {
  if (!layout.light_positions.empty()) return layout.light_positions[0];
  return options.suns > 0 ? std::optional(generated_camera(options, layout.width).target) : std::nullopt;
}

bool is_lit_prop(std::uint32_t caster, const PresetLayout& layout, const GenerateOptions& options) {
  constexpr float NEAR_TARGET = 4;
  const std::optional<glm::vec3> place = lit_place(layout, options);
  if (caster >= layout.props || !place) return false;
  if (layout.light_positions.empty())
    return glm::length(on_ground(layout.casters[caster].transform.position - *place)) < NEAR_TARGET;
  const std::size_t lights = options.point_lights > 0 ? options.point_lights : options.spot_lights;
  const float reach = options.point_lights > 0 ? layout.light_reach : layout.light_positions[0].y * 0.3F;
  return std::ranges::any_of(std::span(layout.light_positions).first(lights), [&](glm::vec3 light) {
    return glm::length(on_ground(layout.casters[caster].transform.position - light)) < reach;
  });
}

/// Puts first the walker if it is asked for, or else a prop that a light sees, carrying one to a light if
/// there is none.
void lead_with_lit_prop(std::vector<std::uint32_t>& order, PresetLayout& layout,
                        const GenerateOptions& options, bool walker = false) {
  const std::optional<glm::vec3> place = lit_place(layout, options);
  if (order.empty() || !place) return;
  const auto lit = std::ranges::find_if(order, [&](std::uint32_t caster) {
    return walker ? caster == 0 : is_lit_prop(caster, layout, options);
  });
  if (lit != order.end()) {
    std::rotate(order.begin(), lit, lit + 1);
    return;
  }
  glm::vec3& position = layout.casters[order[0]].transform.position;
  position = {place->x, position.y, place->z};
}

/// Shifts `position` so that the motion starts where it was.
std::shared_ptr<const Motion> start_motion(glm::vec3& position, const Motion& motion) {
  position -= moved({}, motion, 0).position;
  return std::make_shared<const Motion>(motion);
}

void choose_movers(const GenerateOptions& options, PresetLayout& layout) {
  std::vector<std::uint32_t> order = picking_order(layout, SeededRandom(options.seed, mover_stream));
  lead_with_lit_prop(order, layout, options, layout.walk.has_value());
  SeededRandom random(options.seed, motion_stream);
  for (std::uint32_t i = 0; i < options.movers; ++i) {
    const Motion wander{.orbit = random.between(0.4, 0.8),
                        .spin = {0, random.between(0.5, 1.5), 0},
                        .period = random.between(100, 200),
                        .phase = random.between(0, 360)};
    ObjectEntry& mover = layout.casters[order[i]];
    mover.motion = start_motion(mover.transform.position, i == 0 ? layout.walk.value_or(wander) : wander);
  }
}

std::uint32_t add_pattern_texture(SceneBuilder& scene, std::string name, const Pattern& pattern,
                                  std::uint32_t size) {
  return scene.textures.add(
      std::move(name),
      {{.pixels = std::make_shared<const ColorImage>(draw_pattern(pattern, size, size))}, pattern, false});
}

void choose_cutouts(const GenerateOptions& options, PresetLayout& layout, SceneBuilder& scene) {
  if (options.cutouts == 0) return;
  std::vector<std::uint32_t> materials;
  for (const auto& [name, count, color] : {std::tuple{"leaves", 5U, glm::vec4(0.25, 0.6, 0.18, 1)},
                                           {"fronds", 3U, glm::vec4(0.55, 0.65, 0.15, 1)}}) {
    const std::uint32_t texture =
        add_pattern_texture(scene, name, {PatternKind::leaves, count, options.seed}, 64);
    materials.push_back(scene.materials.add(
        name,
        {.albedo = color, .albedo_tex = static_cast<std::int32_t>(texture), .alpha_mode = AlphaMode::mask}));
  }
  const std::vector<std::uint32_t> order = picking_order(layout, SeededRandom(options.seed, cutout_stream));
  for (std::uint32_t i = 0; i < options.cutouts; ++i) {
    ObjectEntry& caster = layout.casters[order[i]];
    caster.material = materials[i % materials.size()];
    caster.mesh = layout.cutout_mesh.value_or(caster.mesh);
  }
}

/// `count` casters, which join `changing`. The first is in a light's view, and the others are, as far as
/// possible, not changing already.
std::vector<std::uint32_t> choose_changing(std::uint32_t count, SeededRandom random,
                                           const GenerateOptions& options, PresetLayout& layout,
                                           std::vector<bool>& changing) {
  if (count == 0) return {};
  std::vector<std::uint32_t> order = picking_order(layout, random);
  std::ranges::stable_partition(
      order, [&](std::uint32_t caster) { return caster < layout.props && !changing[caster]; });
  lead_with_lit_prop(order, layout, options);
  order.resize(count);
  for (const std::uint32_t caster : order) changing[caster] = true;
  return order;
}

void choose_deforming(const GenerateOptions& options, PresetLayout& layout, std::vector<bool>& changing,
                      SceneBuilder& scene) {
  SeededRandom random(options.seed, deforming_stream);
  std::uint32_t number = 0;
  for (const std::uint32_t caster : choose_changing(options.deforming, random, options, layout, changing)) {
    MeshEntry own = *scene.meshes[layout.casters[caster].mesh];
    own.sway_phase = random.between(0, 360);
    layout.casters[caster].mesh = scene.meshes.add(fmt::format("deforming_{}", number++), std::move(own));
  }
}

/// Makes a group of each of `leaders`, and shares `others` out among them. The first group holds lit props
/// alone, so that every frame adds and removes an instance that a light sees.
void plan_churn(const std::vector<std::uint32_t>& leaders, const std::vector<std::uint32_t>& others,
                const std::vector<std::uint32_t>& object_of, const GenerateOptions& options,
                const PresetLayout& layout, Churn& churn) {
  constexpr std::size_t MOST_LIT = 64;
  constexpr double SPARE_DISTANCE = 1.2;
  const std::size_t lit_share = std::min(MOST_LIT, others.size() / leaders.size());
  std::vector<std::uint32_t> lit;
  std::vector<std::uint32_t> rest;
  for (const std::uint32_t caster : others)
    (lit.size() < lit_share && is_lit_prop(caster, layout, options) ? lit : rest).push_back(caster);

  const auto join = [&](std::uint32_t caster) {
    churn.members.push_back({object_of[caster], on_ground(layout.casters[caster].transform.position)});
    ++churn.groups.back().size;
  };
  SeededRandom random(options.seed, churn_stream);
  for (std::size_t group = 0; group < leaders.size(); ++group) {
    const glm::vec2 aside = unit_circle(random.between(0, 360)) * SPARE_DISTANCE;
    const glm::vec3 leader = on_ground(layout.casters[leaders[group]].transform.position);
    churn.groups.push_back({.first = static_cast<std::uint32_t>(churn.members.size()),
                            .spare_place = leader + glm::vec3(aside.x, 0, aside.y)});
    join(leaders[group]);
    if (group == 0) {
      std::ranges::for_each(lit, join);
      continue;
    }
    for (std::size_t i = group - 1; i < rest.size(); i += leaders.size() - 1) join(rest[i]);
  }
}

/// Splits a share of `pool` into blocks of like casters, marking them as taken.
void form_blocks(std::vector<std::uint32_t> pool, std::size_t blocks, const PresetLayout& layout,
                 SceneBuilder& scene, std::vector<bool>& taken) {
  if (blocks == 0) return;
  const auto props =
      std::ranges::count_if(pool, [&layout](std::uint32_t caster) { return caster < layout.props; });
  pool.resize(std::max(blocks, static_cast<std::size_t>(static_cast<double>(props) * layout.block_share)));
  std::ranges::stable_sort(pool, {}, [&layout](std::uint32_t caster) {
    return std::pair(layout.casters[caster].mesh, layout.casters[caster].material);
  });
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::size_t first = block * pool.size() / blocks;
    const std::size_t end = (block + 1) * pool.size() / blocks;
    std::vector<glm::mat4> models;
    for (std::size_t i = first; i < end; ++i) {
      models.push_back(model_matrix(layout.casters[pool[i]].transform));
      taken[pool[i]] = true;
    }
    scene.blocks.add(fmt::format("block_{}", scene.blocks.size()),
                     {layout.casters[pool[(first + end) / 2]], share(std::move(models))});
  }
}

void add_casters(const GenerateOptions& options, PresetLayout& layout, SceneBuilder& scene) {
  std::vector<bool> changing;
  changing.reserve(layout.casters.size());
  for (const ObjectEntry& caster : layout.casters) changing.push_back(caster.motion != nullptr);
  choose_deforming(options, layout, changing, scene);
  const std::vector<std::uint32_t> churn_leaders =
      choose_changing(options.churn, SeededRandom(options.seed, churn_stream), options, layout, changing);

  std::vector<bool> in_block(layout.casters.size());
  if (options.blocks > 0) {
    // A block has one material, so cutouts and solids form their own, in proportion.
    std::vector<std::uint32_t> cutouts;
    std::vector<std::uint32_t> solids;
    for (std::uint32_t i = 0; i < layout.casters.size(); ++i) {
      const ObjectEntry& caster = layout.casters[i];
      if (!changing[i])
        (is_cutout(scene.materials[caster.material]->alpha_mode) ? cutouts : solids).push_back(i);
    }
    const std::size_t still = cutouts.size() + solids.size();
    const std::size_t cutout_blocks = (options.blocks * cutouts.size() + still / 2) / still;
    form_blocks(std::move(solids), options.blocks - cutout_blocks, layout, scene, in_block);
    form_blocks(std::move(cutouts), cutout_blocks, layout, scene, in_block);
  }
  std::vector<std::uint32_t> object_of(layout.casters.size());
  std::vector<std::uint32_t> still_props;
  for (std::uint32_t i = 0; i < layout.casters.size(); ++i) {
    if (in_block[i]) continue;
    object_of[i] = scene.objects.add(fmt::format("object_{}", scene.objects.size()), layout.casters[i]);
    if (i < layout.props && !changing[i]) still_props.push_back(i);
  }
  if (options.churn > 0) plan_churn(churn_leaders, still_props, object_of, options, layout, scene.churn());
}

void add_lights(const GenerateOptions& options, const PresetLayout& layout, SceneBuilder& scene) {
  constexpr std::array<glm::vec3, 4> TINTS = {
      {{1, 0.85, 0.65}, {0.7, 0.84, 1}, {1, 0.96, 0.88}, {1, 0.76, 0.6}}};
  constexpr std::array<Pattern, 3> COOKIES = {
      {{PatternKind::blinds, 7}, {PatternKind::window, 4}, {PatternKind::dots, 6}}};
  constexpr std::uint32_t COOKIE_SIZE = 128;
  if (options.cookies > 0) scene.call(CookieConfigure{COOKIE_SIZE, options.cookies});
  SeededRandom random(options.seed, light_stream);
  for (std::uint32_t i = 0; i < layout.light_positions.size(); ++i) {
    const glm::vec3 position = layout.light_positions[i];
    // Bright enough that the ground straight below shows about its own colour.
    LightEntry light{{.position = position,
                      .range = layout.light_range,
                      .color = TINTS.at(i % TINTS.size()),
                      .intensity = 1.4F * position.y * position.y}};
    const Motion circling{.orbit = 1.2F, .period = random.between(180, 300), .phase = random.between(0, 360)};
    if (i < options.moving_lights) light.motion = start_motion(light.position, circling);
    if (i < options.point_lights) {
      scene.lights.add(fmt::format("point_{}", i), light);
      continue;
    }
    const std::uint32_t spot = i - options.point_lights;
    const glm::dvec2 lean = unit_circle(circling.phase) * 0.2;
    light.kind = LightKind::spot;
    light.direction = glm::normalize(glm::dvec3(lean.x, -1, lean.y));
    if (spot < options.cookies) {
      light.cookie = {.texture = fmt::format("cookie_{}", spot), .layer = spot};
      add_pattern_texture(scene, light.cookie->texture, COOKIES.at(spot % COOKIES.size()), COOKIE_SIZE);
    }
    scene.lights.add(fmt::format("spot_{}", spot), light);
  }
}

void add_ground(const PresetLayout& layout, SceneBuilder& scene) {
  const std::uint32_t material = scene.materials.add("ground", {.albedo = {layout.ground_color, 1}});
  const float side = layout.width + 2 * layout.light_range;
  scene.objects.add("ground", {{.mesh = *scene.meshes.find("plane"), .material = material, .casts = false},
                               {.scale = {side, 1, side}}});
}

}  // namespace

std::optional<GenerateProblem> find_generate_problem(const GenerateOptions& options) {
  if (std::ranges::count(PRESET_NAMES, std::string_view(options.preset)) == 0) {
    return {{"preset", fmt::format("unknown preset {}; {}", in_quotes(options.preset),
                                   suggestion(options.preset, PRESET_NAMES))}};
  }
  if (options.size == 0) return {{"size", "0 is out of range: the least is 1"}};
  if (options.preset == "plaza" && options.meshes < 2)
    return {{"meshes", "the plaza needs at least 2: a walker and a statue"}};
  if (options.stride != 0 && options.stride < sizeof(InstanceStruct)) {
    return {
        {"stride", fmt::format("{} bytes cannot hold an instance: the least is {}, or 0 for packed arrays",
                               options.stride, sizeof(InstanceStruct))}};
  }
  if (options.stride % alignof(InstanceStruct) != 0)
    return {{"stride", fmt::format("{} is not a multiple of {}", options.stride, alignof(InstanceStruct))}};
  struct Bound {
    const char* key;
    std::uint32_t value;
    std::uint32_t most;
    const char* what;
  };
  // In order: a later bound may rely on the earlier ones holding.
  for (const Bound& bound :
       {Bound{"size", options.size, scene_limits::FACE_SIZE, "the limit"},
        {"meshes", options.meshes, scene_limits::INSTANCES / 2, "the limit"},
        {"point_lights", options.point_lights, scene_limits::LIGHTS, "the limit"},
        {"spot_lights", options.spot_lights, scene_limits::LIGHTS - options.point_lights,
         "what the limit on lights leaves"},
        {"suns", options.suns, scene_limits::LIGHTS - options.point_lights - options.spot_lights,
         "what the limit on lights leaves"},
        {"movers", options.movers, options.meshes, "the number of meshes"},
        {"cutouts", options.cutouts, options.meshes, "the number of meshes"},
        {"churn", options.churn, options.meshes, "the number of meshes"},
        {"deforming", options.deforming, options.meshes, "the number of meshes"},
        {"deforming", options.deforming, scene_limits::DEFORMING, "the limit"},
        {"stride", options.stride, scene_limits::STRIDE, "the limit"},
        {"stride", options.stride, scene_limits::STRUCT_BYTES / std::max(options.meshes, 1U),
         "what the limit on all structs leaves for each"},
        {"blocks", options.blocks, scene_limits::ASSETS, "the limit"},
        {"blocks", options.blocks,
         options.meshes - std::min(options.meshes, options.movers + options.churn + options.deforming),
         "the number of meshes that do not move"},
        {"moving_lights", options.moving_lights, options.point_lights + options.spot_lights,
         "the number of lights"},
        {"cookies", options.cookies, options.spot_lights, "the number of spot lights"},
        {"cookies", options.cookies, scene_limits::COOKIE_LAYERS, "the limit"}}) {
    if (bound.value > bound.most)
      return {{bound.key, fmt::format("{} is more than {}, {}", bound.value, bound.what, bound.most)}};
  }
  return find_sun_or_camera_problem(options);
}

void generate_scene(const GenerateOptions& options, SceneBuilder& scene) {
  PresetLayout layout = lay_out_preset(options, scene);
  choose_movers(options, layout);
  choose_cutouts(options, layout, scene);
  add_casters(options, layout, scene);
  add_lights(options, layout, scene);
  add_ground(layout, scene);
  add_camera_and_suns(options, layout.width, scene);
  scene.set_stride(options.stride);
  scene.settings.point_size = options.size;
  scene.settings.spot_size = options.size;
}

}  // namespace shadowbench
