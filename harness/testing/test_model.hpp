// glTF files built in memory.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace shadowbench {

/// Wherever JSON is taken, `$0`, `$1` and so on stand for the `indices` that follow it.
class TestModel {
 public:
  /// Appends to a top-level array, and gives the entry's index.
  int add(const std::string& array, std::string json, const std::vector<int>& indices = {});
  /// Sets a top-level member that is not built by add().
  void set(const std::string& key, std::string json);

  /// Appends bytes to the buffer, and gives their offset.
  std::size_t store(std::string_view bytes);
  /// `more` is further members, such as `"byteStride": 16`.
  int view(std::string_view bytes, const std::string& more = "");

  template <class T>
  static std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
  }

  /// `type` is such as "VEC3".
  template <class T = float>
  int accessor(const std::string& type, const std::vector<T>& values, const std::string& more = "") {
    constexpr int INTEGER_CODE = (sizeof(T) == 1   ? 5120
                                  : sizeof(T) == 2 ? 5122
                                                   : 5124) +
                                 (std::is_unsigned_v<T> ? 1 : 0);
    return add_accessor(type, std::is_integral_v<T> ? INTEGER_CODE : 5126, values.size(),
                        view(bytes_of(values)), more);
  }

  /// A mesh of the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0). The strings are further members.
  int triangle(const std::string& attributes = "", const std::string& primitive = "",
               const std::vector<int>& indices = {});
  /// An animation of one channel.
  int animate(int node, const std::string& path, const std::string& interpolation,
              const std::vector<float>& times, const std::vector<float>& values);

  [[nodiscard]] std::string glb() const;
  /// The JSON, with its buffer at `uri`.
  [[nodiscard]] std::string gltf(const std::string& uri) const;
  [[nodiscard]] const std::string& buffer() const { return buffer_; }

 private:
  int add_accessor(const std::string& type, int component_type, std::size_t numbers, int view,
                   const std::string& more);

  std::map<std::string, std::vector<std::string>> arrays_;
  std::map<std::string, std::string> members_{{"asset", R"({"version": "2.0"})"}};
  std::string buffer_;
};

/// A JPEG that declares a square of this side and holds no pixels, so that decoding it fails.
std::string hollow_jpeg(std::uint16_t side);

/// Keeps a test's input for scripts/fuzz, which sets SHADOWBENCH_FUZZ_SEEDS to a folder.
void keep_fuzz_seed(std::string_view target, std::string_view bytes);

}  // namespace shadowbench
