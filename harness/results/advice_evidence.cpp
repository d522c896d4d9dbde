#include "results/advice_evidence.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include <fmt/format.h>

#include "io/names.hpp"
#include "results/sweep_curves.hpp"

namespace shadowbench {
namespace {

/// Two commands may have been given one plug-in by different paths.
bool may_be_same_cache(const std::string& a, const std::string& b) {
  return short_policy_name(a) == short_policy_name(b);
}

std::string timing_failure(const std::string& cache, const Evidence& evidence) {
  for (const FailedCase& failed : evidence.failures) {
    if (may_be_same_cache(failed.id.cache, cache)) return failed.message;
  }
  for (const BenchResult* bench : evidence.benches) {
    for (const FailedCase& failed : bench->errors) {
      if (may_be_same_cache(failed.id.cache, cache))
        return fmt::format("{}: {}", failed.id.workload, failed.message);
    }
    for (const CaseResult& row : bench->cases) {
      if (may_be_same_cache(row.id.cache, cache) && row.ended_stale())
        return fmt::format("{}: its atlas was stale when the timing ended", row.id.workload);
    }
  }
  return "";
}

MoverLimit limit_of(const SweepCurve& curve) {
  MoverLimit limit{curve.time};
  for (const CurvePoint& point : curve.points) {
    if (point.effect == Effect::saves) {
      limit = {curve.time, point.x};
    } else if (!limit.next) {
      limit.next = point.x;
      limit.noisy = point.effect == Effect::noisy || !point.measured();
    }
    if (point.effect == Effect::loses || !point.measured()) break;
  }
  for (const BreakEven& even : curve.break_evens) {
    if (even.low == limit.saves_at && !limit.noisy) limit.estimate = even.estimate;
  }
  return limit;
}

/// Texels by name and reason.
class RedrawTally {
 public:
  void add(const std::string& name, const RedrawCause& cause) {
    // What blames nothing is told apart by its reason.
    texels_[{name, name.empty() ? cause.reason : ""}][cause.reason] += cause.texels;
    total_ += cause.texels;
  }

  [[nodiscard]] std::vector<RedrawShare> largest_first() const {
    std::vector<RedrawShare> shares;
    for (const auto& [key, reasons] : texels_) {
      RedrawShare& one = shares.emplace_back(RedrawShare{key.first});
      one.reason =
          std::ranges::max_element(reasons, {}, [](const auto& entry) { return entry.second; })->first;
      for (const auto& [reason, texels] : reasons)
        one.share += static_cast<double>(texels) / static_cast<double>(total_);
    }
    std::ranges::stable_sort(shares, std::greater(), &RedrawShare::share);
    return shares;
  }

 private:
  std::map<std::pair<std::string, std::string>, std::map<std::string, std::uint64_t>> texels_;
  std::uint64_t total_ = 0;
};

/// An imported node has an object for each of its materials, and all but the first end like "/1".
std::string node_name(const std::string& object) {
  const std::size_t slash = object.find_last_not_of("0123456789");
  const bool is_part =
      slash != std::string::npos && slash > 0 && slash + 1 < object.size() && object[slash] == '/';
  return is_part ? object.substr(0, slash) : object;
}

/// The default policy names the most culprits, so its plans say best what changes in the scene.
const ScenarioResult* blaming_entry(const Advice& advice, const Evidence& evidence) {
  const ScenarioResult* found = nullptr;
  const auto rank = [&advice](const ScenarioResult* entry) {
    if (entry == nullptr) return 0;
    if (entry->cache == DEFAULT_POLICY) return 3;
    return advice.best && entry->cache == advice.candidates[*advice.best].cache ? 2 : 1;
  };
  for (const CheckResult& check : evidence.checks) {
    for (const ScenarioResult& entry : check.scenarios) {
      const bool tells = entry.name == advice.scene.name && entry.passed() && entry.cache != UNCACHED_POLICY;
      if (tells && check.blind.empty() && rank(&entry) > rank(found)) found = &entry;
    }
  }
  return found;
}

}  // namespace

Soundness soundness_of(const std::string& cache, const Advice& advice, const Evidence& evidence) {
  Soundness soundness;
  // By entry, since each recorder plays the same frames.
  std::map<std::string, const ScenarioResult*> played;
  std::set<std::string> tested;
  for (const CheckResult& check : evidence.checks) {
    for (const ScenarioResult& entry : check.scenarios) {
      if (!may_be_same_cache(entry.cache, cache)) continue;
      if (!entry.passed() && soundness.failure.empty()) soundness.failure = entry.failures.front().message;
      if (entry.cache != cache) continue;
      played[entry.name] = &entry;
      if (entry.ages) soundness.worst_age = std::max(soundness.worst_age, entry.ages->worst);
      if (entry.tested()) tested.insert(entry.stirred_from.empty() ? entry.name : entry.stirred_from);
      if (soundness.untested.empty()) soundness.untested = entry.untested;
    }
  }
  for (const auto& [name, entry] : played) {
    if (!tested.contains(entry->stirred_from.empty() ? name : entry->stirred_from)) continue;
    const std::uint64_t frames =
        entry->frames.size() - std::min<std::size_t>(entry->frames.size(), entry->first_stirred_frame);
    soundness.frames += frames;
    if (!entry->stirred_from.empty()) soundness.stirred_frames += frames;
  }
  soundness.scenarios = tested.size();
  const bool is_file = advice.is_of_file();
  soundness.only_this_scene = is_file && tested == std::set{advice.scene.name};
  if (soundness.failure.empty()) soundness.failure = timing_failure(cache, evidence);
  return soundness;
}

void add_mover_limits(Advice& advice, const Evidence& evidence) {
  if (!advice.best) return;
  for (const BenchResult* bench : evidence.benches) {
    if (!bench->sweep || bench->sweep->key != "movers" || bench->environment != advice.environment ||
        bench->scene.name != advice.scene.name || bench->scene.meshes != advice.scene.meshes ||
        bench->scene.triangles != advice.scene.triangles)
      continue;
    for (const SweepCurve& curve : sweep_curves(*bench)) {
      if (curve.cache == advice.candidates[*advice.best].cache && curve.recorder == advice.uncached.recorder)
        advice.limits.push_back(limit_of(curve));
    }
    if (advice.limits.empty()) continue;
    advice.swept_casters = bench->scene.held ? bench->scene.held->seen_casters : bench->scene.meshes;
    advice.sweep_record_only = bench->record_only;
    return;
  }
}

void add_redraw_shares(Advice& advice, const Evidence& evidence) {
  const ScenarioResult* entry = advice.is_of_file() ? blaming_entry(advice, evidence) : nullptr;
  if (entry == nullptr) return;
  RedrawTally objects;
  RedrawTally lights;
  for (const FrameResult& frame : entry->frames) {
    for (const RedrawCause& cause : frame.causes) {
      if (frame.frame == 0 || cause.texels == 0) continue;
      objects.add(node_name(cause.object.empty() ? cause.culprit : cause.object), cause);
      lights.add(cause.light, cause);
    }
  }
  advice.blamed_by = entry->cache;
  advice.objects = objects.largest_first();
  advice.lights = lights.largest_first();
}

}  // namespace shadowbench
