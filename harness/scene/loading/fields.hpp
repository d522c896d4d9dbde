// Reading an entry's fields from a merge patch: a field left out stays, and null restores its default.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "io/json_reader.hpp"
#include "scene/limits.hpp"
#include "scene/transform.hpp"

namespace shadowbench {

/// An array of exactly `count` values.
std::vector<JsonValue> fixed_items(const JsonValue& array, std::size_t count);

/// Readers of one value. Each is a callable from a JsonValue.
namespace as {

struct Real {
  double least = -scene_limits::MAGNITUDE;
  double most = scene_limits::MAGNITUDE;
  float operator()(const JsonValue& value) const { return static_cast<float>(value.number(least, most)); }
};

struct Count {
  std::uint32_t least = 0;
  std::uint32_t most = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t operator()(const JsonValue& value) const { return value.integer(least, most); }
};

template <int N, class Part = Real>
struct Vector {
  Part part;
  auto operator()(const JsonValue& array) const {
    glm::vec<N, decltype(part(array))> vector;
    const std::vector<JsonValue> items = fixed_items(array, N);
    for (int i = 0; i < N; ++i) vector[i] = part(items[static_cast<std::size_t>(i)]);
    return vector;
  }
};

inline constexpr Vector<3> POINT;
inline constexpr Vector<3> COLOR{{.least = 0}};
inline constexpr Real AMOUNT{.least = 0};
/// Whether it is below the configured count is the cookie system's to say.
inline constexpr Count COOKIE_LAYER{.most = std::numeric_limits<std::int32_t>::max()};

inline bool flag(const JsonValue& value) {
  return value.boolean();
}

}  // namespace as

class Fields {
 public:
  /// Refuses keys that are not `known`. `is_new` says that no earlier version of the entry exists.
  Fields(const JsonValue& patch, const std::vector<std::string_view>& known, bool is_new = true)
      : patch_(patch), is_new_(is_new) {
    patch.allow_keys(known);
  }

  [[nodiscard]] bool names(std::string_view key) const { return patch_.find(key).has_value(); }

  /// The field's value, unless it is left out or null.
  [[nodiscard]] std::optional<JsonValue> given(std::string_view key) const {
    const std::optional<JsonValue> value = patch_.find(key);
    return value && !value->is_null() ? value : std::nullopt;
  }

  template <class Field, class Reader>
  void optional(std::string_view key, Field& field, const std::type_identity_t<Field>& fallback,
                const Reader& read) const {
    const std::optional<JsonValue> value = patch_.find(key);
    if (!value) return;
    if (value->is_null()) {
      field = fallback;
    } else {
      field = Field(read(*value));
    }
  }

  template <class Field, class Reader>
  void required(std::string_view key, Field& field, const Reader& read) const {
    if (is_new_ || names(key)) field = read(patch_.at(key));
  }

  /// `position`, `rotation` and `scale`.
  void transform(Transform& field) const;

 private:
  JsonValue patch_;
  bool is_new_;
};

}  // namespace shadowbench
