#include "engine/commands/engine_soak.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "check/coverage.hpp"
#include "engine/commands/engine_check.hpp"
#include "io/files.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "soak/played_episode.hpp"
#include "stir/stirrer.hpp"

namespace shadowbench {
namespace {

struct EditGroup {
  std::string_view name;
  /// As soak::edit_kinds names them.
  std::vector<std::string_view> kinds;
};

const std::vector<EditGroup>& edit_groups() {
  static const std::vector<EditGroup> groups = {
      {"moves",
       {"move-object", "place-object", "rotate-object", "scale-object", "mirror-object", "move-out-of-range",
        "move-crowd", "object-motion", "trade-places"}},
      {"additions", {"add-object", "add-and-move", "add-block"}},
      {"removal", {"delete-object", "delete-block"}},
      {"hiding", {"object-visible", "block-visible", "edit-while-hidden"}},
      {"casting", {"object-casts"}},
      {"swaps", {"swap-mesh", "swap-material", "place-and-swap", "block-material"}},
      {"instances", {"move-instance", "resize-block", "block-mesh"}},
      {"layers", {"object-layers", "block-layers", "caster-mask"}},
      {"vertices",
       {"rewrite-vertices", "rewrite-inside-bounds", "rewrite-indices", "rewrite-uvs", "rewrite-alphas"}},
      {"materials",
       {"alpha-mode", "alpha-cutoff", "albedo-alpha", "bind-texture", "scroll-uvs", "scale-uvs", "rotate-uvs",
        "cull-mode", "displace"}},
      {"textures", {"upload-pixels", "resize-texture", "wrap-texture", "live-texture"}},
      {"lights",
       {"add-light", "delete-light", "move-light", "light-range", "turn-spot", "outer-cone", "light-type"}},
  };
  return groups;
}

void keep_to_declared_fields(soak::Episode& episode, const EngineInfo& engine) {
  using soak::Section;
  static const std::map<std::string_view, Section> sections = {
      {"meshes", Section::meshes},   {"textures", Section::textures}, {"materials", Section::materials},
      {"objects", Section::objects}, {"blocks", Section::blocks},     {"lights", Section::lights}};
  for (const EngineField::Place& place : undeclared_places(engine)) {
    if (!sections.contains(place.table)) continue;
    const std::string field(place.key);
    const auto plain =
        place.plain_word.empty() ? std::nullopt : std::optional<soak::Value>(std::string(place.plain_word));
    for (auto& [frame, scene] : episode.scenes) {
      for (const soak::Key key : scene.keys(sections.at(place.table))) {
        if (field.empty()) {
          scene.remove(key);
        } else if (scene.field(key, field)) {
          scene.set(key, field, plain);
        }
      }
    }
  }
}

/// Small and short, since the receivers stand still through an episode and must show all its steps.
soak::Episode invent_episode(const EngineSoakOptions& options, std::uint32_t number) {
  using soak::Section;
  const Budget budget = overridden({}, options.soak.check.overrides.budget);
  soak::Theme theme{.longest_still = budget.max_age + (number % 4 == 0 ? 2 : 1)};
  for (const EditGroup& group : edit_groups()) {
    if (options.edit_groups.empty() || std::ranges::count(options.edit_groups, group.name) > 0)
      theme.kinds.insert(theme.kinds.end(), group.kinds.begin(), group.kinds.end());
  }
  const std::uint32_t face = options.soak.shape.largest_face;
  soak::Stage stage(Dice(options.soak.seed, number), face,
                    {number % 2 == 0 ? soak::Casters::cutouts : soak::Casters::any, true});
  stage.scene.put(soak::ATLAS, {{"point_size", face}, {"spot_size", face}});
  const std::array<std::pair<Section, std::uint32_t>, 6> stock = {
      {{Section::lights, 1 + number % 3},
       {Section::textures, 2},
       {Section::materials, 3},
       {Section::meshes, 2},
       {Section::objects, 6},
       {Section::blocks, number % 5 < 2 ? 1 : 0}}};
  for (const auto& [section, count] : stock) {
    for (std::uint32_t made = 0; made < count; ++made) stage.add(section);
  }
  for (const soak::Key mesh : stage.scene.keys(Section::meshes))
    stage.scene.set(mesh, "in_place", stage.dice.one_in(2));
  // A live texture is an edit on every frame, of a kind that may not have been asked for.
  for (const soak::Key texture : stage.scene.keys(Section::textures))
    stage.scene.set(texture, "live", std::nullopt);
  soak::Episode episode = play_edits(stage, theme, options.soak.shape.frames.value_or(25)).episode;
  for (auto& [frame, scene] : episode.scenes) scene.remove(soak::CAMERA);
  episode.budget = budget;
  return episode;
}

class EngineSoak {
 public:
  EngineSoak(Engine& engine, const EngineSoakOptions& options)
      : engine_(engine), options_(options), limits_(options.soak) {
    result_.seed = limits_.seed;
    result_.largest_face = limits_.shape.largest_face;
    result_.engine.emplace().info = engine.info();
  }

