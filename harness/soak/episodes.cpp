#include "soak/episodes.hpp"

#include <utility>

#include "soak/edits.hpp"

namespace shadowbench::soak {
namespace {

void furnish(Stage& stage) {
  Dice& dice = stage.dice;
  stage.scene.put(ATLAS, {{"point_size", stage.face_size()}, {"spot_size", stage.face_size()}});
  if (dice.one_in(3)) {
    for (const char* rows : {"point_rows", "spot_rows"}) stage.scene.set(ATLAS, rows, dice.from_to(1, 2));
  }
  // Crowds reach the paths that give up on rectangles, and those that work on casters in batches.
  const std::uint32_t objects = dice.one_in(40)  ? dice.from_to(250, 300)
                                : dice.one_in(5) ? dice.from_to(20, 70)
                                                 : dice.from_to(1, 10);
  for (const auto& [section, count] : {std::pair{Section::lights, dice.from_to(1, 3)},
                                       {Section::textures, dice.from_to(1, 2)},
                                       {Section::materials, dice.from_to(1, 3)},
                                       {Section::meshes, dice.from_to(0, 2)},
                                       {Section::objects, objects},
                                       {Section::blocks, dice.from_to(0, 2)}}) {
    for (std::uint32_t made = 0; made < count; ++made) stage.add(section);
  }
  // Whatever moves hides what else is missed around it, so most episodes start still.
  if (!dice.one_in(4)) return;
  const std::uint32_t odds = dice.pick({1U, 2U, 8U});
  for (const Key object : stage.scene.keys(Section::objects)) {
    if (dice.one_in(odds)) stage.scene.set(object, "motion", stage.motion());
  }
}

/// Each kind as often as its weight. Most episodes leave many kinds out: those that redraw everything would
/// otherwise wipe the state that a long run of small edits builds up.
std::vector<const EditKind*> edit_deck(Dice& dice) {
  const std::uint32_t odds = dice.pick({1U, 2U, 4U, 8U});
  std::vector<const EditKind*> deck;
  for (const EditKind& kind : edit_kinds()) {
    // The first kind is always possible.
    if (deck.empty() || dice.one_in(odds)) deck.insert(deck.end(), kind.weight, &kind);
  }
  return deck;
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

RandomEpisode random_episode(std::uint32_t seed, std::uint32_t number, const EpisodeShape& shape) {
  Stage stage(Dice(seed, number), shape.largest_face);
  Dice& dice = stage.dice;
  RandomEpisode made;
  Episode& episode = made.episode;
  episode.frames = shape.frames.value_or(dice.from_to(50, 350));
  furnish(stage);
  episode.scenes[0] = stage.scene;

  const std::vector<const EditKind*> deck = edit_deck(dice);
  const std::uint32_t burst_odds = dice.pick({2U, 8U, 30U});
  // The long gaps let casters settle into a static layer.
  const auto gap = [&dice] { return dice.one_in(8) ? dice.from_to(3, 9) : dice.from_to(1, 2); };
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

}  // namespace shadowbench::soak
