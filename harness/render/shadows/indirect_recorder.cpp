#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include <shadow_cache/culler.hpp>

#include "render/resources/material_table.hpp"
#include "render/resources/mesh_pool.hpp"
#include "render/shadows/model_mirror.hpp"
#include "render/shadows/recorder.hpp"

namespace shadowbench {
namespace {

/// Appends draws to mapped memory, which it writes in order and never reads. Neighbours that share a mesh
/// become instances of one command.
struct DrawWriter {
  const MeshRange* meshes = nullptr;
  shader::DrawEntry* entries = nullptr;
  VkDrawIndexedIndirectCommand* commands = nullptr;
  std::uint32_t entry_count = 0;
  std::uint32_t command_count = 0;
  std::uint32_t run_start = 0;
  std::uint32_t run_mesh = 0;

  void add(const shader::DrawEntry& entry, std::uint32_t mesh) {
    if (mesh != run_mesh) end_run();
    run_mesh = mesh;
    entries[entry_count++] = entry;
  }

  void end_run() {
    if (run_start == entry_count) return;
    const MeshRange range = meshes[run_mesh];
    commands[command_count++] = {range.index_count, entry_count - run_start, range.first_index,
                                 range.first_vertex, run_start};
    run_start = entry_count;
  }
};

class IndirectRecorder final : public Recorder {
 public:
  IndirectRecorder(const Device& device, const SceneResources& resources, PassBuffers& buffers)
      : resources_(resources),
        buffers_(buffers),
        commands_(device, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, MemoryUse::stream),
        models_(buffers.models),
        max_draw_count_(device.limits().maxDrawIndirectCount) {}

  const shadow_cache::Plan& begin_frame(const FrameViews& views, const shadow_cache::Plan& plan) override {
    const shadow_cache::Plan& listed =
        plan.lists_casters ? plan : culler_.with_casters(views.pass_inputs(), plan);
    models_.update(views.state().casters.models, listed.casters);

    std::size_t draws = 0;
    for (const shadow_cache::Redraw& redraw : listed.redraws) draws += redraw.caster_count;
    buffers_.entries.reserve(draws * sizeof(shader::DrawEntry));
    commands_.reserve(draws * sizeof(VkDrawIndexedIndirectCommand));
    writer_ = {resources_.meshes().ranges().data(), buffers_.entries.mapped<shader::DrawEntry>(),
               commands_.mapped<VkDrawIndexedIndirectCommand>()};
    issued_ = 0;
    return listed;
  }

  /// A batch holds as many redraws as there are scissors for. Whole faces share one while their viewport
  /// is the same.
  void draw(DrawContext& context, std::span<const std::uint32_t> redraws) override {
    const bool labelling = context.labelling();
    for (const std::uint32_t index : redraws) {
      const shadow_cache::Redraw& redraw = context.plan.redraws[index];
      if (labelling) context.label(index);
      if (redraw.caster_count == 0) continue;

      const std::uint32_t view = context.view_of(redraw);
      const std::uint32_t scissor = scissor_for(context, redraw.rect);
      add_casters(context.state.casters, context.plan.casters_of(redraw),
                  view | scissor << shader::SCISSOR_SHIFT);
      context.counters.draws += redraw.caster_count;
      if (labelling) issue_batch(context);
    }
    issue_batch(context);
  }

 private:
  struct Cutout {
    std::int32_t texture = 0;
    std::uint32_t mesh = 0;
    shader::DrawEntry entry{};
  };

  std::uint32_t scissor_for(DrawContext& context, const shadow_cache::Rect& rect) {
    const Viewport& viewport = context.viewport();
    const bool whole = rect.width == viewport.size && rect.height == viewport.size;
    if (whole && whole_scissor_ && regions_[*whole_scissor_].viewport == viewport) return *whole_scissor_;
    if (scissor_count_ == MAX_SCISSORS) issue_batch(context);
    if (whole) whole_scissor_ = scissor_count_;
    regions_[scissor_count_] = {viewport, rect};
    return scissor_count_++;
  }

  void add_casters(const InstanceArrays& casters, std::span<const std::uint32_t> slots, std::uint32_t view) {
    // Locals stay in registers, where members would be read again after every store.
    DrawWriter writer = writer_;
    const MaterialRoute* const routes = resources_.materials().routes().data();
    const std::uint32_t* const materials = casters.materials.data();
    const std::uint32_t* const meshes = casters.meshes.data();
    for (const std::uint32_t slot : slots) {
      const shader::DrawEntry entry = {slot, view, materials[slot]};
      if (routes[entry.material].cutout) [[unlikely]] {
        cutouts_.push_back({routes[entry.material].texture, meshes[slot], entry});
      } else {
        writer.add(entry, meshes[slot]);
      }
    }
    writer_ = writer;
  }

  void issue_batch(DrawContext& context) {
    if (scissor_count_ == 0) return;
    context.set_regions({regions_.data(), std::exchange(scissor_count_, 0)});
    whole_scissor_.reset();
    writer_.end_run();
    if (issued_ < writer_.command_count) {
      context.use_opaque();
      issue_written(context);
    }

    // Not every device can index an array of samplers, so each texture is a multi-draw of its own.
    std::ranges::sort(cutouts_, {},
                      [](const Cutout& cutout) { return std::tuple(cutout.texture, cutout.mesh); });
    for (auto cutout = cutouts_.begin(); cutout != cutouts_.end();) {
      const std::int32_t texture = cutout->texture;
      for (; cutout != cutouts_.end() && cutout->texture == texture; ++cutout)
        writer_.add(cutout->entry, cutout->mesh);
      writer_.end_run();
      context.use_cutout(texture);
      issue_written(context);
    }
    cutouts_.clear();
  }

  void issue_written(DrawContext& context) {
    constexpr std::uint32_t STRIDE = sizeof(VkDrawIndexedIndirectCommand);
    context.set_constants({shader::VIEW_FROM_ENTRY, 0});
    while (issued_ < writer_.command_count) {
      const std::uint32_t count = std::min(writer_.command_count - issued_, max_draw_count_);
      vkCmdDrawIndexedIndirect(context.commands, commands_.handle(), VkDeviceSize{issued_} * STRIDE, count,
                               STRIDE);
      ++context.counters.commands;
      issued_ += count;
    }
  }

  const SceneResources& resources_;
  PassBuffers& buffers_;
  Buffer commands_;
  ModelMirror models_;
  std::uint32_t max_draw_count_;
  shadow_cache::Culler culler_;

  DrawWriter writer_;
  /// How many of the written commands a multi-draw already covers.
  std::uint32_t issued_ = 0;
  std::array<DrawRegion, MAX_SCISSORS> regions_;
  std::uint32_t scissor_count_ = 0;
  std::optional<std::uint32_t> whole_scissor_;
  std::vector<Cutout> cutouts_;
};

}  // namespace

std::unique_ptr<Recorder> make_indirect_recorder(const Device& device, const SceneResources& resources,
                                                 PassBuffers& buffers) {
  return std::make_unique<IndirectRecorder>(device, resources, buffers);
}

}  // namespace shadowbench
