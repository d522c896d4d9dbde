// For the tests.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <glm/vec3.hpp>

#include "render/lit/lit_view.hpp"
#include "scene/load.hpp"
#include "testing/test_graphics.hpp"

namespace shadowbench {

inline glm::vec3 linear_color(Rgba pixel) {
  const auto linear = [](std::uint8_t level) {
    const float value = static_cast<float>(level) / 255;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  };
  return {linear(pixel.r), linear(pixel.g), linear(pixel.b)};
}

/// Plays a scenario through the lit view, with no cache.
class LitStage {
 public:
  /// It looks straight down on the square from -4 to 4, eight pixels to a unit.
  static constexpr const char* OVERHEAD_CAMERA =
      R"("camera": {"position": [0, 10, 0], "target": [0, 0, 0], "fov": 43.6028, "size": [64, 64], "ambient": 0},)";
  static constexpr const char* FLOOR = R"("floor": {"mesh": "plane", "scale": [20, 1, 20]})";

  /// `members` are the scenario's, without its braces.
  explicit LitStage(const std::string& members)
      : playback_(test_graphics(), parse_scenario("{" + members + "}", "stage.json")) {
    go_to(0);
  }

  LitStage& go_to(std::uint32_t frame) {
    while (playback_.frames_played() <= frame) {
      view_.advance(playback_.advance());
      picture_ = {};
    }
    return *this;
  }

  const ColorImage& picture() {
    if (picture_.pixels.empty()) {
      shadows_.draw();
      picture_ = view_.picture(playback_.state(), shadows_);
    }
    return picture_;
  }

  /// The linear colour of the pixel that shows (x, 0, z) to the overhead camera.
  glm::vec3 floor_at(float x, float z) {
    return linear_color(
        picture().at(static_cast<std::uint32_t>(32 - 8 * x), static_cast<std::uint32_t>(32 - 8 * z)));
  }

  FillQueue& cookies() { return view_.cookies().queue(); }

  std::vector<std::string> warnings;

 private:
  Playback playback_;
  ShadowMaps shadows_{playback_, RecorderKind::direct};
  LitView view_{test_graphics(), playback_.resources(),
                [this](const std::string& text) { warnings.push_back(text); }};
  ColorImage picture_;
};

}  // namespace shadowbench
