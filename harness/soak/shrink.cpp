#include "soak/shrink.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "io/errors.hpp"
#include "soak/episode_file.hpp"
#include "stir/remove_runs.hpp"

namespace shadowbench::soak {
namespace {

/// Turns what a sun or the camera points along as its spin would have. Theirs is about one axis.
void wind_aim(Draft& scene, Key key, const Motion& motion, std::uint32_t frames) {
  const glm::mat3 turn = rotation_matrix(moved({}, motion, frames).rotation);
  if (key == CAMERA) {
    const glm::vec3 position = scene.field_or(key, "position", glm::vec3(0));
    scene.set(key, "target", position + turn * (scene.field_or(key, "target", glm::vec3(0)) - position));
  } else if (scene.field(key, "cascades")) {
    scene.set(key, "direction", turn * scene.field_or(key, "direction", glm::vec3(0, -1, 0)));
  }
}

/// Puts every moving thing where it would have been `frames` later.
void wind_motions(Draft& scene, std::uint32_t frames) {
  for (const Section section : {Section::camera, Section::objects, Section::lights}) {
    for (const Key key : scene.keys(section)) {
      if (!scene.field(key, "motion")) continue;
      Motion motion = scene.field_or(key, "motion", Motion());
      if (section == Section::objects && motion.spin != glm::vec3(0)) {
        const Transform start{.rotation = scene.field_or(key, "rotation", glm::vec3(0))};
        scene.set(key, "rotation", moved(start, motion, frames).rotation);
      }
      if (motion.spin != glm::vec3(0)) wind_aim(scene, key, motion, frames);
      motion.phase = static_cast<float>(std::fmod(motion.phase + 360.0 * frames / motion.period, 360));
      scene.set(key, "motion", motion);
    }
  }
}

/// The edits of the frames that are cut happen together, on the frame after them.
void cut_frames(Episode& episode, std::uint32_t first, std::uint32_t end) {
  std::map<std::uint32_t, Draft> kept;
  for (auto& [frame, scene] : episode.scenes) {
    if (first == 0) wind_motions(scene, end);
    kept[frame < first ? frame : std::max(frame, end) - (end - first)] = std::move(scene);
  }
  episode.scenes = std::move(kept);
  episode.frames -= end - first;
}

/// Rounds every number of a value to a multiple of 1 / `parts`.
struct Rounding {
  double parts = 1;

  void operator()(float& number) const {
    number = static_cast<float>(std::round(number * parts) / parts) + 0.0F;
  }
  void operator()(glm::vec3& point) const { each(point.x, point.y, point.z); }
  void operator()(Transform& place) const { each(place.position, place.rotation, place.scale); }
  void operator()(Level& level) const { each(level.distance); }
  void operator()(Motion& motion) const {
    each(motion.orbit, motion.swing, motion.spin, motion.period, motion.phase);
  }
  template <class Item>
  void operator()(std::vector<Item>& items) const {
    for (Item& item : items) (*this)(item);
  }
  void operator()(auto& /*without_numbers*/) const {}
  void each(auto&... members) const { ((*this)(members), ...); }
};

class Shrinker {
 public:
  Shrinker(Episode episode, const FailingFrame& fails, const std::function<bool()>& may_go_on)
      : best_{std::move(episode)}, fails_(fails), may_go_on_(may_go_on) {}

  Shrunk run() {
    // Most failures need only their last frames, and every later trial is the cheaper for it.
    for (const std::uint32_t kept : {2U, 8U, 32U}) {
      if (frames() > kept) attempt([&](Episode& episode) { cut_frames(episode, 0, frames() - kept); });
    }
    simplify_budget();
    // Fields are many, so they wait until nothing larger can go.
    while (remove_entries() || remove_frames() || merge_steps() || hold_entries() || remove_instances() ||
           simplify_budget() || simplify_fields()) {
    }
    best_.minimal = !out_of_time_;
    return std::move(best_);
  }

 private:
  using Size =
      std::tuple<std::uint32_t, std::size_t, std::uint32_t, std::uint32_t, std::size_t, std::uint32_t>;
  using FieldChange = std::function<std::optional<Value>(std::optional<Value>)>;

