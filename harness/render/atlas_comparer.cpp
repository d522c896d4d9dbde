#include "render/atlas_comparer.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "render/pipelines.hpp"
#include "render/shadows/shadow_pass.hpp"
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
    // Each atlas is compared up to its last owned row, and its counts follow those of the one before.
    const shadow_cache::FrameInputs frame = pass_inputs(state);
    std::array<std::uint32_t, shadow_cache::ATLAS_COUNT> faces{};
    for_each_view_group(frame, [&](std::uint32_t, const ViewGroup& views) {
      faces[views.atlas] = std::max(faces[views.atlas], views.tile(views.count - 1).layer + 1);
    });
    const auto first_count = [&faces](std::uint32_t atlas) {
      return std::accumulate(faces.begin(), faces.begin() + atlas, 0U);
    };
    const std::size_t total = first_count(shadow_cache::ATLAS_COUNT);
    if (total == 0) return {};
    counts_.reserve(total * sizeof(std::uint32_t));
    auto* const counts = counts_.mapped<std::uint32_t>();
    std::fill_n(counts, total, 0);

    commands_.run([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines_.compare);
      for (std::uint32_t atlas = 0; atlas < shadow_cache::ATLAS_COUNT; ++atlas) {
        if (faces[atlas] > 0)
          count_differences(commands, a.image(atlas), b.image(atlas), first_count(atlas), faces[atlas]);
      }
    });

    std::vector<FaceDifference> differences;
    for_each_view_group(frame, [&](std::uint32_t light, const ViewGroup& views) {
      for (std::uint32_t face = 0; face < views.count; ++face) {
        const std::uint32_t texels = counts[first_count(views.atlas) + views.tile(face).layer];
        if (texels > 0) differences.push_back({light, face, texels});
      }
    });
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

std::vector<FaceDifference> AtlasComparer::compare(const ShadowMaps& a, const ShadowMaps& b,
                                                   const WorldState& state) {
  return pass_->compare(a.pass().atlases(), b.pass().atlases(), state);
}

}  // namespace shadowbench
