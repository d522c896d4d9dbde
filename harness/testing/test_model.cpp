#include "testing/test_model.hpp"

#include <cstdlib>
#include <filesystem>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/files.hpp"

namespace shadowbench {
namespace {

std::string further_members(const std::string& members) {
  return members.empty() ? "" : ", " + members;
}

std::string glb_chunk(std::string_view type, std::string bytes, char padding) {
  bytes.resize((bytes.size() + 3) / 4 * 4, padding);
  return TestModel::bytes_of<std::uint32_t>({static_cast<std::uint32_t>(bytes.size())}) + std::string(type) +
         bytes;
}

}  // namespace

int TestModel::add(const std::string& array, std::string json, const std::vector<int>& indices) {
  for (std::size_t at = json.find('$'); at != std::string::npos; at = json.find('$', at)) {
    json.replace(at, 2, std::to_string(indices.at(json[at + 1] - '0')));
  }
  arrays_[array].push_back(std::move(json));
  return static_cast<int>(arrays_[array].size() - 1);
}

void TestModel::set(const std::string& key, std::string json) {
  members_[key] = std::move(json);
}

std::size_t TestModel::store(std::string_view bytes) {
  buffer_.resize((buffer_.size() + 3) / 4 * 4);
  buffer_ += bytes;
  return buffer_.size() - bytes.size();
}

int TestModel::view(std::string_view bytes, const std::string& more) {
  return add("bufferViews", fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})",
                                        store(bytes), bytes.size(), further_members(more)));
}

int TestModel::add_accessor(const std::string& type, int component_type, std::size_t numbers, int view,
                            const std::string& more) {
  const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  return add("accessors",
             fmt::format(R"({{"bufferView": {}, "type": "{}", "componentType": {}, "count": {}{}}})", view,
                         type, component_type, numbers / width, further_members(more)));
}

int TestModel::triangle(const std::string& attributes, const std::string& primitive,
                        const std::vector<int>& indices) {
  return add("meshes",
             fmt::format(R"({{"primitives": [{{"attributes": {{"POSITION": {}{}}}{}}}]}})",
                         accessor("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}), further_members(attributes),
                         further_members(primitive)),
             indices);
}

int TestModel::animate(int node, const std::string& path, const std::string& interpolation,
                       const std::vector<float>& times, const std::vector<float>& values) {
  const int output = accessor(path == "weights" ? "SCALAR" : path == "rotation" ? "VEC4" : "VEC3", values);
  return add(
      "animations",
      fmt::format(
          R"({{"channels": [{{"sampler": 0, "target": {{"node": $0, "path": "{}"}}}}], "samplers": [{{"input": $1, "output": $2, "interpolation": "{}"}}]}})",
          path, interpolation),
      {node, accessor("SCALAR", times), output});
}

std::string TestModel::gltf(const std::string& uri) const {
  std::vector<std::string> members = {fmt::format(R"("buffers": [{{"byteLength": {}{}}}])", buffer_.size(),
                                                  uri.empty() ? "" : R"(, "uri": ")" + uri + '"')};
  for (const auto& [key, json] : members_) members.push_back(fmt::format(R"("{}": {})", key, json));
  for (const auto& [key, entries] : arrays_)
    members.push_back(fmt::format(R"("{}": [{}])", key, fmt::join(entries, ", ")));
  return fmt::format("{{{}}}", fmt::join(members, ",\n"));
}

std::string TestModel::glb() const {
  const std::string chunks = glb_chunk("JSON", gltf(""), ' ') + glb_chunk({"BIN\0", 4}, buffer_, '\0');
  const std::string file =
      "glTF" + bytes_of<std::uint32_t>({2, static_cast<std::uint32_t>(12 + chunks.size())}) + chunks;
  keep_fuzz_seed("model", file);
  return file;
}

std::string hollow_jpeg(std::uint16_t side) {
  const auto high = static_cast<std::uint8_t>(side >> 8U);
  const auto low = static_cast<std::uint8_t>(side);
  return TestModel::bytes_of<std::uint8_t>(
      {0xFF, 0xD8, 0xFF, 0xC0, 0, 7, 8, high, low, high, low, 0xFF, 0xDA, 0xFF, 0xD9});
}

void keep_fuzz_seed(std::string_view target, std::string_view bytes) {
  constexpr std::size_t MAX_SEED_BYTES = 16384;
  const char* folder = std::getenv("SHADOWBENCH_FUZZ_SEEDS");
  if (folder == nullptr || bytes.size() > MAX_SEED_BYTES) return;
  write_file(std::filesystem::path(folder) / target / std::to_string(std::hash<std::string_view>{}(bytes)),
             bytes);
}

}  // namespace shadowbench
