#include "measure/view_bench.hpp"

#include <algorithm>
#include <functional>

#include "image/color_files.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/stopwatch.hpp"
#include "render/lit/lit_view.hpp"

namespace shadowbench {
namespace {

/// A scenario played until its script has ended and no fill is under way. No shadow is drawn on the way.
struct SettledScene {
  SettledScene(Graphics& graphics, const std::shared_ptr<const Scenario>& scenario)
      : playback(graphics, scenario), view(graphics, playback.resources()) {
    // A live texture's fills never end. This is long enough to fill every layer once.
    constexpr std::uint32_t MOST_SETTLING_FRAMES = 600;
    const std::uint32_t last_step = scenario->steps.empty() ? 0 : scenario->steps.back().frame;
    for (;;) {
      const WorldState& state = playback.advance();
      view.advance(state);
      fills = view.cookies().queue().observe();
      const bool idle = fills.queued == 0 && !fills.active;
      if (state.frame >= last_step + (idle ? 0 : MOST_SETTLING_FRAMES)) return;
    }
  }

  Playback playback;
  LitView view;
  QueueObservation fills;
};

WorkTimes sample_work(double seconds, const std::function<WorkCost()>& run) {
  constexpr std::size_t MOST_SAMPLES = 1000;
  SampleBlocks cpu_us;
  SampleBlocks gpu_us;
  const Stopwatch clock;
  while (cpu_us.size() < FEWEST_FOR_INTERVAL || (clock.seconds() < seconds && cpu_us.size() < MOST_SAMPLES)) {
    const WorkCost cost = run();
    cpu_us.push_back({cost.cpu_us});
    gpu_us.push_back({cost.gpu_us});
  }
  return {static_cast<std::uint32_t>(cpu_us.size()), summarize(cpu_us), summarize(gpu_us)};
}

}  // namespace

ViewTimes time_view(Graphics& graphics, const std::shared_ptr<const Scenario>& scenario, double seconds) {
  ViewTimes times;
  SettledScene scene(graphics, scenario);
  if (scene.fills.written > 0) {
    times.fills = scene.fills.written;
    times.fill = sample_work(seconds, [&] {
      const QueueObservation fills = SettledScene(graphics, scenario).fills;
      const auto count = static_cast<double>(fills.written);
      return WorkCost{fills.cost.cpu_us / count, fills.cost.gpu_us / count};
    });
  }

  const WorldState& state = scene.playback.state();
  if (!state.camera) return times;
  ShadowMaps shadows(scene.playback, RecorderKind::indirect);
  shadows.draw();
  scene.view.draw(state, shadows);
  times.width = state.camera->width;
  times.height = state.camera->height;
  times.lit_pass = sample_work(seconds, [&] { return scene.view.draw(state, shadows); });
  return times;
}

std::string write_scene_picture(Graphics& graphics, const std::shared_ptr<const Scenario>& scenario,
                                const std::filesystem::path& folder) {
  Playback playback(graphics, scenario);
  LitView view(graphics, playback.resources());
  const WorldState& state = playback.advance();
  if (!state.camera) return "";
  view.advance(state);
  ShadowMaps shadows(playback, RecorderKind::indirect);
  shadows.draw();
  // About as the report shows it, or twice that where pixels are cheap.
  const std::uint32_t widest = graphics.info().is_software() ? 352 : 704;
  WorldState framed = state;
  if (Camera& camera = framed.camera.value(); camera.width > widest) {
    camera.height = std::max(camera.height * widest / camera.width, 1U);
    camera.width = widest;
  }
  ColorImage picture;
  try {
    picture = view.picture(framed, shadows);
  } catch (const InputError&) {
    return "";  // The timings stand without it.
  }
  const std::filesystem::path file = folder / "timed-scene.png";
  write_file(file, encode_png(picture));
  return file.string();
}

}  // namespace shadowbench
