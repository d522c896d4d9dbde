#include "render/resources/mesh_pool.hpp"

namespace shadowbench {
namespace {

template <class T>
std::uint32_t length_of(const SharedArray<T>& values) {
  return values ? static_cast<std::uint32_t>(values->size()) : 0;
}

}  // namespace

MeshPool::MeshPool(const Device& device)
    : vertices_(device, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                MemoryUse::device),
      indices_(device, VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
               MemoryUse::device) {}

void MeshPool::sync(const std::vector<MeshSlot>& meshes, Uploader& uploader) {
  // A rewrite that fits, such as a skin's, goes in place. Anything else is rare enough to start over.
  bool fits = vertices_.capacity() > 0 && meshes.size() == held_.size();
  for (std::size_t index = 0; fits && index < meshes.size(); ++index) {
    fits = length_of(meshes[index].positions) <= held_[index].vertex_room &&
           length_of(meshes[index].indices) <= held_[index].index_room;
  }
  if (!fits) lay_out(meshes);

  for (std::size_t index = 0; index < meshes.size(); ++index) {
    const std::pair content(meshes[index].generation, meshes[index].uv_generation);
    if (std::exchange(held_[index].content, content) != content)
      upload(meshes[index], ranges_[index], uploader);
  }
}

void MeshPool::lay_out(const std::vector<MeshSlot>& meshes) {
  ranges_.clear();
  held_.clear();
  std::size_t vertex_count = 0;
  std::size_t index_count = 0;
  for (const MeshSlot& mesh : meshes) {
    ranges_.push_back({0, static_cast<std::uint32_t>(index_count), static_cast<std::int32_t>(vertex_count)});
    held_.push_back({length_of(mesh.positions), length_of(mesh.indices)});
    vertex_count += held_.back().vertex_room;
    index_count += held_.back().index_room;
  }
  vertices_.reserve(vertex_count * sizeof(Vertex));
  indices_.reserve(index_count * sizeof(std::uint32_t));
}

void MeshPool::upload(const MeshSlot& mesh, MeshRange& range, Uploader& uploader) {
  range.index_count = length_of(mesh.indices);
  if (range.index_count == 0) return;
  interleaved_.resize(mesh.positions->size());
  for (std::size_t index = 0; index < interleaved_.size(); ++index) {
    interleaved_[index] = {(*mesh.positions)[index], mesh.uvs ? (*mesh.uvs)[index] : glm::vec2(0),
                           mesh.alphas ? (*mesh.alphas)[index] : 1};
  }
  uploader.upload(as_bytes(std::span(interleaved_)), vertices_, range.first_vertex * sizeof(Vertex));
  uploader.upload(as_bytes(std::span(*mesh.indices)), indices_, range.first_index * sizeof(std::uint32_t));
}

void MeshPool::bind(VkCommandBuffer commands) const {
  VkBuffer vertices = vertices_.handle();
  const VkDeviceSize offset = 0;
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &offset);
  vkCmdBindIndexBuffer(commands, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
}

}  // namespace shadowbench
