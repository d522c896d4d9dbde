#include "soak/episodes.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "soak/edits.hpp"

namespace shadowbench::soak {
namespace {

/// Each kind as often as its weight. Most episodes leave many kinds out: those that redraw everything would
/// otherwise wipe the state that a long run of small edits builds up.
std::vector<const EditKind*> edit_deck(Dice& dice, const Theme& theme) {
  const std::uint32_t odds = dice.pick({1U, 2U, 4U, 8U});
  // The first kind is always possible, as are most edits to a theme's own camera, which it would replace.
  const EditKind& first = edit_kinds().front();
  std::vector<const EditKind*> deck = {&first};
  for (const EditKind& kind : edit_kinds()) {
    if (std::ranges::count(theme.more_kinds, kind.name) > 0 ||
        (theme.kinds.empty() ? !kind.needs_theme && dice.one_in(odds)
                             : std::ranges::count(theme.kinds, kind.name) > 0))
      deck.insert(deck.end(), kind.weight, &kind);
  }
  if (!theme.more_kinds.empty()) std::erase(deck, &first);
  return deck;
}

/// Which group an episode of a soak belongs to, and its number in that. Both numbers count from 1.
std::pair<std::uint32_t, std::uint32_t> place_in_groups(std::uint32_t number, const EpisodeShape& shape) {
  const auto turns = [&shape](std::uint32_t group) {
    return shape.groups[group] ? THEME_GROUPS.at(group).turns : 0;
  };
  std::uint32_t round_length = 0;
  for (std::uint32_t group = 0; group < THEME_GROUPS.size(); ++group) round_length += turns(group);
  if (round_length == 0) throw std::invalid_argument("no group of themes is played");
  std::uint32_t group = 0;
  std::uint32_t turn = (number - 1) % round_length;
  while (turn >= turns(group)) turn -= turns(group++);
  return {group, (number - 1) / round_length * turns(group) + turn + 1};
}

Theme group_theme(std::uint32_t group, std::uint32_t number, const EpisodeShape& shape, Dice& dice) {
  if (const auto theme = THEME_GROUPS.at(group).theme) return theme(number, dice);
  return rows_theme(number, shape.frames ? 0 : std::max(shape.far_face, shape.largest_face), dice);
}

std::string_view make_an_edit(Stage& stage, const std::vector<const EditKind*>& deck) {
  for (;;) {
    const EditKind& kind = *stage.dice.pick(deck);
    const std::optional<Key> subject =
        kind.subject < Section::meshes ? Key{kind.subject} : stage.choose(kind.subject);
    if (subject && kind.make(stage, *subject)) return kind.name;
  }
}

}  // namespace

std::vector<std::string_view> playable_kinds(const EpisodeShape& shape) {
  constexpr std::uint32_t EVERY_THEME = 36;
  std::set<std::string_view> names;
  Dice dice(1);
  for (std::uint32_t group = 0; group < THEME_GROUPS.size(); ++group) {
    for (std::uint32_t number = 1; shape.groups[group] && number <= EVERY_THEME; ++number) {
      const Theme theme = group_theme(group, number, shape, dice);
      for (const auto* kinds : {&theme.kinds, &theme.more_kinds}) names.insert(kinds->begin(), kinds->end());
      for (const EditKind& kind : edit_kinds().subspan(theme.more_kinds.empty() ? 0 : 1)) {
        if (theme.kinds.empty() && !kind.needs_theme) names.insert(kind.name);
      }
    }
  }
  return {names.begin(), names.end()};
}

RandomEpisode play_edits(Stage& stage, const Theme& theme, std::uint32_t frames) {
  Dice& dice = stage.dice;
  RandomEpisode made;
  Episode& episode = made.episode;
  episode.frames = frames;
  episode.budget = theme.budget;
  episode.scenes[0] = stage.scene;

  const std::vector<const EditKind*> deck = edit_deck(dice, theme);
  const std::uint32_t burst_odds = dice.pick({2U, 8U, 30U});
  const auto gap = [&] {
    // The longest still comes once, after a few edits, and shorter ones let casters settle into a static
    // layer.
    if (episode.scenes.size() == 6) return theme.longest_still;
    return std::min(dice.one_in(8) ? dice.from_to(3, 9) : dice.from_to(1, 2), theme.longest_still);
  };
  for (std::uint32_t frame = gap(); frame < episode.frames; frame += gap()) {
    if (!stage.sequel.empty() && !dice.one_in(4)) {
      const std::function<void()> next = std::move(stage.sequel.front());
      stage.sequel.pop_front();
      next();
    } else {
      for (std::uint32_t edits = dice.one_in(burst_odds) ? dice.from_to(2, 5) : 1; edits > 0; --edits) {
        made.edits.emplace(frame, make_an_edit(stage, deck));
      }
    }
    episode.scenes[frame] = stage.scene;
  }
  return made;
}

RandomEpisode random_episode(std::uint32_t seed, std::uint32_t number, const EpisodeShape& shape) {
  const auto [group, own_number] = place_in_groups(number, shape);
  Dice dice(seed, (group << 28U) + own_number);
  const Theme theme = group_theme(group, own_number, shape, dice);
  const std::uint32_t frames = shape.frames.value_or(theme.frames);
  Stage stage(dice, shape.largest_face, theme.style);
  stage.scene.put(ATLAS, {{"point_size", stage.face_size()}, {"spot_size", stage.face_size()}});
  theme.furnish(stage, frames);
  return play_edits(stage, theme, frames);
}

}  // namespace shadowbench::soak
