// What the fuzzers share. A finding is a crash, a sanitizer report, an exception other than InputError, or
// a state that breaks the contracts in world_state.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "scene/random.hpp"
#include "scene/world.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own name.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace shadowbench {

inline void insist(bool holds) {
  if (!holds) std::abort();
}

inline void check_drawable(const WorldState& state, const InstanceArrays& arrays) {
  for (const std::uint32_t index : arrays.meshes) insist(state.meshes.at(index).positions != nullptr);
  for (const std::uint32_t index : arrays.materials) {
    const std::int32_t texture = state.materials.at(index).albedo_tex;
    insist(texture == shadow_cache::NO_TEXTURE || state.textures.at(texture).pixels);
  }
  for (const BlockRange& block : arrays.blocks) insist(block.first_slot + block.size <= arrays.models.size());
}

inline void play_and_check(const std::shared_ptr<const Scenario>& scenario) {
  constexpr std::uint32_t MAX_FRAMES = 12;
  for (World world(scenario); world.state().frame < std::min(scenario->frames, MAX_FRAMES); world.advance()) {
    const WorldState& state = world.state();
    check_drawable(state, state.casters);
    check_drawable(state, state.non_casters);
    for (const MeshSlot& mesh : state.meshes) {
      if (!mesh.positions || (state.frame > 0 && mesh.generation < 2)) continue;
      const std::size_t vertices = mesh.positions->size();
      insist(mesh.indices->size() % 3 == 0 && std::ranges::max(*mesh.indices) < vertices);
      insist((!mesh.uvs || mesh.uvs->size() == vertices) &&
             (!mesh.alphas || mesh.alphas->size() == vertices));
    }
    for (const LightState& light : state.lights) {
      const std::uint32_t rows =
          light.kind == LightKind::point ? state.atlas.point_rows : state.atlas.spot_rows;
      insist(light.row < static_cast<std::int32_t>(rows) && light.range > 0 &&
             light.inner_angle <= light.outer_angle);
    }
    insist(policy_inputs(state).instances.count <= state.casters.ids.size());
  }
}

/// Most byte edits only break the syntax, so half the time this swaps one JSON value for another.
inline std::size_t mutate_json(std::uint8_t* data, std::size_t size, std::size_t max_size, unsigned seed) {
  constexpr std::array<std::string_view, 22> VALUES = {
      "0",          "1",          "2",    "3",     "4",     "5",    "-1",   "0.5",   "12", "255", "65536",
      "2147483647", "4294967295", "1e30", "-1e30", "1e-40", "null", "true", "false", "[]", "{}",  R"("")"};
  std::string text(reinterpret_cast<const char*>(data), size);
  std::vector<std::string_view> values;
  for (std::size_t start = text.find_first_of(":[,"); start < size;
       start = text.find_first_of(":[,", start + 1)) {
    std::size_t end = start + 1;
    for (int depth = 0; end < size && (depth > 0 || std::strchr(":,]}", text[end]) == nullptr); ++end) {
      if (text[end] == '[' || text[end] == '{') ++depth;
      if (text[end] == ']' || text[end] == '}') --depth;
    }
    if (end < size && text[end] != ':' && text[end] != '\0')
      values.push_back(std::string_view(text).substr(start + 1, end - start - 1));
  }
  SeededRandom random(seed);
  if (values.empty() || random.below(2) == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string_view old = values[random.below(values.size())];
  const std::string value(random.below(3) == 0 ? values[random.below(values.size())]
                                               : VALUES.at(random.below(VALUES.size())));
  text.replace(old.data() - text.data(), old.size(), value);
  text.resize(std::min(text.size(), max_size));
  std::ranges::copy(text, data);
  return text.size();
}

}  // namespace shadowbench
