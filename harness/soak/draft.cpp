#include "soak/draft.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace shadowbench::soak {

const Entry* Draft::find(Key key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : found->second.get();
}

std::optional<Value> Draft::field(Key key, const std::string& name) const {
  const Entry* entry = find(key);
  if (entry == nullptr || !entry->contains(name)) return std::nullopt;
  return entry->at(name);
}

std::vector<Key> Draft::keys(Section section) const {
  std::vector<Key> found;
  for (auto at = entries_.lower_bound({section}); at != entries_.end() && at->first.section == section;
       ++at) {
    found.push_back(at->first);
  }
  return found;
}

void Draft::put(Key key, Entry entry) {
  entries_[key] = std::make_shared<const Entry>(std::move(entry));
}

void Draft::set(Key key, const std::string& name, std::optional<Value> value) {
  const Entry* before = find(key);
  Entry entry = before != nullptr ? *before : Entry();
  entry.erase(name);
  if (value) entry.emplace(name, std::move(*value));
  put(key, std::move(entry));
}

void Draft::remove(Key key) {
  entries_.erase(key);
  if (key.section < Section::meshes || key.section > Section::materials) return;
  for (const auto& [user, shared] : entries_) {
    const std::shared_ptr<const Entry> entry = shared;
    for (const auto& [name, value] : *entry) {
      const Key* named = std::get_if<Key>(&value);
      if (named == nullptr || *named != key) continue;
      set(user, name, key.section == Section::meshes ? std::optional<Value>("box") : std::nullopt);
    }
  }
}

std::vector<Key> Episode::keys() const {
  std::set<Key> all;
  for (const auto& [frame, scene] : scenes) {
    for (const Section section : SECTIONS) {
      for (const Key key : scene.keys(section)) all.insert(key);
    }
  }
  return {all.begin(), all.end()};
}

std::size_t Episode::most_instances(Key block) const {
  std::size_t most = 0;
  for (const auto& [frame, scene] : scenes)
    most = std::max(most, scene.field_or(block, "instances", Placements()).size());
  return most;
}

std::uint32_t Episode::objects() const {
  std::size_t count = 0;
  for (const Key key : keys()) {
    if (key.section == Section::objects) ++count;
    if (key.section == Section::blocks) count += most_instances(key);
  }
  return static_cast<std::uint32_t>(count);
}

void Episode::end_after(std::uint32_t frame) {
  frames = frame + 1;
  scenes.erase(scenes.upper_bound(frame), scenes.end());
}

}  // namespace shadowbench::soak
