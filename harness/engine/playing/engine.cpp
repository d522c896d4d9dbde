#include "engine/playing/engine.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "check/frame_report.hpp"
#include "engine/playing/probe.hpp"
#include "engine/playing/readings.hpp"
#include "engine/viewing/placement.hpp"
#include "io/errors.hpp"

namespace shadowbench {
namespace {

/// Plays a scenario through one view.
class ViewPlay {
 public:
  ViewPlay(Adapter& adapter, const std::shared_ptr<const Scenario>& scenario, const ScenarioNeeds& needs,
           const EngineView& view, const Survey& survey, const EnginePlayOptions& options)
      : adapter_(adapter),
        view_(view),
        survey_(survey),
        options_(options),
        max_age_(scenario->budget.max_age),
        player_(scenario, needs, adapter.folder()),
        ages_(view.receivers.size(), needs.lights) {
    adapter.set_view(view, needs);
  }

  /// Adds what this view finds on the next frame to what others found.
  void play(EngineFrame& result) {
    const bool is_first = played_++ == 0;
    const bool is_scripted = played_ <= survey_.frames.size();
    const EngineScene& scene = is_scripted ? player_.next() : player_.scene();
    const bool edited = adapter_.edit(EngineStage::cached, scene) || is_first;
    const EnginePicture cached = adapter_.draw(EngineStage::cached);
    if (edited || options_.counting_camera) result.shown = (draw_twin(scene) && !is_first) || result.shown;
    if (cached.draws && twin_.draws && plain_.draws && options_.counting_camera) {
      const auto beyond_plain = [this](std::uint64_t draws) {
        return static_cast<double>(draws - std::min(draws, *plain_.draws));
      };
      result.draws = {beyond_plain(*cached.draws), beyond_plain(*twin_.draws)};
    }
    if (is_first || !edited || !rebuilt_for_fault(scene, result)) judge(cached, result);
  }

 private:
  /// Gives whether the shadows changed.
  bool draw_twin(const EngineScene& scene) {
    const Readings before = std::exchange(right_, {});
    const Readings unshadowed_before = unshadowed_;
    twin_ = adapter_.draw_uncached(EngineStage::twin, scene);
    right_ = read_receivers(view_, twin_.image);

    const EngineScene plain = player_.without_shadows();
    const bool relit = played_ == 1 || !scene_changes(lights_, plain.lights_alone()).empty();
    lights_ = plain.lights_alone();
    if (relit || options_.counting_camera) {
      adapter_.edit(EngineStage::plain, options_.counting_camera ? plain : lights_);
      plain_ = adapter_.draw(EngineStage::plain);
      unshadowed_ = read_receivers(view_, plain_.image);
    }
    if (!relit) return before != right_;
    ages_.forget_held_colors();
    return in_shadow(before, unshadowed_before) != in_shadow(right_, unshadowed_);
  }

  /// An invalidated stage shares all but its maps with the cached one, such as stale bounds.
  bool rebuilt_for_fault(const EngineScene& scene, EngineFrame& result) {
    constexpr std::size_t RECEIVERS_PER_SLOT_DIFFERENCE = 20;
    EnginePicture fresh = adapter_.draw_anew(EngineStage::fresh, scene);
    if (readings_unlike_twin(fresh).empty()) return false;
    // A new stage may give a light another slot of its atlas, where edges round differently and a filter
    // reads other neighbours. So casters are judged under the twin's own lights, and lights by many
    // receivers.
    adapter_.edit(EngineStage::twin, scene.lights_alone());
    if (EnginePicture recast = adapter_.draw_uncached(EngineStage::twin, scene);
        !readings_unlike_twin(recast).empty()) {
      fresh = std::move(recast);
    } else if (readings_unlike_twin(fresh).size() * RECEIVERS_PER_SLOT_DIFFERENCE <= view_.receivers.size()) {
      return false;
    }
    const ReadingIndices wrong = readings_unlike_twin(fresh);
    note_fault("differs from a newly built scene even when invalidated, in", wrong, fresh, twin_, result);
    result.fault->survives_invalidation = true;
    adapter_.draw_anew(EngineStage::cached, scene);
    twin_ = adapter_.draw_anew(EngineStage::twin, scene);
    right_ = read_receivers(view_, twin_.image);
    result.shown = true;
    ages_.start_again(right_);
    return true;
  }

  [[nodiscard]] ReadingIndices readings_unlike_twin(const EnginePicture& picture) const {
    constexpr int FORGIVEN_LEVELS = 1;
    return differing_readings(read_receivers(view_, picture.image), right_, FORGIVEN_LEVELS);
  }

