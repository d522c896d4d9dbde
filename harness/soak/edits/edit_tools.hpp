// What the kinds of edit are put together from.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "soak/edits.hpp"

namespace shadowbench::soak {

using Edit = std::function<bool(Stage&, Key)>;
/// No value stands for the field's default.
using MaybeValue = std::optional<Value>;
using NewValue = std::function<MaybeValue(Stage&, Key)>;

/// Queues a value for a later step, unless the entry is gone by then.
void set_later(Stage& stage, Key key, const std::string& field, const MaybeValue& value);

void edit_later(Stage& stage, Section section, const Edit& edit);
Edit set(const std::string& field, const NewValue& value);

/// The same, and often back again: to a cache that missed the edit, the way back looks right.
Edit set_and_undo(const std::string& field, const NewValue& value);

NewValue flipped(const std::string& field, bool by_default);
NewValue any_between(double least, double most);
NewValue any_numbers(std::size_t count, double least, double most);
NewValue any_entry_or_none(Section section);
MaybeValue nudged_position(Stage& stage, Key key);
MaybeValue mirrored(Stage& stage, Key key, const std::string& field, glm::vec3 by_default);
Edit adding(Section section, std::size_t most);

/// A table that a removal empties gets a new entry, so that the rest of the episode is not idle.
bool remove_entry(Stage& stage, Key key);

/// The new entry takes the old one's users on the same frame, and often its slot on a later one.
Edit replacing(Section users, const std::string& field);

/// Changes one number of a field, by as little as can still show.
Edit inch(const std::string& field, const Value& by_default, double least, double most);

/// Changes the sign of a field's numbers, or their order, which leaves many sums and hashes as they were.
Edit rearrange(const std::string& field, const Value& by_default);

/// One of the edits, at random.
Edit either(const std::vector<Edit>& edits);

/// Queues an edit of the same entry, unless that is gone by then.
void follow_with(Stage& stage, Key key, const Edit& edit);

/// Two entries of a table exchange their values of some fields.
Edit trading(const std::vector<std::string>& fields);

/// An entry goes and another comes on the same frame, either a new one or one that differs in `edit` alone.
Edit substituting(const Edit& edit);

void shift(Stage& stage, Key key, const glm::vec3& offset);

/// One way along an axis, and perhaps as far the other way along the next.
glm::vec3 whole_step(Stage& stage);

/// Makes some state unknown, edits under its cover, and ends it.
void edit_under_cover(Stage& stage, Key key, const std::string& field, const Value& value, Section edited,
                      const Edit& edit);

bool move_object(Stage& stage, Key object);
bool place_anew(Stage& stage, Key object);
bool move_crowd(Stage& stage, Key top);
bool start_or_stop(Stage& stage, Key key);
bool lose_atlas(Stage& stage, Key any);
/// Its target goes with it.
void shift_camera(Stage& stage, const glm::vec3& offset);

template <class Result>
NewValue drawn_by(Result (Stage::*draw)()) {
  return [draw](Stage& stage, Key) { return (stage.*draw)(); };
}

}  // namespace shadowbench::soak
