#pragma once

#include <memory>
#include <span>

#include "render/shadows/draw_context.hpp"

namespace shadowbench {

/// Turns redraws into draw commands. The pass has already cleared or restored their rectangles.
class Recorder {
 public:
  Recorder() = default;
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  virtual ~Recorder() = default;

  /// Runs before the frame's first command, so buffers may still grow. Returns the plan to carry out: the
  /// same redraws, perhaps with their casters listed.
  virtual const shadow_cache::Plan& begin_frame(const FrameViews& views, const shadow_cache::Plan& plan) = 0;

  /// Draws the redraws with these indices, which all go to the atlas being rendered and have the
  /// context's projection.
  virtual void draw(DrawContext& context, std::span<const std::uint32_t> redraws) = 0;
};

/// One draw command per mesh per face with no culling, and every transform uploaded.
std::unique_ptr<Recorder> make_direct_recorder(const SceneResources& resources, PassBuffers& buffers);

/// Culled multi-draws that each span many faces, and only the drawn transforms that moved uploaded.
std::unique_ptr<Recorder> make_indirect_recorder(const Device& device, const SceneResources& resources,
                                                 PassBuffers& buffers);

}  // namespace shadowbench