  static Size size_of(const Episode& episode, const EpisodeFile& file) {
    const Draft& last = episode.scenes.rbegin()->second;
    std::uint32_t amounts = episode.budget.faces + episode.budget.draws + episode.budget.max_age;
    for (const Key light : last.keys(Section::lights)) amounts += last.field_or(light, "cascades", 0U);
    return {episode.objects(), episode.keys().size(), file.steps, episode.frames, file.text.size(), amounts};
  }

  [[nodiscard]] std::uint32_t frames() const { return best_.episode.frames; }

  /// Keeps the change if the episode is smaller for it and still fails.
  bool attempt(const std::function<void(Episode&)>& change) {
    out_of_time_ = out_of_time_ || !may_go_on_();
    if (out_of_time_) return false;
    Episode candidate = best_.episode;
    change(candidate);
    const EpisodeFile file = episode_file(candidate);
    if (size_of(candidate, file) >= size_ || !tried_.insert(std::hash<std::string>()(file.text)).second)
      return false;

    ++best_.trials;
    std::optional<std::uint32_t> frame;
    try {
      frame = fails_(file.text);
    } catch (const InputError&) {
      return false;
    }
    if (!frame) return false;
    candidate.end_after(*frame);
    size_ = size_of(candidate, episode_file(candidate));
    best_.episode = std::move(candidate);
    return true;
  }

  bool remove_runs(const std::function<std::size_t()>& count,
                   const std::function<void(Episode&, std::size_t, std::size_t)>& remove) {
    return shadowbench::remove_runs(count, [&](std::size_t first, std::size_t end) {
      return attempt([&](Episode& episode) { remove(episode, first, end); });
    });
  }

  /// All but the atlas, whose defaults are larger and so slower to play.
  [[nodiscard]] std::vector<Key> removable_keys() const {
    std::vector<Key> keys = best_.episode.keys();
    std::erase(keys, ATLAS);
    return keys;
  }

  bool remove_entries() {
    return remove_runs([this] { return removable_keys().size(); },
                       [this](Episode& episode, std::size_t first, std::size_t end) {
                         const std::vector<Key> keys = removable_keys();
                         for (auto& [frame, scene] : episode.scenes) {
                           for (std::size_t index = first; index < end; ++index) scene.remove(keys[index]);
                         }
                       });
  }

  bool remove_frames() {
    return remove_runs([this] { return frames() - 1; },
                       [](Episode& episode, std::size_t first, std::size_t end) {
                         cut_frames(episode, static_cast<std::uint32_t>(first),
                                    static_cast<std::uint32_t>(end));
                       });
  }

  /// Drops scenes and keeps time as it is: their edits happen with the next step, or before frame 0.
  bool merge_steps() {
    return remove_runs([this] { return best_.episode.scenes.size(); },
                       [](Episode& episode, std::size_t first, std::size_t end) {
                         auto& scenes = episode.scenes;
                         if (end - first == scenes.size()) return;
                         const auto at = [&](std::size_t index) {
                           return std::next(scenes.begin(), static_cast<std::ptrdiff_t>(index));
                         };
                         scenes.erase(at(first), at(end));
                         auto opening = scenes.extract(scenes.begin());
                         opening.key() = 0;
                         scenes.insert(std::move(opening));
                       });
  }

  /// The first and the last version of an entry.
  [[nodiscard]] std::vector<Entry> outer_versions(Key key) const {
    std::vector<Entry> versions;
    for (const auto& [frame, scene] : best_.episode.scenes) {
      if (scene.find(key) == nullptr) continue;
      if (versions.size() == 2) versions.pop_back();
      versions.push_back(*scene.find(key));
    }
    return versions;
  }

  /// Keeps an entry as it is throughout.
  bool hold_entries() {
    bool any = false;
    for (const Key key : best_.episode.keys()) {
      for (const Entry& version : outer_versions(key)) {
        any |= attempt([&](Episode& episode) {
          for (auto& [frame, scene] : episode.scenes) scene.put(key, version);
        });
      }
    }
    return any;
  }

  static void change_field(Episode& episode, Key key, const std::string& name, const FieldChange& change) {
    for (auto& [frame, scene] : episode.scenes) {
      if (scene.find(key) != nullptr) scene.set(key, name, change(scene.field(key, name)));
    }
  }

