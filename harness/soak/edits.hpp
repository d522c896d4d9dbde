// Every kind of edit that an episode can make.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "soak/stage.hpp"

namespace shadowbench::soak {

struct EditKind {
  /// As results name it.
  std::string_view name;
  /// How often it is made, against the other kinds.
  std::uint32_t weight = 1;
  /// It edits one entry of this section, and is not made while a table has none.
  Section subject = Section::top;
  /// Leaves a valid scene, as does each sequel that it queues. False if it found nothing to do.
  std::function<bool(Stage&, Key)> make;
  /// Whether it needs the scene of a theme that names it, and so is left out of mixed episodes.
  bool needs_theme = false;
};

using EditKinds = std::vector<EditKind>;

/// All of the groups below. A seed's episodes depend on their order, so new kinds go last and need a theme.
std::span<const EditKind> edit_kinds();

EditKinds object_edits();
/// Edits that leave some sum, count or set as it was, or that are too small for a tolerance.
EditKinds subtle_object_edits();
EditKinds block_edits();
EditKinds mesh_edits();
EditKinds material_edits();
/// The fields of a material that reach a policy as changes to its meshes.
EditKinds shaping_edits();
EditKinds light_edits();
/// For a scene with a camera.
EditKinds camera_edits();
EditKinds sun_edits();
/// For a packed atlas.
EditKinds tile_edits();

/// A crowd under a point light and two spots, and a third spot far away that it never reaches.
void furnish_moving_crowd(Stage& stage, std::uint32_t members);
/// The edits for that scene.
EditKinds crowd_edits();

}  // namespace shadowbench::soak