  SoakResult run() {
    if (limits_.scene) prepare_to_stir();
    EngineSoakTally& tally = *result_.engine;
    while (result_.untested.empty() && !result_.failure && (result_.frames == 0 || share_done() < 1)) {
      if (limits_.check.progress)
        limits_.check.progress(share_done(), fmt::format("{} frames", result_.frames));
      play(*next_episode());
    }
    if (result_.untested.empty() && !result_.failure && tally.steps == tally.untested_steps)
      result_.untested = "it ended before any shadow in the engine had changed";
    return std::move(result_);
  }

 private:
  void prepare_to_stir() {
    result_.scene = limits_.scene->file.string();
    const Stirrer& stirrer = stirrer_.emplace(limits_.scene, limits_.check.overrides.allow_outside_files);
    if (!stirrer.lights_see_anything())
      result_.untested =
          "there is nothing to stir: on the scene's last frame, " + why_nothing_is_seen(stirrer.state());
  }

  [[nodiscard]] double share_done() const {
    return std::max(
        limits_.frames ? static_cast<double>(result_.frames) / static_cast<double>(*limits_.frames) : 0,
        limits_.seconds ? clock_.seconds() / *limits_.seconds : 0);
  }

  std::unique_ptr<soak::PlayedEpisode> next_episode() {
    const std::uint32_t number = ++result_.episodes;
    if (stirrer_) {
      StirredScene scene =
          stirrer_->episode(limits_.seed, number, limits_.shape.frames.value_or(limits_.scene->frames + 25));
      keep_to_declared_fields(scene, engine_.info());
      return soak::played_episode(std::move(scene));
    }
    soak::Episode episode = invent_episode(options_, number);
    keep_to_declared_fields(episode, engine_.info());
    return soak::played_episode(std::move(episode),
                                fmt::format("episode {} of seed {}", number, limits_.seed));
  }

  void play(soak::PlayedEpisode& episode) {
    constexpr std::uint32_t MOST_SKIPPED_IN_A_ROW = 30;
    const std::shared_ptr<const Scenario> scenario = episode.load();
    const std::vector<std::string> lacks = unmet_needs(scenario_needs(scenario), engine_.info());
    skipped_ = lacks.empty() ? 0 : skipped_ + 1;
    if (skipped_ == MOST_SKIPPED_IN_A_ROW)
      result_.untested = fmt::format("the adapter lacks {}", fmt::join(lacks, ", "));
    if (skipped_ > 0) return;

    const std::uint64_t frames_left = limits_.frames.value_or(UINT64_MAX) - result_.frames;
    const auto frames = static_cast<std::uint32_t>(std::min<std::uint64_t>(scenario->frames, frames_left));
    const EnginePlay played =
        engine_.play(scenario, {.most_views = 2, .stop_at_failure = true, .frames = frames});
    const std::optional<std::uint32_t> faulty = played.faulty_frame();
    result_.frames += faulty || played.error ? std::min<std::size_t>(played.frames.size(), frames) : frames;
    result_.seconds = clock_.seconds();
    for (std::uint32_t frame = 0; frame < played.frames.size(); ++frame) tally_step(played, frame);
    if (played.error || faulty) {
      const auto frame = faulty.value_or(static_cast<std::uint32_t>(played.frames.size()));
      episode.end_after(std::min(frame, frames - 1));
      investigate(episode,
                  {.kind = faulty ? "stale" : "policy",
                   .frame = frame,
                   .message = faulty ? printable(engine_.name()) + " " + played.frames[frame].fault->cause
                                     : *played.error});
    }
  }

