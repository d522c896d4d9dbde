#pragma once

#include <cstdint>
#include <vector>

#include "scene/playing/model_player.hpp"
#include "scene/script.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

/// Keeps a WorldState's instance arrays in step with a script's objects and blocks. Slots are packed anew
/// only when something enters or leaves an array; every other edit is written in place, and
/// churn moves only the slots that it must.
class InstancePlayer {
 public:
  /// `model` plays each frame first.
  InstancePlayer(const Script& script, const ModelPlayer& model);

  /// Brings the arrays to `state.frame`, from the frame before.
  void play(WorldState& state);

 private:
  struct PlacedBlock {
    const BlockEntry* entry = nullptr;
    std::uint32_t generation = 0;
    /// Its place in InstanceArrays::blocks.
    std::uint32_t range = 0;
  };

  /// The arrays that hold an entry, or null if it isn't drawn.
  InstanceArrays* home_of(WorldState& state, const ObjectEntry* object) const;
  InstanceArrays* home_of(WorldState& state, const BlockEntry* block) const;
  void take_object_changes(WorldState& state);
  void take_block_changes(WorldState& state);
  void take_moved_nodes(WorldState& state);
  void pack(WorldState& state);
  void churn(WorldState& state);
  void move_object(WorldState& state, std::uint32_t index, std::uint32_t slot);
  [[nodiscard]] glm::mat4 object_model(std::uint32_t index, std::uint32_t frame) const;
  void write_object(WorldState& state, std::uint32_t index) const;
  /// Writes what motion and the camera decide: the matrix and the level of detail.
  void place_object(WorldState& state, InstanceArrays& arrays, std::uint32_t index) const;
  void write_block(WorldState& state, std::uint32_t index) const;

  const Script& script_;
  const ModelPlayer& model_;
  ChangeCursor<ObjectEntry> object_changes_;
  ChangeCursor<BlockEntry> block_changes_;
  std::vector<const ObjectEntry*> objects_;
  std::vector<std::uint32_t> object_slots_;
  std::vector<PlacedBlock> blocks_;
  /// The objects and blocks that exist, in order, and those removed since the last packing.
  std::vector<std::uint32_t> present_objects_;
  std::vector<std::uint32_t> present_blocks_;
  /// The visible objects that have a motion or levels of detail.
  std::vector<std::uint32_t> movers_;
  /// By object, and empty without churn.
  std::vector<Churn::Instance> churned_;
  /// By slot, up to the first block. Also empty without churn.
  std::vector<std::uint32_t> casting_objects_;
  bool needs_packing_ = false;
};

}  // namespace shadowbench
