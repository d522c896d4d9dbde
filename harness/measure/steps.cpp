#include "measure/steps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "measure/statistics.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t LASTING_RUNS = 5;
constexpr double SMALLEST_STEP = 0.04;
/// In units of the noise's variance: what a step must gain in fit, and how much worse a plausible place
/// for it may fit than the best.
constexpr double STEP_PENALTY = 30;
constexpr double PLAUSIBLE_LOSS = 8;

double median_of(std::span<const double> values) {
  return median({values.begin(), values.end()});
}

/// From the differences of neighbours, which steps hardly touch. A high quantile of them also sees a
/// machine that flips between two speeds.
double noise_deviation(std::span<const double> values) {
  std::vector<double> jumps;
  for (std::size_t run = 1; run < values.size(); ++run)
    jumps.push_back(std::abs(values[run] - values[run - 1]));
  std::sort(jumps.begin(), jumps.end());
  constexpr double NORMAL_JUMP_AT_80 = 1.812;
  return std::max(quantile(jumps, 0.8) / NORMAL_JUMP_AT_80, 0.002);
}

/// A running median keeps the edge of a step and drops anything shorter than half its window.
std::vector<double> without_spikes(std::span<const double> values, double deviation) {
  constexpr std::size_t WINDOW = 2 * LASTING_RUNS - 1;
  std::vector<double> calm(values.begin(), values.end());
  for (std::size_t run = 0; run < values.size(); ++run) {
    const std::size_t first = std::min(run - std::min(run, WINDOW / 2), values.size() - WINDOW);
    const double local = median_of(values.subspan(first, WINDOW));
    if (std::abs(values[run] - local) > 3 * deviation) calm[run] = local;
  }
  return calm;
}

/// The squared error of fitting one level to a stretch of runs, in units of the noise's variance.
class LevelFit {
 public:
  LevelFit(std::span<const double> values, double deviation) {
    for (const double value : values) {
      const double scaled = (value - values.front()) / deviation;
      sums_.push_back(sums_.back() + scaled);
      squares_.push_back(squares_.back() + scaled * scaled);
    }
  }
  [[nodiscard]] double cost(std::size_t begin, std::size_t end) const {
    const double sum = sums_[end] - sums_[begin];
    return squares_[end] - squares_[begin] - sum * sum / static_cast<double>(end - begin);
  }

 private:
  std::vector<double> sums_ = {0};
  std::vector<double> squares_ = {0};
};

/// The best division into levels, by dynamic programming: where each begins, and then the end.
std::vector<std::size_t> best_division(const LevelFit& fit, std::size_t runs) {
  std::vector<double> least(runs + 1, std::numeric_limits<double>::infinity());
  std::vector<std::size_t> last_begin(runs + 1);
  least[0] = 0;
  for (std::size_t end = LASTING_RUNS; end <= runs; ++end) {
    for (std::size_t begin = 0; begin + LASTING_RUNS <= end; ++begin) {
      const double cost = least[begin] + fit.cost(begin, end) + STEP_PENALTY;
      if (cost >= least[end]) continue;
      least[end] = cost;
      last_begin[end] = begin;
    }
  }
  std::vector<std::size_t> edges = {runs};
  while (edges.front() > 0) edges.insert(edges.begin(), last_begin[edges.front()]);
  return edges;
}

/// Mann and Whitney's test, which assumes nothing of the noise. Short levels must not overlap at all.
bool ranks_differ(std::span<const double> before, std::span<const double> after) {
  double lead = 0;
  for (const double old_value : before) {
    for (const double new_value : after)
      lead += new_value > old_value ? 0.5 : new_value < old_value ? -0.5 : 0;
  }
  const auto pairs = static_cast<double>(before.size() * after.size());
  const double deviation = std::sqrt(pairs * static_cast<double>(before.size() + after.size() + 1) / 12);
  return std::abs(lead) >= std::min(pairs / 2, 3.7 * deviation);
}

/// Of drift, the runs next to the edge show little; of a step, all.
bool is_step(std::span<const double> before, std::span<const double> after) {
  constexpr std::size_t NEAR = 20;
  const double whole = median_of(after) - median_of(before);
  const double near = median_of(after.first(std::min(NEAR, after.size()))) -
                      median_of(before.last(std::min(NEAR, before.size())));
  return std::min(std::abs(whole), std::abs(near)) >= std::log1p(SMALLEST_STEP) && near / whole > 0.6 &&
         ranks_differ(before, after);
}

}  // namespace

std::vector<LastingStep> find_lasting_steps(std::span<const double> times) {
  if (times.size() < 2 * LASTING_RUNS) return {};
  std::vector<double> logs;
  for (const double time : times) logs.push_back(std::log(std::max(time, 1e-6)));
  const double deviation = noise_deviation(logs);
  const LevelFit fit(without_spikes(logs, deviation), deviation);
  std::vector<std::size_t> edges = best_division(fit, logs.size());
  const auto level = [&](std::size_t index) {
    return std::span<const double>(logs).subspan(edges[index], edges[index + 1] - edges[index]);
  };

  // Dropping an edge joins two levels, so the edge before it must be judged again.
  for (std::size_t edge = 1; edge + 1 < edges.size();) {
    if (is_step(level(edge - 1), level(edge))) {
      ++edge;
    } else {
      edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(edge));
      edge = std::max<std::size_t>(edge - 1, 1);
    }
  }

  std::vector<LastingStep> steps;
  for (std::size_t edge = 1; edge + 1 < edges.size(); ++edge) {
    const std::size_t at = edges[edge];
    LastingStep step{at, at - 1, at, std::exp(median_of(level(edge - 1))), std::exp(median_of(level(edge)))};
    const auto cost = [&](std::size_t split) {
      return fit.cost(edges[edge - 1], split) + fit.cost(split, edges[edge + 1]);
    };
    for (std::size_t split = edges[edge - 1] + 1; split < edges[edge + 1]; ++split) {
      if (cost(split) > cost(at) + PLAUSIBLE_LOSS) continue;
      step.last_before = std::min(step.last_before, split - 1);
      step.first_after = std::max(step.first_after, split);
    }
    steps.push_back(step);
  }
  return steps;
}

}  // namespace shadowbench
