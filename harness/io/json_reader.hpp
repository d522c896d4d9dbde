// Strict reading of JSON files. Every failure is an InputError: "FILE: PATH: cause".
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shadowbench {

inline constexpr std::uint64_t MAX_JSON_BYTES = std::uint64_t{128} << 20U;
inline constexpr std::size_t MAX_JSON_DEPTH = 64;
inline constexpr std::size_t MAX_JSON_VALUES = 32'000'000;

enum class JsonKind : std::uint8_t { null, boolean, number, text, array, object };

struct JsonTree;

/// A place in a JsonDocument, valid while that lives. A getter throws on a value of another type.
class JsonValue {
 public:
  [[nodiscard]] JsonKind kind() const;
  [[nodiscard]] bool is_null() const { return kind() == JsonKind::null; }
  /// The name under which this stands in an object, else "".
  [[nodiscard]] const std::string& key() const;
  /// Such as `steps[2].patch.objects["old crate"]`. Empty for the root.
  [[nodiscard]] std::string path() const;
  /// "FILE: PATH", to start a message.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(std::string_view cause) const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] const std::string& text() const;
  /// Always finite. The bounds are included.
  [[nodiscard]] double number(double least = std::numeric_limits<double>::lowest(),
                              double most = std::numeric_limits<double>::max()) const;
  /// Takes 2.0 as 2. No integer lies beyond 2^53, past which JSON readers disagree.
  template <std::integral T>
  [[nodiscard]] T integer(T least = std::numeric_limits<T>::min(),
                          T most = std::numeric_limits<T>::max()) const {
    return static_cast<T>(whole_number(static_cast<double>(least), static_cast<double>(most)));
  }
  /// Which of the lower-case `words` this text is, in any letter case.
  [[nodiscard]] std::size_t word(std::span<const std::string_view> words) const;
  [[nodiscard]] std::size_t word(std::initializer_list<std::string_view> words) const {
    return word(std::span(words.begin(), words.size()));
  }

  /// The length of an array.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<JsonValue> items(
      std::size_t most = std::numeric_limits<std::size_t>::max()) const;

  /// An object's values in file order; each knows its key().
  [[nodiscard]] std::vector<JsonValue> members(
      std::size_t most = std::numeric_limits<std::size_t>::max()) const;
  /// A member, null ones included. It searches in order: walk large tables with members().
  [[nodiscard]] std::optional<JsonValue> find(std::string_view name) const;
  /// A member that must be there.
  [[nodiscard]] JsonValue at(std::string_view name) const;
  /// Refuses any other key, suggesting the nearest.
  void allow_keys(std::span<const std::string_view> known) const;
  void allow_keys(std::initializer_list<std::string_view> known) const {
    allow_keys(std::span(known.begin(), known.size()));
  }
  /// The format version in the member `name`, from 1 to `newest`. Ask before allow_keys(), so that a newer
  /// file is called newer and not misspelt.
  std::uint32_t format_version(std::string_view name, std::uint32_t newest) const;

 private:
  friend class JsonDocument;
  JsonValue(const JsonTree* tree, std::uint32_t node) : tree_(tree), node_(node) {}

  void require(JsonKind wanted) const;
  [[nodiscard]] std::int64_t whole_number(double least, double most) const;
  [[nodiscard]] std::vector<JsonValue> children(std::size_t most) const;

  const JsonTree* tree_;
  std::uint32_t node_;
};

/// UTF-8 JSON, with or without a byte-order mark, CRLF and comments. Refuses duplicate keys and nesting
/// past MAX_JSON_DEPTH. Copies share the parsed values.
class JsonDocument {
 public:
  /// `name` starts every message: usually the file's path. Keys may repeat below a member named `unread_key`.
  JsonDocument(std::string_view text, std::string_view name, std::string_view unread_key = {});
  static JsonDocument read(const std::filesystem::path& file, std::uint64_t max_bytes = MAX_JSON_BYTES);

  [[nodiscard]] JsonValue root() const& { return {tree_.get(), 0}; }
  [[nodiscard]] JsonValue root() const&& = delete;

 private:
  std::shared_ptr<const JsonTree> tree_;
};

}  // namespace shadowbench
