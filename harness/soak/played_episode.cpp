#include "soak/played_episode.hpp"

#include <utility>

#include "io/files.hpp"
#include "scene/load.hpp"
#include "scene/world.hpp"
#include "soak/episode_file.hpp"
#include "soak/shrink.hpp"

namespace shadowbench::soak {
namespace {

class InventedEpisode : public PlayedEpisode {
 public:
  InventedEpisode(Episode episode, std::string name) : episode_(std::move(episode)), name_(std::move(name)) {}

  [[nodiscard]] std::shared_ptr<const Scenario> load() const override {
    return parse_scenario(episode_file(episode_).text, name_);
  }

  [[nodiscard]] SoakCase save(const std::filesystem::path& file) const override {
    const EpisodeFile written = episode_file(episode_);
    write_file(file, written.text);
    return {file.string(), episode_.frames, written.steps, episode_.objects()};
  }

  void end_after(std::uint32_t frame) override { episode_.end_after(frame); }

  ShrinkOutcome shrink(const ScenarioTrial& fails, const std::function<bool()>& may_go_on) override {
    Shrunk shrunk = soak::shrink(
        std::move(episode_), [&](const std::string& text) { return fails(parse_scenario(text, name_)); },
        may_go_on);
    episode_ = std::move(shrunk.episode);
    return {shrunk.trials, shrunk.minimal};
  }

 private:
  Episode episode_;
  std::string name_;
};

class StirredEpisode : public PlayedEpisode {
 public:
  explicit StirredEpisode(StirredScene scene) : scene_(std::move(scene)) {}

  [[nodiscard]] std::shared_ptr<const Scenario> load() const override { return scene_.load(); }

  [[nodiscard]] SoakCase save(const std::filesystem::path& file) const override {
    scene_.save(file);
    const std::shared_ptr<const Scenario> scenario = load();
    return {file.string(), scene_.frames, static_cast<std::uint32_t>(scenario->steps.size()),
            static_cast<std::uint32_t>(World(scenario).state().casters.models.size())};
  }

  void end_after(std::uint32_t frame) override { scene_.end_after(frame); }

  ShrinkOutcome shrink(const ScenarioTrial& fails, const std::function<bool()>& may_go_on) override {
    return shadowbench::shrink(scene_, fails, may_go_on);
  }

 private:
  StirredScene scene_;
};

}  // namespace

std::unique_ptr<PlayedEpisode> played_episode(Episode invented, std::string name) {
  return std::make_unique<InventedEpisode>(std::move(invented), std::move(name));
}

std::unique_ptr<PlayedEpisode> played_episode(StirredScene stirred) {
  return std::make_unique<StirredEpisode>(std::move(stirred));
}

}  // namespace shadowbench::soak
