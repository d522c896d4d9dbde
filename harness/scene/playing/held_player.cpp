#include "scene/playing/held_player.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace shadowbench {
namespace {

glm::vec3 offset_since_start(const Motion& motion, std::uint32_t frame) {
  return moved({}, motion, frame).position - moved({}, motion, 0).position;
}

}  // namespace

HeldPlayer::HeldPlayer(std::shared_ptr<const HeldMotion> motion, const WorldState& first_frame)
    : motion_(std::move(motion)), lights_(first_frame.lights) {
  const InstanceArrays& casters = first_frame.casters;
  std::vector<bool> moves(casters.models.size());
  for (const HeldMotion::Mover& mover : motion_->casters) {
    caster_positions_.emplace_back(casters.models[mover.index][3]);
    moves[mover.index] = true;
  }
  for (std::size_t block = 0; block < casters.blocks.size(); ++block) {
    const auto first = moves.begin() + casters.blocks[block].first_slot;
    if (std::count(first, first + casters.blocks[block].size, true) > 0) moved_blocks_.push_back(block);
  }
}

void HeldPlayer::play(WorldState& state) const {
  state.cookie_calls.clear();
  for (std::size_t mover = 0; mover < caster_positions_.size(); ++mover) {
    const auto& [slot, motion] = motion_->casters[mover];
    glm::mat4& model = state.casters.models[slot];
    model[3] = {caster_positions_[mover] + offset_since_start(motion, state.frame), model[3].w};
    if (state.stride > 0)
      std::memcpy(&state.caster_structs[std::size_t{slot} * state.stride], &model, sizeof(model));
  }
  for (const std::size_t block : moved_blocks_) ++state.casters.blocks[block].generation;
  for (const auto& [index, motion] : motion_->lights) {
    LightState& light = state.lights[index];
    light.position = lights_[index].position + offset_since_start(motion, state.frame);
    light.direction =
        rotation_matrix(moved({}, motion, state.frame).rotation) * glm::dvec3(lights_[index].direction);
  }
}

}  // namespace shadowbench
