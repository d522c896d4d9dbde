#pragma once

#include <memory>

#include "cookies/cookie_player.hpp"
#include "image/image.hpp"
#include "render/playback.hpp"

namespace shadowbench {

class LitPass;

/// What one World's camera sees, with the cookies that its spots throw.
class LitView {
 public:
  /// `resources` must outlive the view, and be in sync with each state that it is given.
  LitView(Graphics& graphics, const SceneResources& resources, CookieWarning warn = {});
  ~LitView();

  /// Plays the frame's cookies. It must be given every frame, in order, drawn or not.
  void advance(const WorldState& state) { cookies_.play(state); }

  /// Draws the frame last advanced to, which must have a camera, with the maps that `shadows` holds for it.
  /// Throws InputError, with the numbers, if the view is past the device's limits.
  WorkCost draw(const WorldState& state, const ShadowMaps& shadows);
  /// Draws, and reads the picture back.
  ColorImage picture(const WorldState& state, const ShadowMaps& shadows);

  [[nodiscard]] CookiePlayer& cookies() { return cookies_; }

 private:
  Graphics& graphics_;
  const SceneResources& resources_;
  CookiePlayer cookies_;
  /// Made by the first draw.
  std::unique_ptr<LitPass> pass_;
};

}  // namespace shadowbench
