#include "measure/run_limits.hpp"

#include <fmt/format.h>

#include "io/errors.hpp"

namespace shadowbench {
namespace {

/// What lavapipe allocates for one recorded draw. Hardware drivers need less.
constexpr double BYTES_PER_DRAW = 160;
constexpr double GIB = 1024.0 * 1024 * 1024;

bool is_known_to_stay_still(const Scenario& scenario) {
  return scenario.file.empty() && scenario.generated && !scenario.generated->moves();
}

}  // namespace

shadow_cache::BuiltInPolicy traits_of(const CaseSpec& spec) {
  const shadow_cache::BuiltInPolicy* built_in = shadow_cache::built_in_policy(spec.policy.name);
  return built_in != nullptr ? *built_in : shadow_cache::BuiltInPolicy();
}

std::uint64_t atlas_bytes(const WorldState& state) {
  std::uint64_t bytes = 0;
  for (const shadow_cache::AtlasShape& shape : atlas_shapes(state)) {
    bytes += shape.layers() * shape.size * shape.size * sizeof(float);
  }
  return bytes;
}

void refuse_oversized_run(const Scenario& scenario, const WorldState& state, std::span<const CaseSpec> cases,
                          std::uint64_t frames, std::uint64_t memory_bytes, std::string_view remedy) {
  std::uint64_t direct_cases = 0;
  std::uint64_t full_frames = 0;
  for (const CaseSpec& spec : cases) {
    if (spec.recorder != RecorderKind::direct) continue;
    ++direct_cases;
    full_frames += traits_of(spec).caches && is_known_to_stay_still(scenario) ? 1 : frames;
  }
  const std::uint64_t per_frame = direct_draws_per_frame(state);
  const double draws = static_cast<double>(per_frame) * static_cast<double>(full_frames);
  if (draws > MAX_DIRECT_DRAWS) {
    throw InputError(
        fmt::format("this run would record up to {:.0f} direct draws ({} a frame, on {} frames in all), past "
                    "the limit of {}; use {} --frames, --meshes or lights",
                    draws, per_frame, full_frames, MAX_DIRECT_DRAWS, remedy));
  }
  // Each case holds its last frame's commands while the others take their turns.
  const double bytes = static_cast<double>(per_frame * direct_cases) * BYTES_PER_DRAW;
  if (bytes > static_cast<double>(memory_bytes) / 2) {
    throw InputError(
        fmt::format("one frame of {} direct draws, in each of {} cases, would take about {:.1f} GiB of "
                    "commands: over half of the {:.1f} GiB of memory here; use {} --meshes or lights",
                    per_frame, direct_cases, bytes / GIB, static_cast<double>(memory_bytes) / GIB, remedy));
  }
}

void refuse_oversized_atlases(const WorldState& state, std::span<const CaseSpec> cases,
                              std::uint64_t memory_bytes) {
  const auto bytes = static_cast<double>(atlas_bytes(state));
  double copies = 0;
  for (const CaseSpec& spec : cases) copies += traits_of(spec).static_layer ? 2 : 1;
  if (bytes * copies <= static_cast<double>(memory_bytes) / 2) return;
  throw InputError(
      fmt::format("this run would keep {} atlases of {:.1f} GiB: over half of the {:.1f} GiB of memory here; "
                  "use a smaller "
                  "--size, fewer lights, or fewer cases in --cache and --recorder",
                  copies, bytes / GIB, static_cast<double>(memory_bytes) / GIB));
}

}  // namespace shadowbench
