#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "io/json_reader.hpp"
#include "io/text.hpp"
#include "scene/script.hpp"

namespace shadowbench {

/// One table of the scene as it stands while a scenario is compiled. Every edit is recorded in its Track.
template <class Entry>
class EntryTable {
 public:
  /// `frame` is the frame being compiled, and must outlive the table.
  EntryTable(Track<Entry>& track, const std::uint32_t& frame, std::string_view noun, std::uint32_t limit)
      : track_(track), frame_(frame), noun_(noun), limit_(limit) {}

  [[nodiscard]] std::string_view noun() const { return noun_; }
  [[nodiscard]] std::uint32_t limit() const { return limit_; }
  [[nodiscard]] bool full() const { return size() >= limit_ && free_.empty(); }
  /// One past the highest index so far.
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
  /// Null once removed. It stays valid, and unchanged, through later edits.
  const Entry* operator[](std::uint32_t index) const { return entries_[index]; }
  [[nodiscard]] const std::string& name(std::uint32_t index) const { return track_.names[index]; }

  /// An entry with the empty name cannot be found.
  std::optional<std::uint32_t> find(const std::string& wanted) {
    index_names();
    const auto found = by_name_.find(wanted);
    return found == by_name_.end() || wanted.empty() ? std::nullopt : std::optional(found->second);
  }

  /// The entry that a string in the file names.
  std::uint32_t resolve(const JsonValue& reference) {
    const std::optional<std::uint32_t> index = find(reference.text());
    if (!index) reference.fail(unknown(reference.text()));
    return *index;
  }

  /// The cause for an error about a name that is not there.
  [[nodiscard]] std::string unknown(std::string_view wanted) const {
    std::vector<std::string_view> known;
    for (std::uint32_t index = 0; index < size(); ++index) {
      if (entries_[index] != nullptr && !name(index).empty()) known.push_back(name(index));
    }
    return fmt::format("unknown {} {}; {}", noun_, in_quotes(wanted), suggestion(wanted, known));
  }

  /// The name must be new.
  std::uint32_t add(std::string new_name, Entry entry) {
    if constexpr (requires { entry.name; }) entry.name = new_name;
    std::uint32_t index = size();
    if (free_.empty()) {
      entries_.emplace_back();
      track_.names.push_back(std::move(new_name));
    } else {
      index = free_.extract(free_.begin()).value();
      by_name_[new_name] = index;
      track_.names[index] = std::move(new_name);
    }
    set(index, std::move(entry));
    return index;
  }

  void set(std::uint32_t index, Entry entry) {
    record(index, &track_.versions.emplace_back(std::move(entry)));
  }

  void remove(std::uint32_t index) {
    index_names();
    by_name_.erase(name(index));
    removed_.push_back(index);
    record(index, nullptr);
  }

  /// No entry lies before this index.
  std::uint32_t first_present() {
    while (first_present_ < size() && entries_[first_present_] == nullptr) ++first_present_;
    return first_present_;
  }

  /// Null stands for no entry.
  struct Edit {
    const Entry* before = nullptr;
    const Entry* after = nullptr;
  };
  /// Since the last commit(), so that a patch costs what it changes and not what the scene holds.
  [[nodiscard]] const std::vector<Edit>& edits() const { return edits_; }
  [[nodiscard]] const std::vector<std::uint32_t>& removed() const { return removed_; }

  /// Lets additions take the indices of the entries removed since the last commit().
  void reuse_removed() { free_.insert(removed_.begin(), removed_.end()); }

  void commit() {
    edits_.clear();
    removed_.clear();
  }

 private:
  /// On demand, so that a million generated objects that nothing names are never hashed.
  void index_names() {
    for (; indexed_ < size(); ++indexed_) by_name_[name(indexed_)] = indexed_;
  }

  void record(std::uint32_t index, const Entry* entry) {
    edits_.push_back({std::exchange(entries_[index], entry), entry});
    first_present_ = std::min(first_present_, index);
    track_.changes.push_back({frame_, index, entry});
  }

  Track<Entry>& track_;
  const std::uint32_t& frame_;
  std::string_view noun_;
  std::uint32_t limit_;
  std::vector<const Entry*> entries_;
  std::unordered_map<std::string, std::uint32_t> by_name_;
  std::uint32_t indexed_ = 0;
  std::uint32_t first_present_ = 0;
  std::vector<Edit> edits_;
  std::vector<std::uint32_t> removed_;
  std::set<std::uint32_t> free_;
};

}  // namespace shadowbench
