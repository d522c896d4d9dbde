#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <glm/vec3.hpp>

#include "gpu/work_cost.hpp"

namespace shadowbench {

class FeatureArray;
class FillRasterizer;
struct CookieImage;

inline constexpr std::int32_t NO_COOKIE = -1;

enum class FillState : std::uint8_t { none, queued, rasterizing, copying, written, refused };
std::string_view fill_state_name(FillState state);

struct FillRequest {
  /// The queue keeps no image alive: one that is released before it is rasterized is refused.
  std::weak_ptr<const CookieImage> image;
  std::uint32_t layer = 0;
  float gain = 1;
  glm::vec3 tint{1};
};

/// The layer, or the reason why there is none.
struct FillAnswer {
  std::optional<std::uint32_t> layer;
  std::string reason;
};

struct LayerStatus {
  /// Of the latest fill asked for.
  FillState state = FillState::none;
  std::string reason;
  bool filled = false;
};

struct QueueObservation {
  struct Active {
    std::uint32_t layer = 0;
    FillState state = FillState::none;
  };
  /// Fills that wait, without the active one.
  std::size_t queued = 0;
  std::optional<Active> active;
  std::uint64_t turns = 0;
  std::uint64_t rasterized = 0;
  std::uint64_t written = 0;
  /// At the call or later.
  std::uint64_t refused = 0;
  std::uint32_t configurations = 0;
  /// The sum over the written fills.
  WorkCost cost;
};

using CookieWarning = std::function<void(const std::string& message)>;

/// Writes cookies into the feature array, first in, first out and one at a time, and knows which layer each
/// light shows. A frame is `begin_frame` and then one `turn`; other calls may come before or after the turn.
class FillQueue {
 public:
  /// `warn`, if there is one, hears of each refusal that comes too late for its caller.
  FillQueue(FeatureArray& array, FillRasterizer& rasterizer, CookieWarning warn = {});

  void begin_frame();
  /// Moves the active fill on by one state, and starts the next if that ends it.
  void turn();

  /// Configures the array, and refuses the fills whose layer that removes.
  void configure(std::uint32_t resolution, std::uint32_t layers);

  FillAnswer fill(const FillRequest& request) { return enqueue(request, std::nullopt); }
  /// Also points the light at the layer, once that is written.
  FillAnswer project(std::uint32_t light, const FillRequest& request) { return enqueue(request, light); }
  /// Detaches the light, and cancels each pointing of it that is still to come. The fills go on.
  void clear(std::uint32_t light);
  /// Points the light by hand, at once, whatever the layer holds.
  void point(std::uint32_t light, std::int32_t layer) { pointed_[light] = layer; }

  /// NO_COOKIE for a light that is not pointed.
  [[nodiscard]] std::int32_t layer_of(std::uint32_t light) const;
  /// Whether just this projection still waits to be rasterized.
  [[nodiscard]] bool waiting(std::uint32_t light, const FillRequest& request) const;
  /// Why the array has no such layer. Empty if it has.
  [[nodiscard]] std::string missing_layer(std::uint32_t layer) const;

  /// It consults the array, so `written` and `filled` come together, before the frame's turn or after.
  LayerStatus status(std::uint32_t layer);
  [[nodiscard]] QueueObservation observe() const;

 private:
  struct Fill {
    std::uint64_t number = 0;
    std::uint64_t asked_on = 0;
    FillRequest request;
    std::optional<std::uint32_t> light;
    FillState state = FillState::queued;
    WorkCost cost;
  };
  struct Latest {
    std::uint64_t number = 0;
    FillState state = FillState::none;
    std::string reason;
  };

  FillAnswer enqueue(const FillRequest& request, std::optional<std::uint32_t> light);
  void start_next();
  bool rasterize(Fill& fill);
  void start_copy(Fill& fill);
  void settle_copy();
  void enter(Fill& fill, FillState state);
  void refuse(const Fill& fill, const std::string& reason);
  void report(const Fill& fill, FillState state, const std::string& reason);

  FeatureArray& array_;
  FillRasterizer& rasterizer_;
  CookieWarning warn_;
  std::uint64_t frame_ = 0;
  std::uint64_t asked_ = 0;
  std::deque<Fill> queue_;
  std::optional<Fill> active_;
  /// By layer.
  std::map<std::uint32_t, Latest> latest_;
  /// By light.
  std::map<std::uint32_t, std::int32_t> pointed_;
  QueueObservation counters_;
};

}  // namespace shadowbench
