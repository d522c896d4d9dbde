#include "stir/level_movers.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "scene/dice.hpp"
#include "scene/world.hpp"
#include "stir/sights.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t NAMED_MOVERS = 5;

/// About what a mover of a generated scene does: half its radius to each side, in a few seconds.
Motion small_orbit(double radius, Dice& dice) {
  return {.orbit = static_cast<float>(radius / 2),
          .period = dice.between(100, 200),
          .phase = dice.between(0, 360)};
}

}  // namespace

LevelMovers::LevelMovers(std::shared_ptr<const Scenario> scenario) : scenario_(std::move(scenario)) {
  const World world(scenario_);
  const WorldState& state = world.state();
  all_.all_casters = static_cast<std::uint32_t>(state.casters.models.size());
  std::vector<bool> is_seen(all_.all_casters);
  std::vector<bool> sees(state.lights.size());
  for (const Sight& sight : find_sights(state)) is_seen[sight.slot] = sees[sight.light] = true;

  std::vector<double> radii;
  std::vector<double> seen_radii;
  for (std::uint32_t slot = 0; slot < all_.all_casters; ++slot) {
    radii.push_back(ball_around(state, slot).radius);
    if (is_seen[slot]) seen_radii.push_back(radii.back());
  }
  all_.seen_casters = static_cast<std::uint32_t>(seen_radii.size());
  if (seen_radii.empty()) return;
  std::ranges::sort(seen_radii);
  const double usual_radius = seen_radii[(seen_radii.size() - 1) / 2];

  constexpr double LARGEST_PROP = 3;
  Dice dice(1);
  std::vector<std::uint32_t> order(all_.all_casters);
  std::iota(order.begin(), order.end(), 0);
  for (std::uint32_t left = all_.all_casters; left > 1; --left)
    std::swap(order[left - 1], order[dice.below(left)]);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t slot) {
    return std::tuple(!is_seen[slot], radii[slot] > LARGEST_PROP * usual_radius);
  });
  for (const std::uint32_t slot : order) {
    all_.casters.push_back(
        {slot, small_orbit(radii[slot] > 0 ? std::min(radii[slot], usual_radius) : usual_radius, dice)});
    if (all_.names.size() < NAMED_MOVERS) all_.names.push_back(world.instance_name(state.casters.ids[slot]));
  }
  for (const bool wanted : {true, false}) {
    for (std::uint32_t light = 0; light < state.lights.size(); ++light) {
      if (state.lights[light].has_map() && !state.lights[light].sun && sees[light] == wanted)
        all_.lights.push_back({light, small_orbit(usual_radius, dice)});
    }
  }
}

std::shared_ptr<const Scenario> LevelMovers::scene(std::uint32_t movers, std::uint32_t moving_lights) const {
  const auto first = [this](const std::vector<HeldMotion::Mover>& all, std::uint32_t count,
                            std::string_view flag, std::string_view things) {
    if (count <= all.size()) return std::vector(all.begin(), all.begin() + count);
    const std::string file = printable(scenario_->file.string());
    throw InputError(all_.seen_casters == 0
                         ? fmt::format("--{}: no light sees a caster on the first frame of {}", flag, file)
                         : fmt::format("--{}: {} is more than the number of {} on the first frame of {}, {}",
                                       flag, count, things, file, all.size()));
  };
  HeldMotion motion = all_;
  motion.casters = first(all_.casters, movers, "movers", "casters");
  motion.lights = first(all_.lights, moving_lights, "moving-lights", "point and spot lights with a map");
  motion.names.resize(std::min<std::size_t>(movers, motion.names.size()));

  Scenario held = *scenario_;
  held.generated.reset();
  held.steps.clear();
  held.scripted = false;
  held.held = std::make_shared<const HeldMotion>(std::move(motion));
  return std::make_shared<const Scenario>(std::move(held));
}

}  // namespace shadowbench
