#include "check/snapshot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "check/atlas_picture.hpp"
#include "check/play_limits.hpp"
#include "image/color_files.hpp"
#include "image/depth_files.hpp"
#include "image/depth_pictures.hpp"
#include "io/files.hpp"
#include "render/lit/lit_view.hpp"

namespace shadowbench {
namespace {

std::string cascades_json(const LightMap& map) {
  std::vector<std::string> entries;
  for (std::uint32_t face = 0; face < map.faces.size(); ++face) {
    const shadow_cache::Cascade& cascade = map.faces[face].cascade;
    entries.push_back(fmt::format(
        R"(  {{"name": "{}", "origin": [{}], "right": [{}], "down": [{}], "forward": [{}], "width": {}, "depth": {}}})",
        face_name(map.light, face), fmt::join(cascade.origin, ", "), fmt::join(cascade.axes.right, ", "),
        fmt::join(cascade.axes.down, ", "), fmt::join(cascade.axes.forward, ", "), cascade.width,
        cascade.depth));
  }
  return fmt::format("[\n{}\n]\n", fmt::join(entries, ",\n"));
}

}  // namespace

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
  std::vector<shadow_cache::Redraw> redraws;
  for (std::uint32_t played = 0; played <= frame; ++played) {
    if (progress) progress(played / (frame + 1.0));
    view.advance(playback.advance());
    redraws = shadows.draw().plan->redraws;
  }
  close_policy(&shadows.policy());

  std::vector<std::filesystem::path> files;
  const auto write = [&](const std::string& name, std::string_view bytes) {
    write_file(files.emplace_back(out / name), bytes);
  };
  const std::vector<LightMap> maps = read_light_maps(shadows);
  const std::optional<ColorImage> atlas = atlas_picture(shadows.views(), maps, redraws);
  for (const LightMap& map : maps) {
    const DepthImage depths = user_depths(map);
    const std::string name = safe_file_name(map.light.name);
    write(name + ".pfm", encode_pfm(depths));
    // A light with the name of another picture has its first letter escaped.
    const bool taken = (name == "view" && playback.state().camera) || (name == "atlas" && atlas);
    write((taken ? fmt::format("%{:X}{}", int{name[0]}, name.substr(1)) : name) + ".png",
          encode_png(depth_preview(depths)));
    if (map.light.sun) write(name + ".views.json", cascades_json(map));
  }
  if (atlas) write("atlas.png", encode_png(*atlas));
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
