#include "measure/timed_case.hpp"

#include <algorithm>

#include "io/names.hpp"
#include "measure/run_limits.hpp"
#include "measure/workload.hpp"
#include "results/policy_names.hpp"

namespace shadowbench {
namespace {

/// Tells apart the workloads of one command, whose sweeps play one name at many sizes.
std::string workload_key(const std::shared_ptr<const Scenario>& scenario) {
  const std::string name = workload_of(scenario).name;
  return scenario->generated ? name + "/" + std::to_string(scenario->generated->meshes) : name;
}

}  // namespace

CaseId case_id(const std::string& workload, const CaseSpec& spec) {
  return {workload, spec.policy.name, std::string(recorder_name(spec.recorder))};
}

std::vector<CaseSpec> all_cases(const std::vector<PolicySource>& policies,
                                const std::vector<RecorderKind>& recorders) {
  std::vector<CaseSpec> cases;
  for (const PolicySource& policy : policies) {
    for (const RecorderKind recorder : recorders) cases.push_back({policy, recorder});
  }
  return cases;
}

TimedCase::TimedCase(Graphics& graphics, std::shared_ptr<const Scenario> scenario, CaseSpec spec,
                     Execution execution)
    : graphics_(&graphics),
      scenario_(std::move(scenario)),
      spec_(std::move(spec)),
      execution_(execution),
      is_plugin_(names_plugin(spec_.policy.name)),
      has_static_layer_(traits_of(spec_).static_layer),
      make_policy_(spec_.policy.timed_maker(workload_key(scenario_))) {
  start();
}

void TimedCase::start() {
  // First, so that there is never room needed for two.
  maps_.reset();
  playback_.reset();
  playback_ = std::make_unique<Playback>(*graphics_, scenario_);
  maps_ = std::make_unique<ShadowMaps>(*playback_, spec_.recorder, make_policy_(),
                                       execution_ == Execution::submit);
}

void TimedCase::advance() {
  if (is_replayed(*scenario_) && playback_->frames_played() >= scenario_->frames) start();
  playback_->advance();
  if (has_static_layer_ && playback_->frames_played() == 1) maps_->make_static_layers();
}

FrameSample TimedCase::play_frame(double added_work) {
  advance();
  // Only a cache gains from sheets, so whatever is drawn uncached does not pay for them.
  if (spec_.policy.name == UNCACHED_POLICY || !maps_->policy().uncached_views().empty())
    maps_->use_ordinary_cascades();
  const FrameSample sample = maps_->draw(execution_, added_work);
  // A plug-in does not say beforehand whether it has one.
  if (is_plugin_ && !has_static_layer_)
    has_static_layer_ = std::ranges::count(sample.plan->redraws, shadow_cache::Operation::restore,
                                           &shadow_cache::Redraw::operation) > 0;
  return sample;
}

FrameSample TimedCase::play_counted_frame(double added_work) {
  const FrameSample sample = play_frame(added_work);
  return sample.frame == 0 ? play_frame(added_work) : sample;
}

void TimedCase::play_still_frames() {
  for (std::uint32_t frame = 0; frame < still_frames(scenario_->budget); ++frame) maps_->draw(execution_);
}

double TimedCase::time_bare_draws() {
  advance();
  return maps_->time_bare_draws(direct_draws_per_frame(state()));
}

void add_counters(CounterMeans& totals, const FrameCounters& frame) {
  const std::array values = {frame.draws, frame.faces, frame.texels, frame.commands};
  for (std::size_t index = 0; index < values.size(); ++index)
    totals.at(index) += static_cast<double>(values.at(index));
}

std::uint64_t direct_draws_per_frame(const WorldState& state) {
  std::uint64_t per_face = state.casters.models.size();
  for (const BlockRange& block : state.casters.blocks) {
    if (block.size > 0) per_face -= block.size - 1;
  }
  std::uint64_t faces = 0;
  for (const LightState& light : state.lights) {
    if (light.has_map()) faces += face_count(light);
  }
  return per_face * faces;
}

}  // namespace shadowbench