  bool remove_instances() {
    bool any = false;
    for (const Key key : best_.episode.keys()) {
      if (key.section != Section::blocks) continue;
      const auto remove = [key](Episode& episode, std::size_t first, std::size_t end) {
        change_field(episode, key, "instances", [&](std::optional<Value> value) {
          if (!value) return value;
          auto& instances = std::get<Placements>(*value);
          const auto at = [&](std::size_t index) {
            return instances.begin() + static_cast<std::ptrdiff_t>(std::min(index, instances.size()));
          };
          instances.erase(at(first), at(end));
          return value;
        });
      };
      any |= remove_runs([&] { return best_.episode.most_instances(key); }, remove);
    }
    return any;
  }

  [[nodiscard]] bool is_sun(Key key) const {
    return std::ranges::any_of(outer_versions(key),
                               [](const Entry& version) { return version.contains("cascades"); });
  }

  /// Sizes that only a packed atlas holds. Without its own, a scenario would get a large one.
  [[nodiscard]] bool has_light_sizes() const {
    for (const auto& [frame, scene] : best_.episode.scenes) {
      for (const Key light : scene.keys(Section::lights)) {
        const std::optional<Value> size = scene.field(light, "size");
        if (size && (std::holds_alternative<std::string>(*size) || !scene.field(light, "cascades")))
          return true;
      }
    }
    return false;
  }

  /// A tighter budget is overrun by fewer casters, and a lower age is reached in fewer frames.
  bool simplify_budget() {
    bool any = attempt([](Episode& episode) { episode.budget = {}; });
    for (const auto number : {&Budget::faces, &Budget::draws, &Budget::max_age}) {
      for (const std::uint32_t lower : {0U, 1U, 2U, best_.episode.budget.*number / 2}) {
        if (lower < best_.episode.budget.*number)
          any |= attempt([&](Episode& episode) { episode.budget.*number = lower; });
      }
    }
    return any;
  }

  /// What a field might be in every scene, simplest first.
  [[nodiscard]] std::vector<std::optional<Value>> constants_for(Key key, const std::string& name) const {
    std::vector<std::optional<Value>> constants;
    // A map's default size and number of cascades are larger, and so slower to play.
    const bool sizes_a_map = name.ends_with("_size") || name == "cascades" || (name == "size" && is_sun(key));
    if (!sizes_a_map && !(name == "packed" && has_light_sizes())) constants.emplace_back();
    if (name == "cascades") constants.emplace_back(1U);
    if (name == "mesh") constants.emplace_back("box");
    if (name == "max_objects") constants.insert(constants.end(), {Value(0U), Value(1U)});
    for (const Entry& version : outer_versions(key)) {
      if (version.contains(name)) constants.emplace_back(version.at(name));
    }
    return constants;
  }

  bool simplify_field(Key key, const std::string& name) {
    const auto attempt_change = [&](const FieldChange& change) {
      return attempt([&](Episode& episode) { change_field(episode, key, name, change); });
    };
    bool any = false;
    for (const std::optional<Value>& constant : constants_for(key, name)) {
      any |= attempt_change([&](const std::optional<Value>&) { return constant; });
    }
    for (const double parts : {1, 10, 100, 1000}) {
      any |= attempt_change([parts](std::optional<Value> value) {
        if (value) std::visit(Rounding{parts}, *value);
        return value;
      });
    }
    return any;
  }

  bool simplify_fields() {
    std::set<std::pair<Key, std::string>> fields;
    for (const Key key : best_.episode.keys()) {
      for (const auto& [frame, scene] : best_.episode.scenes) {
        if (scene.find(key) == nullptr) continue;
        for (const auto& [name, value] : *scene.find(key)) fields.emplace(key, name);
      }
    }
    bool any = false;
    for (const auto& [key, name] : fields) any |= simplify_field(key, name);
    return any;
  }

  Shrunk best_;
  Size size_ = size_of(best_.episode, episode_file(best_.episode));
  const FailingFrame& fails_;
  const std::function<bool()>& may_go_on_;
  std::unordered_set<std::size_t> tried_;
  bool out_of_time_ = false;
};

}  // namespace

Shrunk shrink(Episode episode, const FailingFrame& fails, const std::function<bool()>& may_go_on) {
  return Shrinker(std::move(episode), fails, may_go_on).run();
}

}  // namespace shadowbench::soak
