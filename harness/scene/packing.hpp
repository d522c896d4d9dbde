// One square atlas for all maps, in which each light has a size of its own.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <shadow_cache/tile_packer.hpp>

namespace shadowbench {

class JsonValue;
struct Script;

struct Packing {
  /// Texels along one side of the atlas.
  std::uint32_t size = 4096;
  /// The frames for which a light must ask for another size before it gets it.
  std::uint32_t patience = shadow_cache::TilePacker::DEFAULT_PATIENCE;
  /// Point and spot lights that give no size follow their size on screen.
  bool auto_sizes = false;
  /// Tiles count their places from the other side. Changing it moves them all, as compacting an atlas does.
  bool mirrored = false;

  bool operator==(const Packing&) const = default;
};

/// What `--atlas` and `generate.atlas` take.
inline constexpr std::array<std::string_view, 2> ATLAS_KINDS = {"rows", "packed"};

/// What flags put in the place of a scenario's own.
struct PackingFlags {
  std::optional<bool> packed;
  std::optional<std::uint32_t> size;
  bool auto_sizes = false;

  [[nodiscard]] bool any() const { return packed || size || auto_sizes; }
};

/// A size or `auto_sizes` asks for a packed atlas too.
std::optional<Packing> overridden(std::optional<Packing> packing, const PackingFlags& flags);

/// Empty for a power of two, else the cause of an error.
std::string not_a_power_of_two(std::uint32_t size);
std::uint32_t read_power_of_two(const JsonValue& value, std::uint32_t least, std::uint32_t most);

/// Applies a patch to `atlas.packed`.
void patch_packing(const JsonValue& patch, std::optional<Packing>& packing);

/// As a scenario's `atlas` holds it: `"packed": {...}`.
std::string packing_member(const Packing& packing);

/// Packs every frame if the flags say so, or if a point or spot light has a size, or any has "auto". Gives
/// whether any frame is packed.
bool settle_packing(Script& script, const PackingFlags& flags, const std::string& place);

/// Throws InputError for a light whose size in a packed atlas is not a power of two, or can never fit.
void check_packed_sizes(const Script& script, const std::string& place);

}  // namespace shadowbench
