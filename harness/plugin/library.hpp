// A plug-in in this process, with nothing between it and the program's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <shadow_cache/plugin.h>
#include <shadow_cache/policy.hpp>

namespace shadowbench {

/// The most that one plan may hold.
inline constexpr std::uint32_t MAX_PLUGIN_REDRAWS = 1U << 20;
inline constexpr std::uint32_t MAX_PLUGIN_CASTERS = 1U << 27;

/// What a plug-in is being asked to do.
struct PluginCall {
  enum class Stage : std::uint32_t { load, create, update, destroy, unload, place_tiles };
  Stage stage = Stage::load;
  std::uint32_t frame = 0;

  /// Such as "on frame 3".
  [[nodiscard]] std::string text() const;
};

/// What a status from waitpid says, such as "crashed with signal 11 (Segmentation fault)".
std::string ending_text(int wait_status);
std::string hang_text(double timeout_seconds);

/// What the answer of shadow_cache_plugin_abilities says.
inline shadow_cache::Abilities abilities_of(std::uint32_t bits) {
  return {.views = (bits & SHADOW_CACHE_PLUGIN_VIEWS) != 0,
          .budget = (bits & SHADOW_CACHE_PLUGIN_BUDGET) != 0,
          .tiles = (bits & SHADOW_CACHE_PLUGIN_TILES) != 0};
}

/// Every failure here is a PolicyError whose message follows the plug-in's name.
class PluginLibrary {
 public:
  explicit PluginLibrary(const std::filesystem::path& file);

  [[nodiscard]] void* create() const;
  [[nodiscard]] std::uint32_t ability_bits() const { return ability_bits_.value_or(0); }
  /// First takes from the frame what the plug-in has not said that it knows.
  void update(void* policy, shadow_cache_frame& frame, std::uint32_t frame_number,
              shadow_cache::Plan& plan) const;
  void place_tiles(void* policy, const shadow_cache::TileFrame& frame, std::uint32_t frame_number,
                   std::span<shadow_cache::Tile> tiles) const;
  /// An exception ends the process, as it would from an engine's destructor.
  void destroy(void* policy) const noexcept { destroy_(policy); }
  [[nodiscard]] std::size_t bytes_kept(const void* policy) const {
    return bytes_kept_ != nullptr ? bytes_kept_(policy) : 0;
  }

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
  decltype(&shadow_cache_plugin_create) create_ = nullptr;
  decltype(&shadow_cache_plugin_update) update_ = nullptr;
  decltype(&shadow_cache_plugin_destroy) destroy_ = nullptr;
  decltype(&shadow_cache_plugin_bytes_kept) bytes_kept_ = nullptr;
  decltype(&shadow_cache_plugin_place_tiles) place_tiles_ = nullptr;
  /// Nothing if it does not declare any.
  std::optional<std::uint32_t> ability_bits_;
};

}  // namespace shadowbench
