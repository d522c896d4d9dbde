#include "soak/edits.hpp"

namespace shadowbench::soak {

std::span<const EditKind> edit_kinds() {
  static const EditKinds kinds = [] {
    EditKinds all;
    for (const EditKinds& group : {object_edits(), subtle_object_edits(), block_edits(), mesh_edits(),
                                   material_edits(), light_edits(), crowd_edits()}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    for (const EditKinds& group : {camera_edits(), sun_edits(), tile_edits(), shaping_edits()}) {
      for (const EditKind& kind : group) all.emplace_back(kind).needs_theme = true;
    }
    return all;
  }();
  return kinds;
}

}  // namespace shadowbench::soak
