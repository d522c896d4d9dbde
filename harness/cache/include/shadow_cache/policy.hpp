#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "shadow_cache/inputs.hpp"
#include "shadow_cache/plan.hpp"
#include "shadow_cache/tile_request.hpp"

namespace shadow_cache {

/// How `precise` or `layered` dealt with one light on one frame. They choose from counts, never from a clock.
enum class Tactic : std::uint8_t {
  /// Nothing in the light's reach changed, or it has no row.
  keep,
  /// The light or the atlas changed, so its casters were found afresh and every face was redrawn.
  rebuild,
  /// Up to four rectangles a face.
  rectangles,
  one_rectangle,
  whole_faces,
  /// So much moves that nothing was compared, and every face with a caster was redrawn.
  untracked,
  /// The same, and the policy took the copies with which to compare again.
  resume,
};

inline constexpr std::array<std::string_view, 7> TACTIC_NAMES = {
    "keep", "rebuild", "rectangles", "one rectangle", "whole faces", "untracked", "resume"};

/// What a policy takes account of, beyond lights with rows. Any policy may read the camera.
struct Abilities {
  /// It plans the frame's Views. If not, it must be shown none.
  bool views = false;
  /// It keeps to the frame's Budget, and lists what it leaves late.
  bool budget = false;
  /// It allocates the tiles of a packed atlas itself, in `Policy::place_tiles`.
  bool tiles = false;

  bool operator==(const Abilities&) const = default;
};

/// Decides what to redraw in one set of atlases, and never draws. Use it from one thread at a time.
class Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  /// Compares the frame with the previous call's and keeps no pointer into it. The caller must carry out
  /// every plan; after dropping one, it advances the atlas generation. The plan lives until the next call.
  virtual const Plan& plan(const FrameInputs& frame) = 0;

  /// Only with Abilities::tiles, and before `plan` on a frame with a packed atlas. Gives a tile to each face
  /// of each request in turn, with a size of 0 where a light has none.
  virtual void place_tiles(const TileFrame& /*frame*/, std::span<Tile> /*tiles*/) {}

  /// Heap memory held between frames, or 0 if the policy does not say.
  [[nodiscard]] virtual std::size_t bytes_kept() const { return 0; }

  /// The latest plan's tactic for each light and then each of the Views, or none if the policy does not say.
  [[nodiscard]] virtual std::span<const Tactic> tactics() const { return {}; }

  /// For an adapter around a policy without Abilities::views: the positions in the latest frame's Views that
  /// it drew uncached in that policy's place, in order.
  [[nodiscard]] virtual std::span<const std::uint32_t> uncached_views() const { return {}; }

  /// The same for as long as the policy lives.
  [[nodiscard]] virtual Abilities abilities() const { return {}; }
};

std::unique_ptr<Policy> make_uncached_policy();
std::unique_ptr<Policy> make_scene_policy();
std::unique_ptr<Policy> make_precise_policy();
std::unique_ptr<Policy> make_layered_policy();

struct BuiltInPolicy {
  std::string_view name;
  std::unique_ptr<Policy> (*make)();
  /// Whether it ever leaves a map as it is.
  bool caches = true;
  /// Whether its plans need a second atlas of the same layout.
  bool static_layer = false;
};

inline constexpr std::array BUILT_IN_POLICIES = {
    BuiltInPolicy{.name = "none", .make = make_uncached_policy, .caches = false},
    BuiltInPolicy{.name = "scene", .make = make_scene_policy},
    BuiltInPolicy{.name = "precise", .make = make_precise_policy},
    BuiltInPolicy{.name = "layered", .make = make_layered_policy, .static_layer = true}};

inline constexpr auto POLICY_NAMES = [] {
  std::array<std::string_view, BUILT_IN_POLICIES.size()> names;
  for (std::size_t index = 0; index < names.size(); ++index) names[index] = BUILT_IN_POLICIES[index].name;
  return names;
}();

/// Null for a name that is not one of POLICY_NAMES.
constexpr const BuiltInPolicy* built_in_policy(std::string_view name) {
  for (const BuiltInPolicy& policy : BUILT_IN_POLICIES) {
    if (policy.name == name) return &policy;
  }
  return nullptr;
}

/// One of POLICY_NAMES, or null for any other name.
std::unique_ptr<Policy> make_policy(std::string_view name);

}  // namespace shadow_cache