  void tally_step(const EnginePlay& played, std::uint32_t frame) {
    if (!played.is_step(frame)) return;
    ++result_.engine->steps;
    if (!played.frames[frame].shown) {
      ++result_.engine->untested_steps;
      return;
    }
    for (const LightFaces& light : played.survey.frames[frame].changed)
      result_.changed_faces += light.faces.size();
    for (const std::string_view kind : played.survey.edit_kinds[frame]) ++result_.edits[std::string(kind)];
  }

  void investigate(soak::PlayedEpisode& episode, const Failure& seen) {
    SoakFailure failure{.cache = engine_.name(), .episode = result_.episodes};
    const std::string stem =
        (limits_.check.out / fmt::format("soak-{}engine-{}-{}",
                                         stirrer_ ? safe_file_name(limits_.scene->name) + "-" : "",
                                         limits_.seed, failure.episode))
            .string();
    // Saved first, so that the case outlives a run that is stopped while it shrinks.
    failure.original = episode.save(stem + "-original.json");
    const Stopwatch clock;
    const auto may_go_on = [&] {
      if (clock.seconds() >= limits_.shrink_seconds) return false;
      if (limits_.check.progress)
        limits_.check.progress(clock.seconds() / limits_.shrink_seconds, "shrinking");
      return true;
    };
    const ShrinkOutcome shrunk =
        episode.shrink([&](const auto& smaller) { return failing_frame(smaller, seen.kind); }, may_go_on);
    failure.shrunk = episode.save(stem + ".json");
    failure.trials = shrunk.trials;
    failure.minimal = shrunk.minimal;

    EngineCheckOptions again;
    again.check = limits_.check;
    const std::array scenarios = {load_scenario(failure.shrunk.file, again.check.overrides)};
    const std::vector<Failure> failures =
        check_in_engine(engine_, scenarios, again).scenarios.front().failures;
    failure.confirmed = !failures.empty();
    failure.detail = failure.confirmed ? failures.front() : seen;
    result_.failure = std::move(failure);
  }

  std::optional<std::uint32_t> failing_frame(const std::shared_ptr<const Scenario>& scenario,
                                             std::string_view kind) {
    if (!unmet_needs(scenario_needs(scenario), engine_.info()).empty()) return std::nullopt;
    const EnginePlay played = engine_.play(scenario, {.most_views = 2, .stop_at_failure = true});
    std::optional<std::uint32_t> frame;
    if (kind == "stale") frame = played.faulty_frame();
    if (kind == "policy" && played.error) frame = static_cast<std::uint32_t>(played.frames.size());
    return frame ? std::optional(std::min(*frame, scenario->frames - 1)) : std::nullopt;
  }

  Engine& engine_;
  const EngineSoakOptions& options_;
  const SoakOptions& limits_;
  std::optional<Stirrer> stirrer_;
  /// Episodes in a row that needed what the adapter lacks.
  std::uint32_t skipped_ = 0;
  SoakResult result_;
  Stopwatch clock_;
};

}  // namespace

std::vector<std::string_view> edit_group_names() {
  std::vector<std::string_view> names(edit_groups().size());
  std::ranges::transform(edit_groups(), names.begin(), &EditGroup::name);
  return names;
}

SoakResult soak_engine(Engine& engine, const EngineSoakOptions& options) {
  return EngineSoak(engine, options).run();
}

}  // namespace shadowbench
