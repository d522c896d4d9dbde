#include "gltf/source.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include <fmt/format.h>
#include <meshoptimizer.h>

#include "gltf/validate.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench::gltf {
namespace {

/// A `+` stays a `+`, and so does a `%` that starts no escape.
std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = uri.data() + at + 1;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    text += escaped ? static_cast<char>(byte) : uri[at];
    if (escaped) at += 2;
  }
  return text;
}

std::string decode_data_uri(const JsonValue& uri) {
  const std::size_t marker = uri.text().find(";base64,");
  std::vector<unsigned char> bytes;
  std::string media_type;
  // tinygltf knows only a few media types, and the type is of no use here.
  if (marker == std::string::npos ||
      !tinygltf::DecodeDataURI(&bytes, media_type,
                               "data:application/octet-stream" + uri.text().substr(marker), 0, false)) {
    uri.fail("a data URI must hold base64");
  }
  return {bytes.begin(), bytes.end()};
}

/// Links are followed first, so that none leads out.
bool lies_within(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::path inside =
      weakly_canonical(file, error).lexically_relative(weakly_canonical(folder, error));
  return !inside.empty() && *inside.begin() != "..";
}

std::uint64_t byte_count(const JsonValue& owner, std::string_view key) {
  return owner.at(key).integer<std::uint64_t>(0, MAX_FILE_BYTES);
}

std::uint64_t byte_offset(const JsonValue& owner) {
  return owner.find("byteOffset") ? byte_count(owner, "byteOffset") : 0;
}

void undo_meshopt_filter(const JsonValue& filter, std::string& bytes, std::size_t stride) {
  enum Filter : std::uint8_t { none, octahedral, quaternion, exponential };
  const std::size_t kind = filter.word({"none", "octahedral", "quaternion", "exponential"});
  const std::size_t count = bytes.size() / stride;
  if (kind == octahedral && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (kind == quaternion && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (kind == exponential && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (kind != none) {
    filter.fail(fmt::format("this filter cannot have a stride of {}", stride));
  }
}

}  // namespace

bool is_binary_name(const std::filesystem::path& file) {
  return lower_case(file.extension().string()) == ".glb";
}

std::optional<JsonValue> find_extension(const JsonValue& owner, std::string_view name) {
  const std::optional<JsonValue> extensions = owner.find("extensions");
  return extensions ? extensions->find(name) : std::nullopt;
}

Source::Chunks Source::split_chunks(std::string_view bytes, const std::filesystem::path& file) {
  constexpr std::size_t HEADER = 12;
  constexpr std::size_t CHUNK_HEADER = 8;
  const auto refusal = [&file](std::string_view cause) {
    return InputError(fmt::format("{}: {}", printable(file.string()), cause));
  };
  const auto take = [&](std::size_t at, std::size_t count) {
    if (at + count > bytes.size())
      throw refusal(
          fmt::format("the file is truncated: it has {} bytes and needs {}", bytes.size(), at + count));
    return bytes.substr(at, count);
  };
  const auto word = [&](std::size_t at) {
    std::uint32_t value = 0;
    std::memcpy(&value, take(at, sizeof value).data(), sizeof value);
    return value;
  };

  if (!bytes.starts_with("glTF")) {
    if (is_binary_name(file)) throw refusal(R"(not a binary glTF file: it does not start with "glTF")");
    return {bytes};
  }
  if (word(4) != 2) throw refusal(fmt::format("binary glTF version {} is not supported: only 2 is", word(4)));
  bytes = take(0, word(8));
  if (take(HEADER + 4, 4) != "JSON") throw refusal("the first chunk is not JSON");
  if (word(HEADER) > MAX_TEXT_BYTES)
    throw refusal(fmt::format("the JSON chunk is past the limit of {} bytes", MAX_TEXT_BYTES));
  Chunks chunks{take(HEADER + CHUNK_HEADER, word(HEADER))};
  const std::size_t next = HEADER + CHUNK_HEADER + chunks.json.size();
  if (next < bytes.size() && take(next + 4, 3) == "BIN")
    chunks.binary = take(next + CHUNK_HEADER, word(next));
  // Some exporters pad with zeros where the format asks for spaces.
  chunks.json = chunks.json.substr(0, chunks.json.find_last_not_of('\0') + 1);
  return chunks;
}

Source::Source(std::string_view bytes, const std::filesystem::path& file, const ReadOptions& read_options)
    : options(read_options),
      path(file),
      folder_(file.has_parent_path() ? file.parent_path() : "."),
      chunks_(split_chunks(bytes, file)),
      document_(chunks_.json, file.string(), "extras") {
  const std::string checked = validated_json(root());
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&parsed, &error, &warning, checked.data(),
                                                static_cast<unsigned>(checked.size()), "") ||
      !error.empty()) {
    root().fail(printable(error.substr(0, error.find('\n'))));
  }
  for (std::size_t index = 0; index < parsed.bufferViews.size(); ++index)
    check_buffer_range(json("bufferViews", index));
}

const JsonValue& Source::json(std::string_view array, std::size_t index) {
  auto found = arrays_.find(array);
  if (found == arrays_.end()) found = arrays_.emplace(array, root().at(array).items(MAX_ENTRIES)).first;
  return found->second.at(index);
}