  void judge(const EnginePicture& cached, EngineFrame& result) {
    const ReadingAges::Verdict verdict = ages_.next(right_, read_receivers(view_, cached.image), max_age_);
    add_stale_faces(verdict.stale, result.stale);
    if (verdict.failed.empty()) {
      result.ages += verdict.ages;
      return;
    }
    const std::string how = max_age_ == 0   ? "is stale in"
                            : verdict.wrong ? "is wrong in"
                                            : fmt::format("is later than --max-age {} in", max_age_);
    note_fault(how, verdict.failed, twin_, cached, result);
    if (verdict.wrong && max_age_ > 0) {
      result.fault->staleness.verdict = Staleness::WRONG;
    } else if (!options_.stop_at_failure && !std::exchange(diagnosed_, true)) {
      result.fault->staleness = wait_for_repair(verdict.ages.worst);
    }
    adapter_.invalidate(EngineStage::cached);
    adapter_.draw(EngineStage::cached);
    ages_.start_again(right_);
  }

  /// An engine's frames are slow, so one that is not repaired within a few gets no verdict.
  Staleness wait_for_repair(std::uint32_t age) {
    constexpr std::uint32_t PATIENCE = 4;
    for (std::uint32_t late_by = age; late_by < age + PATIENCE; ++late_by) {
      if (read_receivers(view_, adapter_.draw(EngineStage::cached).image) == right_)
        return {std::string(Staleness::LATE), late_by, late_by};
    }
    return {};
  }

  void add_stale_faces(const ReadingIndices& readings, std::vector<LightFaces>& faces) const {
    add_faces_read(view_, readings, player_.state(), survey_.lights, faces);
  }

  void note_fault(std::string_view how, const ReadingIndices& wrong, const EnginePicture& expected,
                  const EnginePicture& actual, EngineFrame& result) const {
    add_stale_faces(wrong, result.stale);
    std::vector<glm::dvec3> places = places_read(view_, wrong);
    if (result.fault && result.fault->places.size() >= places.size()) return;
    std::vector<LightFaces> faces;
    add_stale_faces(wrong, faces);
    EngineFault& fault = result.fault.emplace();
    fault.cause = fmt::format("{} light {} ({} of {} receivers)", how, faces_text(faces), places.size(),
                              view_.receivers.size());
    fault.places = std::move(places);
    fault.expected = expected.image;
    fault.actual = actual.image;
  }

  Adapter& adapter_;
  const EngineView& view_;
  const Survey& survey_;
  const EnginePlayOptions& options_;
  std::uint32_t max_age_;
  bool diagnosed_ = false;
  ScenePlayer player_;
  ReadingAges ages_;
  std::uint32_t played_ = 0;
  EngineScene lights_;
  EnginePicture twin_;
  EnginePicture plain_;
  /// Of those two pictures.
  Readings right_;
  Readings unshadowed_;
};

}  // namespace

std::optional<std::uint32_t> EnginePlay::faulty_frame(std::uint32_t from) const {
  for (std::uint32_t frame = from; frame < frames.size(); ++frame) {
    if (frames[frame].fault) return frame;
  }
  return std::nullopt;
}

Engine::Engine(Graphics& graphics, EngineOptions options)
    : graphics_(graphics), options_(std::move(options)), comparer_(graphics) {
  try {
    info_ = adapter().info();
  } catch (const PolicyError& error) {
    throw InputError(error.what());
  }
}

Adapter& Engine::adapter() {
  if (!adapter_ || !adapter_->alive()) adapter_.emplace(options_);
  return *adapter_;
}

EnginePlay Engine::play(const std::shared_ptr<const Scenario>& scenario, const EnginePlayOptions& options) {
  EnginePlay played;
  const std::uint32_t scripted = options.frames.value_or(scenario->frames);
  played.survey = survey_scenario(graphics_, comparer_, scenario, scripted);
  const std::vector<EngineView> views =
      options.counting_camera ? std::vector{view_through(*options.counting_camera, played.survey)}
                              : place_views(played.survey, options.most_views);
  if (views.empty()) return played;

  const ScenarioNeeds needs = scenario_needs(scenario);
  played.frames.resize(scripted + still_frames(scenario->budget));
  std::size_t frame = 0;
  try {
    if (!invalidate_is_proved_) {
      if (const std::string problem = Probe(adapter()).dead_invalidate(); !problem.empty())
        adapter().fail(problem);
      invalidate_is_proved_ = true;
    }
    for (const EngineView& view : views) {
      frame = 0;
      for (ViewPlay play(adapter(), scenario, needs, view, played.survey, options);
           frame < played.frames.size(); ++frame) {
        play.play(played.frames[frame]);
        if (options.stop_at_failure && played.frames[frame].fault) played.frames.resize(frame + 1);
      }
    }
  } catch (const PolicyError& error) {
    played.error = error.what();
    played.frames.resize(frame);
  }
  return played;
}

}  // namespace shadowbench
