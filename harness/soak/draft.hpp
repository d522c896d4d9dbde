// A scene as the fields that its scenario file would hold. It is cheap to copy and to edit.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scene/budget.hpp"
#include "scene/generating/patterns.hpp"
#include "scene/packing.hpp"
#include "scene/transform.hpp"

namespace shadowbench::soak {

/// In file order. The first three have one entry each, and `top` holds the fields of the file itself.
enum class Section : std::uint8_t {
  top,
  atlas,
  camera,
  meshes,
  textures,
  materials,
  objects,
  blocks,
  lights
};
inline constexpr std::array SECTIONS = {Section::top,     Section::atlas,    Section::camera,
                                        Section::meshes,  Section::textures, Section::materials,
                                        Section::objects, Section::blocks,   Section::lights};

/// An entry's serial number gives both its name and its place in its table.
struct Key {
  Section section = Section::top;
  std::uint32_t serial = 0;

  auto operator<=>(const Key&) const = default;
};

inline constexpr Key TOP{Section::top};
inline constexpr Key ATLAS{Section::atlas};
inline constexpr Key CAMERA{Section::camera};

/// A field of TOP that no file holds: a step loses the atlas where this count rises.
inline constexpr const char* ATLAS_LOSSES = "atlas_losses";

using Numbers = std::vector<float>;
using Placements = std::vector<Transform>;
struct Level {
  /// A built-in one.
  std::string mesh;
  float distance = 0;
};
using Levels = std::vector<Level>;
/// A Key names another entry, and a string is one of the format's own words.
using Value = std::variant<bool, std::uint32_t, float, glm::vec3, Numbers, std::string, Key, Motion, Pattern,
                           Placements, Levels, Packing>;
using Entry = std::map<std::string, Value>;

class Draft {
 public:
  /// Null if there is none. Copies of a draft give the same pointer until one of them edits the entry.
  [[nodiscard]] const Entry* find(Key key) const;
  [[nodiscard]] std::optional<Value> field(Key key, const std::string& name) const;
  template <class T>
  [[nodiscard]] T field_or(Key key, const std::string& name, const T& fallback) const {
    const std::optional<Value> value = field(key, name);
    return value ? std::get<T>(*value) : fallback;
  }
  [[nodiscard]] std::vector<Key> keys(Section section) const;

  void put(Key key, Entry entry);
  /// Makes the entry if need be. With no value, the field goes back to its default.
  void set(Key key, const std::string& name, std::optional<Value> value);
  /// What named the entry falls back to its default, or to a box for a mesh.
  void remove(Key key);

 private:
  std::map<Key, std::shared_ptr<const Entry>> entries_;
};

/// A scenario as whole scenes and not as patches, so that any of them can be dropped and the rest still
/// make sense.
struct Episode {
  /// Each scene stands from its frame until the next one's. The first is on frame 0.
  std::map<std::uint32_t, Draft> scenes;
  std::uint32_t frames = 1;
  Budget budget;

  /// Every entry that some scene holds, in file order.
  [[nodiscard]] std::vector<Key> keys() const;
  [[nodiscard]] std::size_t most_instances(Key block) const;
  /// Objects and the instances of blocks, each counted once however long it exists.
  [[nodiscard]] std::uint32_t objects() const;
  void end_after(std::uint32_t frame);
};

}  // namespace shadowbench::soak