std::string Source::name(std::string_view array, std::size_t index, std::string_view noun) {
  const std::optional<JsonValue> given = json(array, index).find("name");
  return given && !given->is_null() && !given->text().empty() ? given->text()
                                                              : fmt::format("{}_{}", noun, index);
}

std::string Source::read_uri(const JsonValue& uri) const {
  if (lower_case(std::string_view(uri.text()).substr(0, 5)) == "data:") return decode_data_uri(uri);
  if (uri.text().find("://") != std::string::npos)
    uri.fail(fmt::format("{} is not a relative file name", in_quotes(uri.text())));
  std::string relative = percent_decoded(uri.text());
  if (relative.empty() || relative.find('\0') != std::string::npos) uri.fail("not a file name");
  std::ranges::replace(relative, '\\', '/');
  if (!options.allow_outside_files && !lies_within(folder_ / relative, folder_)) {
    uri.fail(fmt::format("{} is outside the model's folder; --allow-outside-files lets it be read",
                         in_quotes(relative)));
  }
  try {
    return read_file(folder_ / relative, MAX_FILE_BYTES);
  } catch (const InputError& error) {
    uri.fail(error.what());
  }
}

std::string_view Source::buffer(std::size_t index) {
  const JsonValue& entry = json("buffers", index);
  std::string_view bytes;
  if (index == 0 && chunks_.binary && !entry.find("uri")) {
    bytes = *chunks_.binary;
  } else {
    if (!buffers_.contains(index)) {
      reserve(byte_count(entry, "byteLength"), entry);
      buffers_[index] = read_uri(entry.at("uri")).substr(0, byte_count(entry, "byteLength"));
    }
    bytes = buffers_[index];
  }
  if (bytes.size() < byte_count(entry, "byteLength")) {
    const std::optional<JsonValue> uri = entry.find("uri");
    entry.fail(fmt::format("{} is truncated: it has {} of {} bytes",
                           uri ? in_quotes(uri->text()) : "the binary chunk", bytes.size(),
                           byte_count(entry, "byteLength")));
  }
  return bytes;
}

void Source::check_buffer_range(const JsonValue& owner) {
  const std::size_t index = checked_index(owner.at("buffer"), root().at("buffers").size(), "buffers");
  const std::uint64_t length = byte_count(json("buffers", index), "byteLength");
  const std::uint64_t end = byte_offset(owner) + byte_count(owner, "byteLength");
  if (end > length) owner.fail(fmt::format("it ends at byte {}, past its buffer's {} bytes", end, length));
}

std::string_view Source::buffer_range(const JsonValue& owner) {
  return buffer(owner.at("buffer").integer<std::uint32_t>())
      .substr(byte_offset(owner), byte_count(owner, "byteLength"));
}

std::string_view Source::view(std::size_t index) {
  const JsonValue& entry = json("bufferViews", index);
  const std::optional<JsonValue> compression = find_extension(entry, "EXT_meshopt_compression");
  if (!compression) return buffer_range(entry);
  if (!decompressed_views_.contains(index))
    decompressed_views_[index] = decompress_view(*compression, parsed.bufferViews[index].byteLength);
  return decompressed_views_[index];
}

std::string Source::decompress_view(const JsonValue& compression, std::size_t length) {
  enum Mode : std::uint8_t { attributes, triangles };
  const std::size_t mode = compression.at("mode").word({"attributes", "triangles", "indices"});
  const auto count = compression.at("count").integer<std::size_t>(1, MAX_ELEMENTS);
  const auto stride = compression.at("byteStride").integer<std::size_t>(2, 256);
  if (mode == attributes ? stride % 4 != 0 : stride != 2 && stride != 4)
    compression.at("byteStride").fail("this mode cannot have that stride");
  if (mode == triangles && count % 3 != 0) compression.at("count").fail("not a whole number of triangles");
  if (count * stride != length)
    compression.fail(fmt::format("it holds {} bytes, but its view has {}", count * stride, length));
  check_buffer_range(compression);
  reserve(length, compression);

  const std::string_view packed = buffer_range(compression);
  using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  const Decoder decode = std::array<Decoder, 3>{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                                meshopt_decodeIndexSequence}
                             .at(mode);
  std::string bytes(length, '\0');
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()),
             packed.size()) != 0) {
    compression.fail("the compressed data is corrupt");
  }
  if (const auto filter = compression.find("filter")) undo_meshopt_filter(*filter, bytes, stride);
  return bytes;
}

void Source::check_total(std::uint64_t bytes, const JsonValue& place) const {
  if (bytes > options.max_decoded_bytes)
    place.fail(
        fmt::format("the model's decoded data is past the limit of {} bytes", options.max_decoded_bytes));
}

void Source::reserve(std::uint64_t bytes, const JsonValue& place) {
  decoded_bytes_ += bytes;
  check_total(decoded_bytes_, place);
}

void Source::note(const std::string& text) {
  if (said_.insert(text).second) notes.push_back(text);
}

void Source::note(std::string_view kinds, std::string_view example, std::string_view fate) {
  if (said_.emplace(kinds).second)
    notes.push_back(fmt::format("{}, such as {}, {}", kinds, in_quotes(example), fate));
}

}  // namespace shadowbench::gltf
