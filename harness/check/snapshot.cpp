#include "check/snapshot.hpp"

#include <fmt/format.h>

#include "check/play_limits.hpp"
#include "image/color_files.hpp"
#include "image/depth_files.hpp"
#include "image/depth_pictures.hpp"
#include "io/files.hpp"
#include "render/lit/lit_view.hpp"

namespace shadowbench {

std::vector<std::filesystem::path> write_snapshot(Graphics& graphics,
                                                  const std::shared_ptr<const Scenario>& scenario,
                                                  const Contender& contender, std::uint32_t frame,
                                                  const std::filesystem::path& out,
                                                  const std::function<void(double)>& progress,
                                                  const std::function<void(const std::string&)>& warn) {
  Playback playback(graphics, scenario);
  refuse_oversized_play(graphics, *scenario, playback.state(), {&contender, 1}, frame + 1);
  LitView view(graphics, playback.resources(), [&](const std::string& message) {
    if (warn) warn(fmt::format("frame {}, {}", playback.state().frame, message));
  });
  ShadowMaps shadows(playback, contender.recorder, contender.policy.make());
  for (std::uint32_t played = 0; played <= frame; ++played) {
    if (progress) progress(played / (frame + 1.0));
    view.advance(playback.advance());
    shadows.draw();
  }
  close_policy(&shadows.policy());

  std::vector<std::filesystem::path> files;
  const auto write = [&](const std::string& name, std::string_view bytes) {
    write_file(files.emplace_back(out / name), bytes);
  };
  for (const LightMap& map : read_light_maps(shadows, playback.state())) {
    const DepthImage depths = user_depths(map);
    const std::string name = safe_file_name(map.light.name);
    write(name + ".pfm", encode_pfm(depths));
    // view.png is the camera's, so a light of that name has its first letter escaped.
    write(name == "view" && playback.state().camera ? "%76iew.png" : name + ".png",
          encode_png(depth_preview(depths)));
  }
  if (!playback.state().camera) return files;
  write("view.png", encode_png(view.picture(playback.state(), shadows)));
  const QueueObservation fills = view.cookies().queue().observe();
  if (warn && (fills.queued > 0 || fills.active)) {
    warn(fmt::format("frame {}, a cookie is still being filled, so only a later frame's view shows it",
                     frame));
  }
  return files;
}

}  // namespace shadowbench
