#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "cookies/fill_queue.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

class Device;
struct FillPipeline;

/// The cookie system of one World. It owns the array and the queue, and turns what a scene says (components,
/// layers set by hand and a step's calls) into calls on them.
class CookiePlayer {
 public:
  /// What a texture slot shows on this frame.
  using ImageOfSlot = std::function<CookieImage(std::uint32_t slot)>;

  /// `warn`, if there is one, hears of every refusal.
  CookiePlayer(Device& device, const FillPipeline& pipeline, ImageOfSlot image_of, CookieWarning warn);
  ~CookiePlayer();

  /// Plays one frame, ending with the loop's turn. It must be given every frame, in order.
  void play(const WorldState& state);

  /// Lights go by their id.
  [[nodiscard]] FillQueue& queue() { return queue_; }
  [[nodiscard]] const FeatureArray& array() const { return *array_; }
  /// Each layer that a fill or a bake has named so far.
  [[nodiscard]] const std::set<std::uint32_t>& asked_layers() const { return asked_layers_; }

 private:
  /// What a component last asked for.
  struct Projected {
    CookieComponent fields;
    std::shared_ptr<const ColorImage> pixels;
    bool live = false;
    std::uint32_t configurations = 0;

    bool operator==(const Projected&) const = default;
  };
  struct Light {
    std::int32_t hand_layer = NO_COOKIE;
    std::optional<Projected> projected;
  };
  struct Texture {
    std::uint32_t slot = 0;
    std::shared_ptr<CookieImage> image;
  };

  void follow_textures(const WorldState& state);
  void follow_lights(const WorldState& state);
  void run_call(const WorldState& state, const CookieCall& call);
  void run_component(const WorldState& state, const LightState& light);
  const Texture& texture(const WorldState& state, const std::string& name);
  FillRequest request(const WorldState& state, const CookieFill& fill);
  void note_answer(std::string_view call, std::uint32_t layer, const std::string& refusal);

  ImageOfSlot image_of_;
  CookieWarning warn_;
  std::unique_ptr<FeatureArray> array_;
  std::unique_ptr<FillRasterizer> rasterizer_;
  FillQueue queue_;
  /// Those that a fill has named.
  std::map<std::string, Texture> textures_;
  /// By id.
  std::map<std::uint32_t, Light> lights_;
  std::set<std::uint32_t> asked_layers_;
};

}  // namespace shadowbench
