#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "check/faults/faults.hpp"
#include "check/pictures.hpp"
#include "check/twin.hpp"
#include "render/lit/lit_view.hpp"

namespace shadowbench {

/// The cookies and the lit view of the scenario that a twin plays.
class ViewCheck {
 public:
  /// The twin must outlive it. Each warning names the scenario and the frame.
  ViewCheck(Graphics& graphics, const Twin& twin, const std::string& scenario, const CookieWarning& warn,
            const PlantedFault* fault = nullptr);

  /// Call it after each of the twin's steps. It warns of each refusal but those that `expect` asks for.
  void step(const Expectation& expect = {});

  /// Whether a fault is planted in the cookies, so that no view is fit to be a golden.
  [[nodiscard]] bool misled() const { return static_cast<bool>(mislead_); }

  /// The status of each layer asked for so far.
  [[nodiscard]] const std::vector<CookieLayerResult>& layers() const { return layers_; }
  /// How the frame breaks `expect.cookies`. Empty if it doesn't.
  std::string broken_cookies(const Expectation& expect);

  /// The twin's view. Nothing if there is no camera.
  std::optional<GoldenPicture> golden_picture();

  /// How the view through a contender's atlases differs from the twin's, in words. Empty if it doesn't, or
  /// if there is no camera.
  std::string difference(std::size_t contender);
  /// Writes the view with and without the contender's cache into `folder`, apart and side by side.
  std::vector<FailureImages> write_pictures(std::size_t contender, const std::filesystem::path& folder);

 private:
  [[nodiscard]] const WorldState& state() const { return twin_.world().state(); }
  CookieLayerResult layer_result(std::uint32_t layer);
  const ColorImage& uncached_view();
  ColorImage expected_view(std::size_t contender);

  const Twin& twin_;
  CookieEdit mislead_;
  CookieWarning warn_;
  /// This frame's.
  std::vector<std::string> refusals_;
  LitView view_;
  std::vector<CookieLayerResult> layers_;
  /// This frame's, once it is drawn.
  std::optional<ColorImage> uncached_;
};

}  // namespace shadowbench
