#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "gltf/source.hpp"

namespace shadowbench::gltf {

struct ElementRange {
  std::size_t first = 0;
  /// Cut off at the accessor's end.
  std::size_t count = MAX_ELEMENTS;
};

/// Refuses any accessor, read later or not, that reaches past its buffer view.
void check_accessor_bounds(Source& source);

/// Refuses a model whose buffers and accessors, as floats, are past the limit, before any is read.
void check_declared_size(Source& source);

std::size_t component_count(const tinygltf::Accessor& accessor);

/// What a stored number stands for: a normalized integer is scaled to 1.
double dequantized(double stored, const tinygltf::Accessor& accessor);

/// The finite numbers of elements that have `components` each, with sparse values in place.
std::vector<float> read_floats(Source& source, std::size_t accessor, std::size_t components,
                               ElementRange range = {});

std::vector<std::uint32_t> read_indices(Source& source, std::size_t accessor);

/// Flat floats as vectors or matrices.
template <class Element>
std::vector<Element> grouped(const std::vector<float>& floats) {
  std::vector<Element> elements(floats.size() * sizeof(float) / sizeof(Element));
  if (!elements.empty())
    std::memcpy(static_cast<void*>(elements.data()), floats.data(), elements.size() * sizeof(Element));
  return elements;
}

}  // namespace shadowbench::gltf
