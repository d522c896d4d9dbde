#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <glm/vec3.hpp>

#include "gpu/device_image.hpp"
#include "gpu/metered_commands.hpp"

namespace shadowbench {

/// Half floats keep values above 1, and every device can filter them.
inline constexpr VkFormat FEATURE_FORMAT = VK_FORMAT_R16G16B16A16_SFLOAT;

enum class CopyState : std::uint8_t { pending, finished, lost };

/// The texture array that cookies share with other features. It hands out no layers and knows no owners.
///
/// A copy is recorded on one frame, and is run and waited for when the array is first consulted on a later
/// one. So it takes the same number of frames on every device, and no picture shows it before it is reported.
class FeatureArray {
 public:
  explicit FeatureArray(Device& device);

  /// Makes the array afresh, all black, and loses a pending copy. Throws InputError, changing nothing, if the
  /// device cannot hold it.
  void configure(std::uint32_t resolution, std::uint32_t layers);
  void begin_frame() { copy_due_ = copy_ == CopyState::pending; }

  /// Writes one colour over a layer below the count, at once.
  void bake(std::uint32_t layer, glm::vec3 color);

  /// Starts to copy a transfer source of the array's resolution and format, which must stay as it is while
  /// the copy is pending. There is one copy at a time.
  void start_copy(const DeviceImage& source, std::uint32_t layer);
  /// Of the latest copy.
  CopyState copy_state();
  /// Of the latest copy that finished.
  [[nodiscard]] WorkCost copy_cost() const { return copy_cost_; }

  /// Whether anything has been written to the layer since the last `configure`.
  bool filled(std::uint32_t layer);

  /// Both are 0 until the first `configure`.
  [[nodiscard]] std::uint32_t resolution() const { return resolution_; }
  [[nodiscard]] std::uint32_t layers() const { return static_cast<std::uint32_t>(filled_.size()); }
  [[nodiscard]] std::uint32_t configurations() const { return configurations_; }

  /// Ready to be sampled. Until the first `configure` it is one black texel, so that it can be bound.
  [[nodiscard]] const DeviceImage& image() const { return *image_; }

 private:
  void make_black_image(std::uint32_t resolution, std::uint32_t layers);
  void finish_due_copy();

  Device& device_;
  std::optional<DeviceImage> image_;
  std::uint32_t resolution_ = 0;
  std::vector<bool> filled_;
  std::uint32_t configurations_ = 0;

  MeteredCommands copy_commands_;
  CopyState copy_ = CopyState::finished;
  std::uint32_t copy_layer_ = 0;
  bool copy_due_ = false;
  WorkCost copy_cost_;
};

}  // namespace shadowbench
