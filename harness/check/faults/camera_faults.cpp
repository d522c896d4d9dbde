#include <map>
#include <set>
#include <utility>

#include "check/faults/fault_wrappers.hpp"
#include "check/faults/view_faults.hpp"

namespace shadowbench {
namespace {

using shadow_cache::FrameInputs;
using shadow_cache::View;

/// The policy plans for a view as if it were wanted, and nobody carries that out.
InputEdit planned_while_unwanted() {
  return edited_views([ever_wanted = std::set<std::uint32_t>()](View& view) mutable {
    if (view.wanted != 0) ever_wanted.insert(view.id);
    view.wanted = ever_wanted.contains(view.id) ? 1 : 0;
  });
}

InputEdit wanted_a_frame_late() {
  return edited_views([wanted_before = std::map<std::uint32_t, std::uint32_t>()](View& view) mutable {
    std::uint32_t& before = wanted_before.try_emplace(view.id, 1).first->second;
    if (std::exchange(before, view.wanted) == 0) view.wanted = 0;
  });
}

/// Hides a swap of mesh that comes with a move of the camera.
class HiddenLevels {
 public:
  void operator()(FrameInputs& frame) {
    const bool camera_moved = std::exchange(camera_, frame.camera.position) != frame.camera.position;
    hide_blocks(frame);
    shown_.clear();
    for (std::uint32_t slot = 0; slot < frame.instances.count; ++slot) {
      const std::uint32_t mesh = frame.instances.meshes[slot];
      KnownMesh& known = by_id_.try_emplace(frame.instances.ids[slot], KnownMesh{mesh, mesh}).first->second;
      if (std::exchange(known.real, mesh) != mesh && !camera_moved) known.shown = mesh;
      shown_.push_back(known.shown);
    }
    frame.instances.meshes = shown_;
  }

 private:
  struct KnownMesh {
    std::uint32_t real = 0;
    std::uint32_t shown = 0;
  };

  shadow_cache::DoubleVec3 camera_{};
  std::map<std::uint32_t, KnownMesh> by_id_;
  std::vector<std::uint32_t> shown_;
};

}  // namespace

std::vector<PlantedFault> camera_faults() {
  return {
      misled("unwanted-dirt", "drops what changes while a view is not wanted", "scene",
             planned_while_unwanted()),
      misled("wanted-late", "draws a view a frame after it is wanted again", "scene", wanted_a_frame_late()),
      misled("lods", "misses a level of detail that the camera swaps", "precise", HiddenLevels()),
      misled("view-generation", "blind to a view's generation", "scene",
             edited_views([](View& view) { view.generation = 0; })),
  };
}

}  // namespace shadowbench
