#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <tiny_gltf.h>

#include "gltf/model.hpp"
#include "io/json_reader.hpp"

namespace shadowbench::gltf {

/// An opened glTF file: its checked description, and the bytes behind it, read when first asked for.
class Source {
 public:
  /// `bytes` must outlive the source.
  Source(std::string_view bytes, const std::filesystem::path& file, const ReadOptions& read_options);

  const ReadOptions options;
  const std::filesystem::path path;
  /// Every index in it is in range. It holds no buffers, images or names.
  tinygltf::Model parsed;
  std::vector<std::string> notes;

  [[nodiscard]] JsonValue root() const { return document_.root(); }
  /// The JSON of an entry of a top-level array.
  const JsonValue& json(std::string_view array, std::size_t index);
  /// The entry's name, or `noun` and its index.
  std::string name(std::string_view array, std::size_t index, std::string_view noun);

  /// A buffer view's bytes, decompressed.
  std::string_view view(std::size_t index);
  /// The bytes that a `uri` member stands for.
  std::string read_uri(const JsonValue& uri) const;

  /// Fails at `place` if that many bytes of decoded data are past the limit.
  void check_total(std::uint64_t bytes, const JsonValue& place) const;
  /// Call before allocating for decoded data. Fails at `place` once the limit is passed.
  void reserve(std::uint64_t bytes, const JsonValue& place);
  /// Says something once, however often it is called.
  void note(const std::string& text);
  /// Says "KINDS, such as EXAMPLE, FATE" once, with the first example.
  void note(std::string_view kinds, std::string_view example, std::string_view fate);

 private:
  struct Chunks {
    std::string_view json;
    std::optional<std::string_view> binary;
  };
  static Chunks split_chunks(std::string_view bytes, const std::filesystem::path& file);

  std::string_view buffer(std::size_t index);
  /// The part of a buffer that an object's `buffer`, `byteOffset` and `byteLength` name.
  std::string_view buffer_range(const JsonValue& owner);
  void check_buffer_range(const JsonValue& owner);
  std::string decompress_view(const JsonValue& compression, std::size_t length);

  std::set<std::string> said_;
  std::filesystem::path folder_;
  Chunks chunks_;
  JsonDocument document_;
  std::map<std::string, std::vector<JsonValue>, std::less<>> arrays_;
  std::map<std::size_t, std::string> buffers_;
  std::map<std::size_t, std::string> decompressed_views_;
  std::uint64_t decoded_bytes_ = 0;
};

bool is_binary_name(const std::filesystem::path& file);

/// `owner.extensions.NAME`.
std::optional<JsonValue> find_extension(const JsonValue& owner, std::string_view name);

}  // namespace shadowbench::gltf
