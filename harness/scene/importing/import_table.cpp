// A scenario's `import` table, and its patches to imported nodes.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "gltf/validate.hpp"
#include "io/errors.hpp"
#include "scene/importing/animation_mix.hpp"
#include "scene/importing/import.hpp"
#include "scene/loading/patch.hpp"

namespace shadowbench {
namespace {

std::uint32_t find_animation(const JsonValue& choice, const gltf::Model& model) {
  if (choice.kind() == JsonKind::number)
    return gltf::checked_index(choice, model.animations.size(), "animations");
  const auto found = std::ranges::find(model.animations, choice.text(), &gltf::Animation::name);
  if (found != model.animations.end()) return static_cast<std::uint32_t>(found - model.animations.begin());
  std::vector<std::string_view> names;
  names.reserve(model.animations.size());
  for (const gltf::Animation& animation : model.animations) names.push_back(animation.name);
  choice.fail(
      fmt::format("unknown animation {}; {}", in_quotes(choice.text()), suggestion(choice.text(), names)));
}

bool says_all(const JsonValue& choice) {
  return choice.kind() == JsonKind::text && choice.text() == "all";
}

std::vector<std::uint32_t> first_animations(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0U);
  return indices;
}

std::vector<std::uint32_t> choose_animations(const JsonValue& choice, const ImportedModel& imported) {
  const gltf::Model& model = imported.model;
  if (choice.kind() == JsonKind::boolean && !choice.boolean()) return {};
  // In version 1 the word could already be an animation's name.
  if (says_all(choice) &&
      (imported.version > 1 || std::ranges::count(model.animations, "all", &gltf::Animation::name) == 0))
    return first_animations(model.animations.size());
  if (choice.kind() != JsonKind::array) return {find_animation(choice, model)};
  std::vector<std::uint32_t> chosen;
  std::set<std::uint32_t> listed;
  for (const JsonValue& item : choice.items(gltf::MAX_ENTRIES)) {
    chosen.push_back(find_animation(item, model));
    if (!listed.insert(chosen.back()).second) item.fail("this animation is already listed");
  }
  return chosen;
}

std::vector<std::uint32_t> default_animations(ImportedModel& imported) {
  const std::vector<gltf::Animation>& animations = imported.model.animations;
  if (imported.version > 1 || animations.size() <= 1) return first_animations(animations.size());
  imported.model.notes.push_back(
      fmt::format(R"(of its {} animations only the first, {}, plays; "animation": "all" plays them together)",
                  animations.size(), in_quotes(animations[0].name)));
  return {0};
}

void play_animations(ImportedModel& imported, const std::vector<std::uint32_t>& chosen,
                     const std::string& place) {
  imported.animation = mix_animations(imported.model, chosen);
  const gltf::Animation& animation = imported.animation;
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
  if constexpr (std::is_same_v<Entry, ObjectEntry>) {
    NodeLink link = *entry.link;
    if (fields.names("visible")) link.revealed = fields.given("visible") && entry.visible;
    entry.link = std::make_shared<const NodeLink>(link);
  }
  table.set(*index, std::move(entry));
}

template <class Entry>
void take_over(const std::optional<JsonValue>& patches, EntryTable<Entry>& table,
               std::map<std::uint32_t, DrivenEntry>& driven, std::uint32_t frame) {
  if (!patches || driven.empty()) return;
  const auto end_fields = [frame](DrivenEntry& entry, const JsonValue& patch) {
    for (auto& [property, until] : entry.until) {
      if (patch.is_null() || patch.find(gltf::PROPERTY_NAMES.at(static_cast<std::size_t>(property))))
        until = std::min(until, frame);
    }
  };
  if (patches->is_null()) {
    for (auto& [index, entry] : driven) end_fields(entry, *patches);
    return;
  }
  for (const JsonValue& patch : patches->members()) {
    const std::optional<std::uint32_t> index = table.find(patch.key());
    if (index && driven.contains(*index)) end_fields(driven[*index], patch);
  }
}

}  // namespace

ImportedModel default_import(gltf::Model model, const std::string& place) {
  ImportedModel imported{.model = std::move(model)};
  play_animations(imported, default_animations(imported), place);
  return imported;
}

ImportedModel read_import_table(const JsonValue& table, const std::filesystem::path& folder,
                                gltf::ReadOptions options) {
  const Fields fields(table,
                      {"file", "version", "position", "rotation", "scale", "animation", "fps", "loop"});
  ImportedModel imported;
  Transform placement;
  fields.transform(placement);
  imported.placement = model_matrix(placement);
  fields.optional("fps", imported.fps, imported.fps, [](const JsonValue& fps) {
    return fps.number(scene_limits::LEAST_FPS, scene_limits::FPS);
  });
  fields.optional("loop", imported.loops, false, as::flag);
  const std::optional<JsonValue> choice = fields.given("animation");
  imported.version = fields.given("version") ? table.format_version("version", gltf::IMPORT_VERSION) : 1;
  options.version = imported.version;
  options.reads_pointers =
      imported.version > 1 || (choice && (choice->kind() == JsonKind::array || says_all(*choice)));
  imported.model = read_named_model(table.at("file"), folder, options);
  if (!fields.given("version")) {
    imported.model.notes.push_back(fmt::format(
        R"("import" has no "version", so it keeps the defaults of version 1; with "version": {} it plays and lights the model as a bare file does, and its goldens may change)",
        gltf::IMPORT_VERSION));
  }
  play_animations(imported, choice ? choose_animations(*choice, imported) : default_animations(imported),
                  table.place());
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

void take_over_driven_fields(const JsonValue& patch, SceneBuilder& scene) {
  take_over(patch.find("lights"), scene.lights, scene.imported().driven_lights, scene.frame());
  take_over(patch.find("materials"), scene.materials, scene.imported().driven_materials, scene.frame());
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
