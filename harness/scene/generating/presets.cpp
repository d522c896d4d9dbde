#include "scene/generating/presets.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <glm/geometric.hpp>

#include "scene/generating/shapes.hpp"
#include "scene/random.hpp"

namespace shadowbench {
namespace {

/// The side of the smallest square grid with this many cells.
std::uint32_t grid_side(std::uint32_t cells) {
  return static_cast<std::uint32_t>(std::ceil(std::sqrt(std::max(cells, 1U))));
}

/// Spreads points evenly over a square, in rows whose lengths differ by one at most.
void spread_points(std::uint32_t count, float width, float height, std::vector<glm::vec3>& points) {
  const auto rows = static_cast<std::uint32_t>(std::lround(std::sqrt(count)));
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::uint32_t columns = (row + 1) * count / rows - row * count / rows;
    for (std::uint32_t column = 0; column < columns; ++column) {
      points.emplace_back(((column + 0.5) / columns - 0.5) * width, height,
                          ((row + 0.5) / rows - 0.5) * width);
    }
  }
}

class PresetPlanner {
 public:
  PresetPlanner(const GenerateOptions& options, SceneBuilder& scene)
      : options_(options), scene_(scene), random_(options.seed) {
    layout_.casters.reserve(options.meshes);
  }

  PresetLayout yard() {
    layout_.width = width_for_count(40);
    use_props();
    scatter(options_.meshes, 0.6, 2);
    spread_lights(layout_.width, 5);
    return std::move(layout_);
  }

  PresetLayout forest() {
    layout_.width = width_for_count(44);
    layout_.ground_color = {0.36F, 0.33F, 0.2F};
    layout_.block_share = 0.8F;
    layout_.light_reach = 5;
    layout_.cutout_mesh = add_mesh(bush_mesh());
    for (const MeshSlot& tree : tree_meshes()) meshes_.push_back(add_mesh(tree));
    materials_ = {add_paint("fir", {0.12, 0.36, 0.2}), add_paint("lime", {0.35, 0.52, 0.14}),
                  add_paint("autumn", {0.7, 0.38, 0.1})};
    scatter(options_.meshes, 1.8, 4.2);
    spread_lights(layout_.width, 6.5F);
    return std::move(layout_);
  }

  PresetLayout rooms() {
    constexpr std::uint32_t MESHES_PER_ROOM = 50;
    constexpr float ROOM = 12;
    const std::uint32_t side =
        grid_side(std::max({options_.point_lights, options_.spot_lights, options_.meshes / MESHES_PER_ROOM}));
    const std::uint32_t walls = std::min(2 * side * (side + 1), options_.meshes / 2);
    layout_.width = ROOM * static_cast<float>(side);
    layout_.light_range = 10;
    layout_.light_reach = 3.5F;
    const auto grid_line = [this](double line) {
      return static_cast<float>(line * ROOM - layout_.width / 2);
    };
    use_props();
    scatter(options_.meshes - walls, 0.5, 1.3);
    for (ObjectEntry& prop : layout_.casters) {
      for (const int axis : {0, 2}) {
        float& coordinate = prop.transform.position[axis];
        const float centre = grid_line(std::floor((coordinate + layout_.width / 2) / ROOM) + 0.5);
        coordinate = centre + (coordinate - centre) * 0.8F;
      }
    }
    const Drawable wall{.mesh = add_mesh(wall_mesh()), .material = add_paint("plaster", {0.8, 0.77, 0.7})};
    for (std::uint32_t i = 0; i < walls; ++i) {
      const std::uint32_t line = i / 2 / side;
      const float along = grid_line(i / 2 % side + 0.5);
      const glm::vec3 position =
          i % 2 == 0 ? glm::vec3(along, 1.6F, grid_line(line)) : glm::vec3(grid_line(line), 1.6F, along);
      layout_.casters.push_back({wall, {position, {0, i % 2 * 90, 0}, {ROOM, 3.2F, 0.3F}}});
    }
    for (const auto& [count, shift] : {std::pair{options_.point_lights, 0.5}, {options_.spot_lights, 0.35}}) {
      for (std::uint64_t light = 0; light < count; ++light) {
        const auto room = static_cast<std::uint32_t>(light * side * side / count);
        const std::uint32_t row = room / side;
        layout_.light_positions.emplace_back(grid_line(room % side + shift), 3, grid_line(row + shift));
      }
    }
    return std::move(layout_);
  }

