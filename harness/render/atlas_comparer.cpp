#include "render/atlas_comparer.hpp"

#include <algorithm>
#include <array>

#include "render/atlases.hpp"
#include "render/pipelines.hpp"
#include "shaders/layouts.h"

namespace shadowbench {

class AtlasComparer::Pass {
 public:
  explicit Pass(Graphics& graphics)
      : pipelines_(graphics.pipelines()),
        commands_(graphics.device()),
        counts_(graphics.device(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, MemoryUse::transfer) {}

  std::vector<FaceDifference> compare(const Atlases& a, const Atlases& b, const WorldState& state) {
    if (&a == &b) return {};
    // Each atlas is compared up to its last owned row. Point faces are counted first.
    std::array<std::uint32_t, 2> faces{};
    for (const LightState& light : state.lights) {
      std::uint32_t& end = faces[static_cast<std::size_t>(light.kind)];
      if (light.has_map()) end = std::max(end, atlas_layer(light, shadow_cache::face_count(light.kind)));
    }
    const auto first_count = [&faces](LightKind kind) { return kind == LightKind::point ? 0 : faces[0]; };
    const std::size_t total = std::size_t{faces[0]} + faces[1];
    if (total == 0) return {};
    counts_.reserve(total * sizeof(std::uint32_t));
    auto* const counts = counts_.mapped<std::uint32_t>();
    std::fill_n(counts, total, 0);

    commands_.run([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_.compare);
      for (const LightKind kind : LIGHT_KINDS) {
        const std::uint32_t owned = faces[static_cast<std::size_t>(kind)];
        if (owned > 0) count_differences(commands, a.image(kind), b.image(kind), first_count(kind), owned);
      }
    });

    std::vector<FaceDifference> differences;
    for (std::uint32_t index = 0; index < state.lights.size(); ++index) {
      const LightState& light = state.lights[index];
      for (std::uint32_t face = 0; light.has_map() && face < shadow_cache::face_count(light.kind); ++face) {
        const std::uint32_t texels = counts[first_count(light.kind) + atlas_layer(light, face)];
        if (texels > 0) differences.push_back({index, face, texels});
      }
    }
    return differences;
  }

 private:
  void count_differences(VkCommandBuffer commands, const DeviceImage& a, const DeviceImage& b,
                         std::uint32_t first_count, std::uint32_t faces) const {
    const std::uint32_t size = a.shape().width;
    const std::uint32_t groups = (size + shader::COMPARE_GROUP_SIDE - 1) / shader::COMPARE_GROUP_SIDE;
    for (const DeviceImage* atlas : {&a, &b})
      atlas->transition(commands, ATLAS_LAYOUT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    pipelines_.compare_layout.bind(commands, 0,
                                   {counts_, {a.view(), pipelines_.nearest}, {b.view(), pipelines_.nearest}});
    pipelines_.compare_layout.push(commands, std::array{first_count, size});
    vkCmdDispatch(commands, groups, groups, faces);
    for (const DeviceImage* atlas : {&a, &b})
      atlas->transition(commands, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, ATLAS_LAYOUT);
    make_visible_to_host(commands);
  }

  const Pipelines& pipelines_;
  Commands commands_;
  Buffer counts_;
};

AtlasComparer::AtlasComparer(Graphics& graphics) : pass_(std::make_unique<Pass>(graphics)) {}

AtlasComparer::~AtlasComparer() = default;

std::vector<FaceDifference> AtlasComparer::compare(const ShadowRenderer& a, const ShadowRenderer& b,
                                                   const WorldState& state) {
  return pass_->compare(a.atlases(), b.atlases(), state);
}

}  // namespace shadowbench
