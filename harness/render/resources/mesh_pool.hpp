#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/uploader.hpp"
#include "scene/world_state.hpp"

namespace shadowbench {

struct Vertex {
  glm::vec3 position;
  glm::vec2 uv;
  float alpha;
};

/// The position, then the UV and alpha as one vector.
inline constexpr std::array<VkVertexInputAttributeDescription, 2> VERTEX_ATTRIBUTES = {{
    {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
    {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, uv)},
}};

struct MeshRange {
  std::uint32_t index_count = 0;
  std::uint32_t first_index = 0;
  std::int32_t first_vertex = 0;
};

/// All meshes in one vertex and one index buffer, so that a pass binds them once.
class MeshPool {
 public:
  explicit MeshPool(const Device& device);

  void sync(const std::vector<MeshSlot>& meshes, Uploader& uploader);

  /// Records two commands.
  void bind(VkCommandBuffer commands) const;
  /// By mesh index.
  [[nodiscard]] const std::vector<MeshRange>& ranges() const { return ranges_; }

 private:
  struct Held {
    std::uint32_t vertex_room = 0;
    std::uint32_t index_room = 0;
    /// Both generations of what was uploaded.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> content;
  };

  void lay_out(const std::vector<MeshSlot>& meshes);
  void upload(const MeshSlot& mesh, MeshRange& range, Uploader& uploader);

  Buffer vertices_;
  Buffer indices_;
  std::vector<MeshRange> ranges_;
  std::vector<Held> held_;
  std::vector<Vertex> interleaved_;
};

}  // namespace shadowbench