  PresetLayout plaza() {
    constexpr std::uint32_t HEAVY_TRIANGLES = 262'144;
    constexpr std::uint32_t MAX_STATUES = 16;
    constexpr std::uint32_t INNER_RING = 5;
    constexpr float CLEARING = 8.5F;
    const std::uint32_t statues = std::min(options_.meshes - 1, MAX_STATUES);
    layout_.width = std::max(width_for_count(30), 24.0F);
    layout_.walk = Motion{.orbit = 4.3F, .period = 720, .phase = 60};
    use_props();
    scatter(options_.meshes - statues, 0.4, 1);
    for (ObjectEntry& prop : layout_.casters) {
      glm::vec3& position = prop.transform.position;
      if (glm::length(position) > CLEARING) continue;
      const glm::vec2 outside =
          unit_circle(random_.between(0, 360)) * double{random_.between(CLEARING, layout_.width / 2)};
      position = {outside.x, position.y, outside.y};
    }
    layout_.casters[0] = {{.mesh = meshes_.back(), .material = materials_[0]},
                          moved({.position = {0, 0.5F, 0}, .scale = {0.6F, 1, 0.6F}}, *layout_.walk, 0)};
    const std::uint32_t marble = add_paint("marble", {0.85, 0.84, 0.8});
    for (std::uint32_t i = 0; i < statues; ++i) {
      const std::uint32_t mesh =
          add_mesh(statue_mesh(fmt::format("statue_{}", i), HEAVY_TRIANGLES / statues + 1, 3 + i % 5));
      const glm::vec2 spot = i < INNER_RING ? unit_circle(360.0 * i / INNER_RING) * 2.4
                                            : unit_circle(360.0 * i / (statues - INNER_RING)) * 6.3;
      const float height = random_.between(2.2, 3.2);
      layout_.casters.push_back({{.mesh = mesh, .material = marble},
                                 {.position = {spot.x, height / 2, spot.y}, .scale = {1.9F, height, 1.9F}}});
    }
    spread_lights(16, 7);
    return std::move(layout_);
  }

 private:
  /// The area grows with the count.
  [[nodiscard]] float width_for_count(double width_at_200) const {
    return static_cast<float>(width_at_200 * std::sqrt(std::max(options_.meshes, 1U) / 200.0));
  }

  std::uint32_t add_mesh(const MeshSlot& mesh) { return scene_.meshes.add(mesh.name, {mesh}); }

  std::uint32_t add_paint(std::string name, glm::vec3 color) {
    return scene_.materials.add(std::move(name), {.albedo = {color, 1}});
  }

  void use_props() {
    for (const MeshSlot& prop : prop_meshes()) meshes_.push_back(add_mesh(prop));
    materials_ = {add_paint("red", {0.8, 0.16, 0.12}),    add_paint("ochre", {0.85, 0.58, 0.16}),
                  add_paint("teal", {0.12, 0.55, 0.52}),  add_paint("blue", {0.2, 0.34, 0.75}),
                  add_paint("white", {0.85, 0.85, 0.82}), add_paint("clay", {0.62, 0.36, 0.24})};
  }

  /// One prop somewhere in each of `count` cells of a grid, in an order that says nothing of their places.
  void scatter(std::uint32_t count, double least_size, double most_size) {
    const std::uint32_t side = grid_side(count);
    const std::vector<std::uint32_t> cells = random_.permutation(std::size_t{side} * side);
    const auto within = [&](std::uint32_t line) {
      return (static_cast<float>(line) + random_.between(0.1, 0.9)) / static_cast<float>(side) *
                 layout_.width -
             layout_.width / 2;
    };
    for (std::uint32_t i = 0; i < count; ++i) {
      const float size = random_.between(least_size, most_size);
      const float x = within(cells[i] % side);
      const float z = within(cells[i] / side);
      const float turn = random_.between(0, 360);
      layout_.casters.push_back(
          {{.mesh = meshes_[i % meshes_.size()], .material = materials_[random_.below(materials_.size())]},
           {{x, size / 2, z}, {0, turn, 0}, glm::vec3(size)}});
    }
    layout_.props = count;
  }

  void spread_lights(float width, float height) {
    spread_points(options_.point_lights, width, height, layout_.light_positions);
    spread_points(options_.spot_lights, width * 0.85F, height + 3, layout_.light_positions);
  }

  const GenerateOptions& options_;
  SceneBuilder& scene_;
  SeededRandom random_;
  PresetLayout layout_;
  /// What scatter() picks from.
  std::vector<std::uint32_t> meshes_;
  std::vector<std::uint32_t> materials_;
};

}  // namespace

GenerateOptions preset_defaults(std::string_view preset, std::uint32_t meshes) {
  GenerateOptions options{.preset = lower_case(preset), .meshes = meshes};
  if (options.preset == "plaza") options.movers = 1;
  if (options.preset == "forest") {
    options.cutouts = meshes / 2;
    options.blocks = std::min(meshes / 2, 6U);
  }
  return options;
}

PresetLayout lay_out_preset(const GenerateOptions& options, SceneBuilder& scene) {
  PresetPlanner planner(options, scene);
  if (options.preset == "rooms") return planner.rooms();
  if (options.preset == "forest") return planner.forest();
  return options.preset == "plaza" ? planner.plaza() : planner.yard();
}

}  // namespace shadowbench
