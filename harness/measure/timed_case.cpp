#include "measure/timed_case.hpp"

#include <shadow_cache/faces.hpp>

#include "measure/stopwatch.hpp"
#include "measure/workload.hpp"
#include "scene/world.hpp"

namespace shadowbench {
namespace {

/// Tells apart the workloads of one command, whose sweeps play one name at many sizes.
std::string workload_key(const std::shared_ptr<const Scenario>& scenario) {
  const std::string name = workload_of(scenario).name;
  return scenario->generated ? name + "/" + std::to_string(scenario->generated->meshes) : name;
}

}  // namespace

struct TimedCase::Playthrough {
  explicit Playthrough(const TimedCase& owner)
      : world(owner.scenario_),
        resources(*owner.graphics_),
        renderer(*owner.graphics_, resources, owner.spec_.recorder, owner.execution_ == Execution::submit),
        policy(owner.make_policy_()) {}

  World world;
  SceneResources resources;
  ShadowRenderer renderer;
  std::unique_ptr<shadow_cache::Policy> policy;
  bool started = false;
};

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
      make_policy_(spec_.policy.timed_maker(workload_key(scenario_))),
      play_(std::make_unique<Playthrough>(*this)) {}

TimedCase::TimedCase(TimedCase&&) noexcept = default;
TimedCase::~TimedCase() = default;

void TimedCase::begin_frame() {
  if (is_replayed(*scenario_) && state().frame + 1 >= scenario_->frames) {
    play_.reset();  // First, so that there is never room needed for two.
    play_ = std::make_unique<Playthrough>(*this);
  }
  if (play_->started) play_->world.advance();
  play_->started = true;
  play_->resources.sync(state());
  play_->renderer.prepare(state());
}

FrameSample TimedCase::play_frame(double added_work) {
  begin_frame();
  const WorldState& now = state();
  shadow_cache::Policy& policy = *play_->policy;
  ShadowRenderer& renderer = play_->renderer;

  const Stopwatch span;
  const FrameCounters counters = renderer.record(now, policy.plan(policy_inputs(now)));
  double cpu_us = span.microseconds();
  for (const double until = cpu_us * (1 + added_work); cpu_us < until;) cpu_us = span.microseconds();

  FrameSample sample{.frame = now.frame, .cpu_us = cpu_us, .counters = counters};
  if (execution_ == Execution::submit) {
    sample.gpu_us = renderer.submit();
    if (counters.commands == 0) sample.gpu_us = 0;
  }
  return sample;
}

FrameSample TimedCase::play_counted_frame(double added_work) {
  const FrameSample sample = play_frame(added_work);
  return sample.frame == 0 ? play_frame(added_work) : sample;
}

double TimedCase::time_bare_draws() {
  begin_frame();
  const auto draws = static_cast<std::uint32_t>(direct_draws_per_frame(state()));
  const Stopwatch span;
  play_->renderer.record_bare_draws(state(), draws);
  return span.microseconds();
}

const WorldState& TimedCase::state() const {
  return play_->world.state();
}

const SceneResources& TimedCase::resources() const {
  return play_->resources;
}

const ShadowRenderer& TimedCase::renderer() const {
  return play_->renderer;
}

std::size_t TimedCase::policy_bytes() const {
  return play_->policy->bytes_kept();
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
    if (light.has_map()) faces += shadow_cache::face_count(light.kind);
  }
  return per_face * faces;
}

}  // namespace shadowbench
