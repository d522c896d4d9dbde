// Crowds that swell, thin, stop and start, which take a policy through its tactics.
#include "soak/edits.hpp"

namespace shadowbench::soak {
namespace {

/// Alone in a face of the point light, which goes blank without it.
constexpr Key LONE_CASTER{Section::objects, 0};
/// Under the far spot, whose tactic so differs from the other lights'.
constexpr Key FAR_CASTER{Section::objects, 1};
/// Below the crowd, and so in the static layer under every rectangle.
constexpr Key CROWD_FLOOR{Section::objects, 2};

std::vector<Key> crowd_members(const Stage& stage) {
  std::vector<Key> members = stage.scene.keys(Section::objects);
  std::erase_if(members, [](Key key) { return key <= CROWD_FLOOR; });
  return members;
}

void add_member(Stage& stage) {
  stage.add(Section::objects, {{"mesh", stage.dice.pick({"quad", "plane", "box"})},
                               {"position", glm::vec3(7, 0, 0) + stage.dice.in_cube(2.5)},
                               {"rotation", stage.dice.in_cube(180)},
                               {"scale", glm::vec3(stage.dice.between(0.4, 0.9))}});
}

void jolt(Stage& stage, Key key) {
  if (stage.scene.find(key) == nullptr) return;
  const glm::vec3 position = stage.scene.field_or(key, "position", glm::vec3(0));
  stage.scene.set(key, "position", position + stage.dice.in_cube(0.25));
}

/// A share of the crowd moves for one frame, and perhaps a light, the far caster or the lone one changes too.
/// A run of these goes from any tactic to any other.
bool jolt_crowd(Stage& stage, Key /*top*/) {
  Dice& dice = stage.dice;
  const std::uint32_t percent = dice.pick({0U, 0U, 0U, 4U, 22U, 22U, 22U, 50U, 100U});
  for (const Key member : crowd_members(stage)) {
    if (dice.below(100) < percent) jolt(stage, member);
  }
  if (dice.one_in(3)) jolt(stage, dice.pick(stage.scene.keys(Section::lights)));
  if (dice.one_in(3)) jolt(stage, FAR_CASTER);
  if (dice.one_in(3) && stage.scene.find(LONE_CASTER) != nullptr)
    stage.scene.set(LONE_CASTER, "layers", stage.scene.field_or(LONE_CASTER, "layers", 1U) == 0 ? 1U : 0U);
  return true;
}

bool swell_crowd(Stage& stage, Key /*top*/) {
  const std::uint32_t odds = stage.dice.pick({1U, 2U, 5U, 10U});
  for (const Key member : crowd_members(stage)) {
    if (!stage.dice.one_in(odds)) continue;
    const Motion motion{.orbit = 0.5, .spin = stage.dice.in_cube(20), .period = stage.dice.between(5, 40)};
    stage.scene.set(member, "motion", motion);
  }
  return true;
}

/// Stops every mover but one in `odds`, or all for 0.
auto stopping_all_but(std::uint32_t odds) {
  return [odds](Stage& stage, Key /*top*/) {
    bool any = false;
    for (const Key member : crowd_members(stage)) {
      if (!stage.scene.field(member, "motion") || (odds > 0 && stage.dice.one_in(odds))) continue;
      stage.scene.set(member, "motion", std::nullopt);
      any = true;
    }
    return any;
  };
}

/// As an engine removes from a packed array: the last member takes the slot of one that goes.
bool swap_remove(Stage& stage, Key /*top*/) {
  const std::vector<Key> members = crowd_members(stage);
  if (members.empty()) return false;
  stage.scene.put(stage.dice.pick(members), *stage.scene.find(members.back()));
  stage.scene.remove(members.back());
  stage.sequel.emplace_back([&stage] { add_member(stage); });
  return true;
}

}  // namespace

void furnish_moving_crowd(Stage& stage, std::uint32_t members) {
  stage.add(Section::lights, {{"type", "point"}, {"position", glm::vec3(0)}, {"range", 16.0F}});
  for (const auto& [position, angle] :
       {std::pair{glm::vec3(7, 9, 0), 35.0F}, {{7, 7, 1.5}, 25.0F}, {{0, 5, 100}, 45.0F}}) {
    stage.add(Section::lights,
              {{"type", "spot"}, {"position", position}, {"range", 16.0F}, {"outer_angle", angle}});
  }
  stage.add(Section::objects, {{"mesh", "box"}, {"position", glm::vec3(-4, 0, 0)}});
  stage.add(Section::objects, {{"mesh", "box"}, {"position", glm::vec3(0, 0, 100)}, {"scale", glm::vec3(2)}});
  stage.add(Section::objects,
            {{"mesh", "plane"}, {"position", glm::vec3(9, -3.5, 0)}, {"scale", glm::vec3(9)}});
  for (std::uint32_t made = 0; made < members; ++made) add_member(stage);
}

EditKinds crowd_edits() {
  return {{"jolt-crowd", 160, Section::top, jolt_crowd, true},
          {"swell-crowd", 5, Section::top, swell_crowd, true},
          {"thin-crowd", 10, Section::top, stopping_all_but(8), true},
          {"stop-crowd", 14, Section::top, stopping_all_but(0), true},
          {"swap-remove", 8, Section::top, swap_remove, true}};
}

}  // namespace shadowbench::soak
