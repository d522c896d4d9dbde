// A scenario's `import` table, and its patches to imported nodes.
#include <algorithm>
#include <cmath>
#include <map>

#include "gltf/validate.hpp"
#include "io/errors.hpp"
#include "scene/importing/import.hpp"
#include "scene/loading/patch.hpp"

namespace shadowbench {
namespace {

std::optional<std::uint32_t> choose_animation(const JsonValue& choice, const gltf::Model& model) {
  if (choice.kind() == JsonKind::boolean && !choice.boolean()) return std::nullopt;
  if (choice.kind() == JsonKind::number)
    return gltf::checked_index(choice, model.animations.size(), "animations");
  std::vector<std::string_view> names;
  names.reserve(model.animations.size());
  for (const gltf::Animation& animation : model.animations) names.push_back(animation.name);
  const auto found = std::ranges::find(names, std::string_view(choice.text()));
  if (found == names.end())
    choice.fail(
        fmt::format("unknown animation {}; {}", in_quotes(choice.text()), suggestion(choice.text(), names)));
  return static_cast<std::uint32_t>(found - names.begin());
}

void count_animation_frames(ImportedModel& imported, const std::string& place) {
  if (!imported.animation) return;
  const gltf::Animation& animation = imported.model.animations[*imported.animation];
  // Times are floats, so an end that is meant to fall on a frame can lie just after it.
  const double last = std::ceil(animation.seconds * imported.fps * (1 - 2e-7));
  if (last + 2 > scene_limits::FRAMES) {
    throw InputError(
        fmt::format("{}: the animation {} lasts {:g} seconds, which is past the limit of {} frames", place,
                    in_quotes(animation.name), animation.seconds, scene_limits::FRAMES));
  }
  imported.last_frame = static_cast<std::uint32_t>(last);
}

gltf::Model read_named_model(const JsonValue& file, const std::filesystem::path& folder,
                             const gltf::ReadOptions& options) {
  const std::filesystem::path path = named_file(file, folder);
  try {
    return gltf::read_model(path, options);
  } catch (const InputError& error) {
    file.fail(error.what());
  }
}

template <class Entry>
void hand_down(const Fields& fields, bool is_part, std::optional<std::uint32_t> index,
               EntryTable<Entry>& table, SceneBuilder& scene) {
  if (!index || table[*index] == nullptr) return;
  Entry entry = *table[*index];
  read_drawable_flags(fields, entry);
  if (is_part) read_drawable_material(fields, entry, scene);
  table.set(*index, std::move(entry));
}

}  // namespace

ImportedModel default_import(gltf::Model model, const std::string& place) {
  ImportedModel imported{.model = std::move(model)};
  if (!imported.model.animations.empty()) imported.animation = 0;
  count_animation_frames(imported, place);
  return imported;
}

ImportedModel read_import_table(const JsonValue& table, const std::filesystem::path& folder,
                                const gltf::ReadOptions& options) {
  const Fields fields(table, {"file", "position", "rotation", "scale", "animation", "fps", "loop"});
  ImportedModel imported;
  Transform placement;
  fields.transform(placement);
  imported.placement = model_matrix(placement);
  fields.optional("fps", imported.fps, imported.fps, [](const JsonValue& fps) {
    return fps.number(scene_limits::LEAST_FPS, scene_limits::FPS);
  });
  fields.optional("loop", imported.loops, false, as::flag);
  imported.model = read_named_model(table.at("file"), folder, options);
  if (const auto choice = fields.given("animation")) {
    imported.animation = choose_animation(*choice, imported.model);
  } else if (!imported.model.animations.empty()) {
    imported.animation = 0;
  }
  count_animation_frames(imported, table.place());
  return imported;
}

void hand_down_node_fields(const JsonValue& objects, SceneBuilder& scene) {
  const ImportedModel& imported = scene.imported();
  if (imported.entries.empty() || objects.is_null()) return;
  // In node order, so that a child's own patch wins over its parent's wherever it stands in the file.
  std::map<std::uint32_t, JsonValue> patches;
  for (const JsonValue& patch : objects.members()) {
    const std::optional<std::uint32_t> index = scene.objects.find(patch.key());
    if (index && scene.objects[*index]->link && !patch.is_null())
      patches.emplace(scene.objects[*index]->link->node, patch);
  }
  for (const auto& [top, patch] : patches) {
    const Fields fields = object_fields(patch, false);
    if (!fields.names("visible") && !fields.names("casts") && !fields.names("layers") &&
        !fields.names("material"))
      continue;
    for (std::uint32_t node = top; node < imported.model.nodes[top].end; ++node) {
      const bool is_part = node <= top + imported.model.nodes[top].parts;
      hand_down(fields, is_part, imported.entries[node].object, scene.objects, scene);
      hand_down(fields, is_part, imported.entries[node].block, scene.blocks, scene);
    }
  }
}

void remove_orphaned_nodes(SceneBuilder& scene) {
  const ImportedModel& imported = scene.imported();
  const auto is_removed = [&](std::optional<std::uint32_t> node) {
    return node && imported.entries[*node].object &&
           scene.objects[*imported.entries[*node].object] == nullptr;
  };
  // A node's descendants follow it, up to its end.
  std::map<std::uint32_t, std::uint32_t> subtrees;
  for (const auto& edit : scene.objects.edits()) {
    if (edit.after == nullptr && edit.before->link)
      subtrees[edit.before->link->node] = imported.model.nodes[edit.before->link->node].end;
  }
  std::uint32_t node = 0;
  for (const auto& [top, end] : subtrees) {
    for (node = std::max(node, top); node < end; ++node) {
      const auto& [object, block] = imported.entries[node];
      if (object && !is_removed(node) && is_removed(imported.model.nodes[node].parent))
        scene.objects.remove(*object);
      if (block && is_removed(node) && scene.blocks[*block] != nullptr) scene.blocks.remove(*block);
    }
  }
}

}  // namespace shadowbench
