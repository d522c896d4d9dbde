#include "gltf/accessors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include <fmt/format.h>

namespace shadowbench::gltf {
namespace {

/// How one number of an element is stored.
struct ComponentType {
  std::size_t bytes;
  double (*load)(const char* bytes);
  /// What stands for 1 in a normalized accessor. 0 for a type that is never normalized.
  double unit;
};

template <class Stored>
constexpr ComponentType stored_as(double unit = 0) {
  const auto load = [](const char* bytes) -> double {
    Stored value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
  };
  return {sizeof(Stored), load, unit};
}

const ComponentType& component_type(int code) {
  static constexpr std::array BY_CODE = {stored_as<std::int8_t>(127),
                                         stored_as<std::uint8_t>(255),
                                         stored_as<std::int16_t>(32767),
                                         stored_as<std::uint16_t>(65535),
                                         stored_as<std::int32_t>(),
                                         stored_as<std::uint32_t>(),
                                         stored_as<float>()};
  return BY_CODE.at(code - TINYGLTF_COMPONENT_TYPE_BYTE);
}

std::size_t element_bytes(const tinygltf::Accessor& accessor) {
  return component_count(accessor) * component_type(accessor.componentType).bytes;
}

std::size_t element_stride(const Source& source, const tinygltf::Accessor& accessor) {
  const std::size_t stride = source.parsed.bufferViews[accessor.bufferView].byteStride;
  return stride != 0 ? stride : element_bytes(accessor);
}

template <class Number>
std::vector<Number> read_elements(Source& source, std::size_t index, std::size_t components,
                                  ElementRange range) {
  const tinygltf::Accessor& accessor = source.parsed.accessors[index];
  const JsonValue& json = source.json("accessors", index);
  if (component_count(accessor) != components) {
    json.at("type").fail(
        fmt::format("its use needs {} numbers to an element, not {}", components, component_count(accessor)));
  }
  const std::size_t count = std::min(range.count, accessor.count - range.first);
  source.reserve(count * components * sizeof(Number), json);
  const bool dense = json.find("bufferView").has_value();
  const char* first = dense ? source.view(accessor.bufferView).data() + accessor.byteOffset : nullptr;

  std::vector<Number> numbers(count * components);
  const ComponentType& type = component_type(accessor.componentType);
  const auto store = [&](std::size_t element, const char* bytes) {
    for (std::size_t component = 0; component < components; ++component) {
      const double value = type.load(bytes + component * type.bytes);
      if (!std::isfinite(value)) json.fail(fmt::format("element {} is not a finite number", element));
      numbers[(element - range.first) * components + component] =
          static_cast<Number>(std::is_integral_v<Number> ? value : dequantized(value, accessor));
    }
  };
  for (std::size_t element = range.first; dense && element < range.first + count; ++element) {
    store(element, first + element * element_stride(source, accessor));
  }
  if (!accessor.sparse.isSparse) return numbers;

  const auto& sparse = accessor.sparse;
  const ComponentType& place_type = component_type(sparse.indices.componentType);
  const char* places = source.view(sparse.indices.bufferView).data() + sparse.indices.byteOffset;
  const char* values = source.view(sparse.values.bufferView).data() + sparse.values.byteOffset;
  for (std::size_t i = 0; i < static_cast<std::size_t>(sparse.count); ++i) {
    const auto element = static_cast<std::size_t>(place_type.load(places + i * place_type.bytes));
    if (element >= accessor.count) {
      json.at("sparse").at("indices").fail(
          fmt::format("the index {} is past the accessor's {} elements", element, accessor.count));
    }
    if (element >= range.first && element < range.first + count)
      store(element, values + i * element_bytes(accessor));
  }
  return numbers;
}

}  // namespace

std::size_t component_count(const tinygltf::Accessor& accessor) {
  return static_cast<std::size_t>(
      tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)));
}

double dequantized(double stored, const tinygltf::Accessor& accessor) {
  const double unit = component_type(accessor.componentType).unit;
  if (!accessor.normalized || unit == 0) return stored;
  const bool is_signed = accessor.componentType == TINYGLTF_COMPONENT_TYPE_BYTE ||
                         accessor.componentType == TINYGLTF_COMPONENT_TYPE_SHORT;
  return is_signed ? std::max(stored / unit, -1.0) : stored / unit;
}

void check_accessor_bounds(Source& source) {
  const auto check = [&source](const JsonValue& place, int view, std::size_t end) {
    const std::size_t length = source.parsed.bufferViews[view].byteLength;
    if (end > length)
      place.fail(fmt::format("it ends at byte {}, past its buffer view's {} bytes", end, length));
  };
  for (std::size_t index = 0; index < source.parsed.accessors.size(); ++index) {
    const tinygltf::Accessor& accessor = source.parsed.accessors[index];
    const JsonValue& json = source.json("accessors", index);
    if (json.find("bufferView")) {
      const std::size_t stride = element_stride(source, accessor);
      if (stride < element_bytes(accessor))
        json.fail(fmt::format("its elements overlap: the view's stride is only {}", stride));
      check(json, accessor.bufferView,
            accessor.byteOffset +
                (accessor.count == 0 ? 0 : (accessor.count - 1) * stride + element_bytes(accessor)));
    }
    if (!accessor.sparse.isSparse) continue;
    const auto& sparse = accessor.sparse;
    const auto count = static_cast<std::size_t>(sparse.count);
    check(json.at("sparse").at("indices"), sparse.indices.bufferView,
          sparse.indices.byteOffset + count * component_type(sparse.indices.componentType).bytes);
    check(json.at("sparse").at("values"), sparse.values.bufferView,
          sparse.values.byteOffset + count * element_bytes(accessor));
  }
}

void check_declared_size(Source& source) {
  std::uint64_t bytes = 0;
  if (const std::optional<JsonValue> buffers = source.root().find("buffers")) {
    for (const JsonValue& buffer : buffers->items(MAX_ENTRIES)) {
      bytes += buffer.at("byteLength").integer<std::uint64_t>(0, MAX_FILE_BYTES);
      source.check_total(bytes, buffer);
    }
  }
  for (std::size_t index = 0; index < source.parsed.accessors.size(); ++index) {
    const tinygltf::Accessor& accessor = source.parsed.accessors[index];
    bytes += accessor.count * component_count(accessor) * sizeof(float);
    source.check_total(bytes, source.json("accessors", index));
  }
}

std::vector<float> read_floats(Source& source, std::size_t accessor, std::size_t components,
                               ElementRange range) {
  return read_elements<float>(source, accessor, components, range);
}

std::vector<std::uint32_t> read_indices(Source& source, std::size_t accessor) {
  const int type = source.parsed.accessors[accessor].componentType;
  if (type == TINYGLTF_COMPONENT_TYPE_FLOAT || type == TINYGLTF_COMPONENT_TYPE_BYTE ||
      type == TINYGLTF_COMPONENT_TYPE_SHORT) {
    source.json("accessors", accessor).at("componentType").fail("indices must be unsigned integers");
  }
  return read_elements<std::uint32_t>(source, accessor, 1, {});
}

}  // namespace shadowbench::gltf
