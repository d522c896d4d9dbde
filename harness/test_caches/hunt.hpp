// For the tests: playing the wrong caches' plug-ins against the twin until each leaves a stale texel.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>

#include "check/twin.hpp"
#include "plugin/plugin_policy.hpp"
#include "scene/frame_views.hpp"
#include "scene/load.hpp"
#include "soak/episode_file.hpp"
#include "soak/episodes.hpp"
#include "test_caches/cache.hpp"
#include "test_caches/view_cache.hpp"
#include "testing/folders.hpp"

namespace shadowbench {

inline std::string test_cache_file(std::string_view name) {
  return (build_folder() / "plugins/test-caches" / name).string() + ".so";
}

/// In this process, since a host for each of so many would take most of the time.
inline PolicySource test_cache_policy(std::string_view name) {
  const PolicySource hosted = plugin_policy(test_cache_file(name), {.host = build_folder() / "shadowbench"});
  return {std::string(name), hosted.timed_maker("")};
}

/// Gives the episodes of `soak` in turn, until `play` says to stop or `frames` are used up.
inline void for_each_episode(const soak::EpisodeShape& shape, std::uint32_t frames,
                             const std::function<bool(const std::shared_ptr<const Scenario>&)>& play) {
  for (std::uint32_t number = 1; frames > 0; ++number) {
    soak::Episode episode = soak::random_episode(1, number, shape).episode;
    episode.end_after(std::min(episode.frames, frames) - 1);
    frames -= episode.frames;
    if (!play(parse_scenario(soak::episode_file(episode).text, "episode " + std::to_string(number)))) return;
  }
}

class Hunt {
 public:
  explicit Hunt(Graphics& graphics) : graphics_(graphics), comparer_(graphics) {
    for (const test_caches::NamedCache& cache : test_caches::right_caches())
      designs_[cache.name] = test_cache_policy(cache.name);
    for (const test_caches::NamedCache& cache : test_caches::wrong_caches())
      at_large_.push_back({test_cache_policy(cache.name), cache.design});
  }

  /// Says whether any wrong cache is still at large.
  bool play(const std::shared_ptr<const Scenario>& scenario) {
    // Drawing is slow. A cache is spared it beyond the last frame on which its plan differs from its
    // design's.
    std::map<std::string_view, std::vector<shadow_cache::Plan>> right_plans;
    std::vector<Contender> contenders;
    std::vector<std::size_t> frames_needed;
    FrameViews first;
    const World world(scenario);
    first.update(world.state());
    const bool has_views = !first.views().empty();
    for (const auto& [policy, design] : at_large_) {
      // Each kind is left to the scenarios that it is meant for, which halves the planning.
      if ((design == test_caches::ViewCache::DESIGN) != has_views) continue;
      if (!right_plans.contains(design)) right_plans[design] = plans(designs_.at(design), scenario);
      const std::vector<shadow_cache::Plan> own = plans(policy, scenario);
      const auto frames =
          own.rend() - std::mismatch(own.rbegin(), own.rend(), right_plans[design].rbegin()).first;
      if (frames == 0) continue;
      contenders.push_back({policy});
      frames_needed.push_back(static_cast<std::size_t>(frames));
    }
    if (contenders.empty()) return !at_large_.empty();

    Twin twin(graphics_, comparer_, scenario, contenders);
    for (std::size_t frame = 0, playing = contenders.size(); playing > 0; ++frame) {
      twin.step();
      playing = 0;
      for (std::size_t contender = 0; contender < contenders.size(); ++contender) {
        const std::string& name = contenders[contender].policy.name;
        if (twin.playing(contender) && !twin.turn(contender).failing.empty())
          caught[name] = scenario->name + ", frame " + std::to_string(frame);
        if (caught.contains(name) || frame + 1 == frames_needed[contender]) twin.retire(contender);
        playing += twin.playing(contender) ? 1 : 0;
      }
    }
    std::erase_if(at_large_, [this](const Suspect& each) { return caught.contains(each.policy.name); });
    return !at_large_.empty();
  }

  [[nodiscard]] std::vector<std::string> survivors() const {
    std::vector<std::string> names(at_large_.size());
    std::ranges::transform(at_large_, names.begin(), [](const Suspect& each) { return each.policy.name; });
    return names;
  }

  /// Where each cache first left a stale texel.
  std::map<std::string, std::string> caught;

 private:
  struct Suspect {
    PolicySource policy;
    std::string_view design;
  };

  static std::vector<shadow_cache::Plan> plans(const PolicySource& source,
                                               const std::shared_ptr<const Scenario>& scenario) {
    const std::unique_ptr<shadow_cache::Policy> policy = source.make();
    std::vector<shadow_cache::Plan> all;
    FrameViews views;
    for (World world(scenario); all.size() < scenario->frames; world.advance()) {
      views.update(world.state());
      all.push_back(policy->plan(views.policy_inputs()));
    }
    return all;
  }

  Graphics& graphics_;
  AtlasComparer comparer_;
  std::map<std::string_view, PolicySource> designs_;
  std::vector<Suspect> at_large_;
};

}  // namespace shadowbench
