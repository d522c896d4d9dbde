#include "render/shadow_renderer.hpp"

#include "render/shadows/shadow_pass.hpp"

namespace shadowbench {

ShadowRenderer::ShadowRenderer(Graphics& graphics, const SceneResources& resources, RecorderKind recorder,
                               bool time_gpu)
    : pass_(std::make_unique<ShadowPass>(graphics, resources, recorder, time_gpu)) {}

ShadowRenderer::~ShadowRenderer() = default;

void ShadowRenderer::prepare(const WorldState& state) {
  pass_->prepare(state);
}

FrameCounters ShadowRenderer::record(const WorldState& state, const shadow_cache::Plan& plan) {
  return pass_->record(state, plan);
}

void ShadowRenderer::record_bare_draws(const WorldState& state, std::uint64_t count) {
  pass_->record_bare_draws(state, count);
}

std::optional<double> ShadowRenderer::submit() {
  return pass_->submit();
}

FrameCounters ShadowRenderer::draw(const WorldState& state, const shadow_cache::Plan& plan) {
  prepare(state);
  const FrameCounters counters = record(state, plan);
  submit();
  return counters;
}

const Atlases& ShadowRenderer::atlases() const {
  return pass_->atlases();
}

}  // namespace shadowbench
