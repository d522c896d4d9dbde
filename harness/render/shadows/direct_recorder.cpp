#include <algorithm>
#include <cstring>
#include <tuple>
#include <vector>

#include "render/resources/material_table.hpp"
#include "render/resources/mesh_pool.hpp"
#include "render/shadows/recorder.hpp"

namespace shadowbench {
namespace {

class DirectRecorder final : public Recorder {
 public:
  DirectRecorder(const SceneResources& resources, PassBuffers& buffers)
      : resources_(resources), buffers_(buffers) {}

  const shadow_cache::Plan& begin_frame(const FrameViews& views, const shadow_cache::Plan& plan) override {
    const InstanceArrays& casters = views.state().casters;
    buffers_.models.reserve(casters.models.size() * sizeof(glm::mat4));
    std::ranges::copy(casters.models, buffers_.models.mapped<glm::mat4>());

    everything_.clear();
    auto block = casters.blocks.begin();
    for (std::uint32_t slot = 0; slot < casters.models.size();) {
      const bool starts_block = block != casters.blocks.end() && block->first_slot == slot;
      const std::uint32_t instances = starts_block ? (block++)->size : 1;
      if (instances > 0) add(casters, slot, instances, everything_);
      slot += instances;
    }
    sort_cutouts(everything_);
    return plan;  // NOLINT(bugprone-return-const-ref-from-parameter): the plan outlives the frame.
  }

  void draw(DrawContext& context, std::span<const std::uint32_t> redraws) override {
    for (const std::uint32_t index : redraws) {
      const shadow_cache::Redraw& redraw = context.plan.redraws[index];
      context.label(index);
      const std::uint32_t view = context.view_of(redraw);
      const DrawRegion region = {context.viewport(), redraw.rect};
      context.set_regions({&region, 1});
      if (redraw.operation == shadow_cache::Operation::redraw) {
        draw_list(context, view, everything_);
        continue;
      }
      // Only the policy knows which casters belong to which layer.
      listed_.clear();
      for (const std::uint32_t slot : context.plan.casters_of(redraw))
        add(context.state.casters, slot, 1, listed_);
      sort_cutouts(listed_);
      draw_list(context, view, listed_);
    }
  }

 private:
  struct Draw {
    MeshRange mesh;
    std::uint32_t first_slot = 0;
    std::uint32_t instances = 0;
    std::uint32_t layers = 0;
    std::uint32_t material = 0;
  };
  struct DrawList {
    std::vector<Draw> opaque;
    std::vector<Draw> cutouts;

    void clear() {
      opaque.clear();
      cutouts.clear();
    }
  };

  [[nodiscard]] const MaterialRoute& route(const Draw& draw) const {
    return resources_.materials().routes()[draw.material];
  }

  void add(const InstanceArrays& casters, std::uint32_t slot, std::uint32_t instances, DrawList& list) const {
    const Draw draw = {resources_.meshes().ranges()[casters.meshes[slot]], slot, instances,
                       casters.layers[slot], casters.materials[slot]};
    (route(draw).cutout ? list.cutouts : list.opaque).push_back(draw);
  }

  void sort_cutouts(DrawList& list) const {
    std::ranges::sort(list.cutouts, {},
                      [this](const Draw& draw) { return std::tuple(route(draw).texture, draw.material); });
  }

  void draw_list(DrawContext& context, std::uint32_t view, const DrawList& list) const {
    const std::uint32_t mask = context.caster_mask();
    if (!list.opaque.empty()) {
      context.use_opaque();
      context.set_constants({view, 0});
      issue(context, list.opaque, mask);
    }
    for (auto first = list.cutouts.begin(); first != list.cutouts.end();) {
      const auto last = std::find_if(first, list.cutouts.end(),
                                     [first](const Draw& draw) { return draw.material != first->material; });
      context.use_cutout(route(*first).texture);
      context.set_constants({view, first->material});
      issue(context, {first, last}, mask);
      first = last;
    }
  }

  static void issue(DrawContext& context, std::span<const Draw> draws, std::uint32_t mask) {
    VkCommandBuffer commands = context.commands;
    FrameCounters counters = context.counters;
    for (const Draw& draw : draws) {
      if ((draw.layers & mask) == 0) continue;
      vkCmdDrawIndexed(commands, draw.mesh.index_count, draw.instances, draw.mesh.first_index,
                       draw.mesh.first_vertex, draw.first_slot);
      counters.draws += draw.instances;
      ++counters.commands;
    }
    context.counters = counters;
  }

  const SceneResources& resources_;
  PassBuffers& buffers_;
  DrawList everything_;
  DrawList listed_;
};

}  // namespace

std::unique_ptr<Recorder> make_direct_recorder(const SceneResources& resources, PassBuffers& buffers) {
  return std::make_unique<DirectRecorder>(resources, buffers);
}

}  // namespace shadowbench
