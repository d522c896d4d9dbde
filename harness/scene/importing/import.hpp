// Turning a glTF model into scene entries. docs/import.md states the rules.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/json_reader.hpp"
#include "scene/importing/imported_model.hpp"
#include "scene/loading/scene_builder.hpp"

namespace shadowbench {

/// A model at the origin that plays all its animations. `place` starts each error.
ImportedModel default_import(gltf::Model model, const std::string& place);

/// Reads a scenario's `import` table and the model that it names, relative to `folder`.
ImportedModel read_import_table(const JsonValue& table, const std::filesystem::path& folder,
                                gltf::ReadOptions options);

/// Adds the model's entries, with a camera unless the scene has one. A model without lights gets some if
/// `needs_lights`. Gives what was skipped or assumed.
std::vector<std::string> add_imported_model(ImportedModel imported, bool needs_lights,
                                            const std::string& place, SceneBuilder& scene);

/// Before a patch's `objects` are applied: passes the fields that nodes hand down to the nodes below them.
void hand_down_node_fields(const JsonValue& objects, SceneBuilder& scene);

/// Ends the animation of the fields of lights and materials that a patch names.
void take_over_driven_fields(const JsonValue& patch, SceneBuilder& scene);

/// After a patch's `objects` are applied: removes what lies below the removed nodes.
void remove_orphaned_nodes(SceneBuilder& scene);

}  // namespace shadowbench
