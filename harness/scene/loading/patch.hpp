// JSON Merge Patches, applied to typed entries. The file's own tables are the first patch.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/json_reader.hpp"
#include "scene/loading/fields.hpp"
#include "scene/loading/scene_builder.hpp"

namespace shadowbench {

inline constexpr std::array<std::string_view, 9> SCENE_KEYS = {
    "atlas", "meshes", "textures", "materials", "objects", "blocks", "lights", "camera", "max_objects"};

/// Applies the SCENE_KEYS of `patch` and commits them. Texture files are relative to `folder`.
void apply_patch(const JsonValue& patch, const std::filesystem::path& folder, SceneBuilder& scene);

/// Every patch to an entry of `table`, at the top level and in the steps, in file order.
std::vector<JsonValue> all_entry_patches(const JsonValue& root, std::string_view table);

/// Refuses a scenario whose own blocks are past the limit on instances, before any is built.
void check_instance_total(const JsonValue& root);

/// Refuses a scenario whose own textures are past the limit on texels, before any is drawn or decoded.
void check_texel_total(const JsonValue& root, const std::filesystem::path& folder);

/// Each gives the entry after a patch. `before` is null for a new one.
MeshEntry patched_mesh(const JsonValue& patch, const MeshEntry* before);
TextureEntry patched_texture(const JsonValue& patch, const TextureEntry* before,
                             const std::filesystem::path& folder, SceneBuilder& scene);
MaterialSlot patched_material(const JsonValue& patch, const MaterialSlot* before, SceneBuilder& scene);
ObjectEntry patched_object(const JsonValue& patch, const ObjectEntry* before, SceneBuilder& scene);
BlockEntry patched_block(const JsonValue& patch, const BlockEntry* before, SceneBuilder& scene);
LightEntry patched_light(const JsonValue& patch, const LightEntry* before, SceneBuilder& scene);

/// The fields of a patch to an object.
Fields object_fields(const JsonValue& patch, bool is_new);
/// Reads `visible`, `casts` and `layers`.
void read_drawable_flags(const Fields& fields, Drawable& entry);
void read_drawable_material(const Fields& fields, Drawable& entry, SceneBuilder& scene);

/// Reads `motion`.
void read_motion(const Fields& owner, std::shared_ptr<const Motion>& field);

/// Reads `texture`, `layer`, `gain` and `tint`.
void read_cookie_fill(const Fields& fields, CookieFill& fill, SceneBuilder& scene);

/// The file that a string names, relative to `folder`. A backslash counts as a slash.
std::filesystem::path named_file(const JsonValue& name, const std::filesystem::path& folder);

}  // namespace shadowbench
