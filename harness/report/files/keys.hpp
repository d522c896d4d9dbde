// A struct's keys are listed once, by a function of a Keys and the struct, and that list both writes and
// reads it. This header is slow to compile: keep it out of those that other modules include.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "io/json_reader.hpp"

namespace shadowbench {

/// The `schema` of result files, baselines and history entries. Keys may be added without advancing it.
inline constexpr std::uint32_t RESULT_SCHEMA = 1;

using JsonOutput = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as file names may hold, become replacement characters.
inline std::string json_file_text(const JsonOutput& value) {
  return value.dump(1, ' ', false, JsonOutput::error_handler_t::replace) + "\n";
}

/// A member that may be absent or null.
inline std::optional<JsonValue> present(const JsonValue& object, std::string_view name) {
  const std::optional<JsonValue> member = object.find(name);
  return member && member->is_null() ? std::nullopt : member;
}

/// Bits. Without any, a key is always written, and reading one that is absent or null changes nothing.
using KeyRules = unsigned;
inline constexpr KeyRules REQUIRED = 1;
/// Empty is 0, or an empty text, list or optional.
inline constexpr KeyRules NULL_IF_EMPTY = 2;
inline constexpr KeyRules OMITTED_IF_EMPTY = 4;
/// To thousandths, which of a microsecond is all that the clock gives.
inline constexpr KeyRules ROUNDED = 8;
/// A whole number is written without a fraction.
inline constexpr KeyRules COUNT = 16;

/// One JSON object that is being written or read. Reading passes over unknown keys, since later releases add
/// some.
class Keys {
 public:
  explicit Keys(JsonOutput& target) : target_(&target) {}
  explicit Keys(const JsonValue& source) : source_(source) {}

  /// Absent while writing.
  [[nodiscard]] const std::optional<JsonValue>& source() const { return source_; }
  /// Those listed so far while writing, omitted ones too.
  [[nodiscard]] const std::vector<std::string_view>& names() const { return names_; }

  /// A text, boolean or number, or an optional, vector or map of them.
  template <class Value>
  void value(std::string_view name, Value& member, KeyRules rules = 0) {
    object(name, member, nullptr, rules);
  }

  /// A struct whose keys `list` gives, or an optional or vector of them.
  template <class Value, class List>
  void object(std::string_view name, Value& member, const List& list, KeyRules rules = 0) {
    if (source_) {
      if (const auto json = find(name, rules)) read(*json, member, list);
      return;
    }
    names_.push_back(name);
    if ((rules & OMITTED_IF_EMPTY) != 0 && is_empty(member)) return;
    const bool is_null = (rules & NULL_IF_EMPTY) != 0 && is_empty(member);
    (*target_)[std::string(name)] = is_null ? JsonOutput() : write(member, list, rules);
  }

  /// Written, and not read.
  template <class Value>
  void derived(std::string_view name, Value figure, KeyRules rules = 0) {
    if (!source_) value(name, figure, rules);
  }

  /// A vector as an object, with each item's `part` under its `label`.
  template <class Item, class Label, class Part, class List>
  void labelled(std::string_view name, std::vector<Item>& items, Label Item::* label, Part part,
                const List& list, KeyRules rules = 0) {
    if (!source_) {
      JsonOutput table = JsonOutput::object();
      for (Item& item : items)
        table[fmt::to_string(item.*label)] = write(std::invoke(part, item), list, rules);
      derived(name, std::move(table), rules);
    } else if (const auto table = find(name, rules)) {
      for (const JsonValue& json : table->members()) {
        Item& item = items.emplace_back();
        if constexpr (std::integral<Label>) {
          item.*label = static_cast<Label>(std::strtoul(json.key().c_str(), nullptr, 10));
        } else {
          item.*label = json.key();
        }
        read(json, std::invoke(part, item), list);
      }
    }
  }

  /// For an optional struct whose keys stand among this object's, and are there if `sign` is. Null without
  /// it.
  template <class Value>
  Value* group(std::optional<Value>& member, std::string_view sign) {
    if (source_ && present(*source_, sign)) member = Value();
    return member ? &*member : nullptr;
  }

 private:
  [[nodiscard]] std::optional<JsonValue> find(std::string_view name, KeyRules rules) const {
    return (rules & REQUIRED) != 0 ? source_->at(name) : present(*source_, name);
  }

  template <class Value>
  static bool is_empty(const Value& value) {
    if constexpr (requires { value.empty(); }) return value.empty();
    if constexpr (requires { !value; }) return !value;
    return false;
  }

  template <class Value, class List>
  static JsonOutput write(Value& value, const List& list, KeyRules rules) {
    if constexpr (requires { value.has_value(); }) {
      return value ? write(*value, list, rules) : JsonOutput();
    } else if constexpr (std::same_as<Value, double>) {
      if ((rules & COUNT) != 0 && value == std::floor(value)) return static_cast<std::int64_t>(value);
      return (rules & ROUNDED) != 0 ? std::round(value * 1000) / 1000 : value;
    } else if constexpr (std::is_null_pointer_v<List>) {
      return value;
    } else if constexpr (std::ranges::range<Value>) {
      JsonOutput array = JsonOutput::array();
      for (auto& item : value) array.push_back(write(item, list, rules));
      return array;
    } else {
      JsonOutput object = JsonOutput::object();
      Keys keys(object);
      list(keys, value);
      return object;
    }
  }

  template <class Value, class List>
  static void read(const JsonValue& json, Value& value, const List& list) {
    if constexpr (requires { value.has_value(); }) {
      read(json, *(value = typename Value::value_type()), list);
    } else if constexpr (std::same_as<Value, double>) {
      value = json.number(0, 1e18);  // A time, count or ratio, small enough to do sums with.
    } else if constexpr (std::same_as<Value, bool>) {
      value = json.boolean();
    } else if constexpr (std::integral<Value>) {
      value = json.integer<Value>();
    } else if constexpr (requires { value.substr(0); }) {
      value = json.text();  // A view lasts as long as the document.
    } else if constexpr (requires { typename Value::mapped_type; }) {
      for (const JsonValue& member : json.members()) read(member, value[member.key()], list);
    } else if constexpr (requires { value.emplace_back(); }) {
      for (const JsonValue& item : json.items()) read(item, value.emplace_back(), list);
    } else if constexpr (!std::is_null_pointer_v<List>) {
      Keys keys(json);
      list(keys, value);
    }
  }

  JsonOutput* target_ = nullptr;
  std::optional<JsonValue> source_;
  std::vector<std::string_view> names_;
};

/// Adds the struct's keys to `object`. One that is there already keeps its place.
template <class Value, class List>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a list needs a value that it could change.
JsonOutput with_keys(JsonOutput object, Value value, const List& list) {
  Keys keys(object);
  list(keys, value);
  return object;
}

/// A whole file.
template <class Value, class List>
std::string json_of(Value value, const List& list) {
  return json_file_text(with_keys({{"schema", RESULT_SCHEMA}}, std::move(value), list));
}

/// Throws InputError with the file, the place and the cause.
template <class Value>
Value read_keys(const JsonValue& json, void (*list)(Keys&, Value&)) {
  Value value{};
  Keys keys(json);
  list(keys, value);
  return value;
}

}  // namespace shadowbench
