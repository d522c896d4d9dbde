#include "results/lasting_steps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "results/correlated_noise.hpp"
#include "results/statistics.hpp"

namespace shadowbench {
namespace {

constexpr std::size_t LASTING_RUNS = 5;
/// How many runs on each side give the size of a step. More would add drift to it.
constexpr std::size_t LEVEL_RUNS = 60;
constexpr double SMALLEST_STEP = 0.04;
/// How much more misfit a plausible place for a step may have than the best place.
constexpr double PLAUSIBLE_LOSS = 8;
/// The search for the place ends where the misfit has risen by this much.
constexpr double HOPELESS_LOSS = 60;

/// Where each level of a series begins, and then the series' end.
using LevelEdges = std::vector<std::size_t>;

/// The misfit that a step must remove. A longer series offers chance more places to imitate one.
double step_penalty(std::size_t runs) {
  return 3.5 * std::log(static_cast<double>(runs)) + 2;
}

double median_of(std::span<const double> values) {
  return median({values.begin(), values.end()});
}

/// From the median difference of neighbours, which steps and spikes hardly touch. It is too low for
/// correlated noise, so it only serves to find spikes and to propose steps.
double neighbour_deviation(std::span<const double> values) {
  std::vector<double> jumps;
  for (std::size_t run = 1; run < values.size(); ++run)
    jumps.push_back(std::abs(values[run] - values[run - 1]));
  constexpr double MEDIAN_NORMAL_JUMP = 0.954;
  return std::max(median(std::move(jumps)) / MEDIAN_NORMAL_JUMP, LEAST_NOISE);
}

/// The level of most of the values. Beside a step, their plain median lies at the rim of that level.
double majority_level(std::span<const double> values, double limit) {
  const double middle = median_of(values);
  std::vector<double> near(values.begin(), values.end());
  std::erase_if(near, [&](double value) { return std::abs(value - middle) > limit; });
  return median(std::move(near));
}

/// The runs that are no spikes: their values, and their places in the whole series.
struct CalmRuns {
  std::vector<double> values;
  std::vector<std::size_t> runs;
};

/// A running median keeps the edge of a step and drops anything shorter than half its window. Where spikes
/// crowd, one pass leaves some.
CalmRuns without_spikes(std::span<const double> values) {
  constexpr std::size_t WINDOW = 2 * LASTING_RUNS - 1;
  constexpr double SPIKE_DEVIATIONS = 4;
  const double limit = SPIKE_DEVIATIONS * neighbour_deviation(values);
  CalmRuns calm{{values.begin(), values.end()}, std::vector<std::size_t>(values.size())};
  std::iota(calm.runs.begin(), calm.runs.end(), 0);
  for (int pass = 0; pass < 2 && calm.values.size() >= WINDOW; ++pass) {
    CalmRuns kept;
    for (std::size_t at = 0; at < calm.values.size(); ++at) {
      const std::size_t first = std::min(at - std::min(at, WINDOW / 2), calm.values.size() - WINDOW);
      if (std::abs(calm.values[at] - majority_level(std::span(calm.values).subspan(first, WINDOW), limit)) >
          limit)
        continue;
      kept.values.push_back(calm.values[at]);
      kept.runs.push_back(calm.runs[at]);
    }
    calm = std::move(kept);
  }
  return calm;
}

/// Fits one level to any stretch of a series.
class LevelFit {
 public:
  explicit LevelFit(std::span<const double> values) : values_(values) {
    for (const double value : values) {
      sums_.push_back(sums_.back() + value);
      squares_.push_back(squares_.back() + value * value);
    }
  }

  [[nodiscard]] double squared_error(std::size_t begin, std::size_t end) const {
    return squares_[end] - squares_[begin] - (sums_[end] - sums_[begin]) * mean(begin, end);
  }

  /// Each value's distance from its level.
  [[nodiscard]] std::vector<double> errors(const LevelEdges& edges) const {
    std::vector<double> errors(values_.begin(), values_.end());
    for (std::size_t level = 0; level + 1 < edges.size(); ++level) {
      const double height = mean(edges[level], edges[level + 1]);
      for (std::size_t at = edges[level]; at < edges[level + 1]; ++at) errors[at] -= height;
    }
    return errors;
  }

  /// Lower for levels that explain the series better, each division under the noise that suits it.
  [[nodiscard]] double score(const LevelEdges& edges) const {
    const std::vector<double> left = errors(edges);
    return likeliest_noise(left).misfit(left) + step_penalty(left.size()) * static_cast<double>(edges.size());
  }

 private:
  [[nodiscard]] double mean(std::size_t begin, std::size_t end) const {
    return (sums_[end] - sums_[begin]) / static_cast<double>(end - begin);
  }

  std::span<const double> values_;
  std::vector<double> sums_ = {0};
  std::vector<double> squares_ = {0};
};

/// The division with the least squared error plus `penalty` for each step, by dynamic programming.
LevelEdges proposed_edges(const LevelFit& fit, std::size_t runs, double penalty) {
  std::vector<double> least(runs + 1, std::numeric_limits<double>::infinity());
  std::vector<std::size_t> last_begin(runs + 1);
  least[0] = 0;
  for (std::size_t end = LASTING_RUNS; end <= runs; ++end) {
    for (std::size_t begin = 0; begin + LASTING_RUNS <= end; ++begin) {
      const double cost = least[begin] + fit.squared_error(begin, end) + penalty;
      if (cost >= least[end]) continue;
      least[end] = cost;
      last_begin[end] = begin;
    }
  }
  LevelEdges edges = {runs};
  while (edges.front() > 0) edges.insert(edges.begin(), last_begin[edges.front()]);
  return edges;
}

LevelEdges without_edge(LevelEdges edges, std::size_t edge) {
  edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(edge));
  return edges;
}

/// Keeps the steps that correlated noise does not explain. False steps hide the correlation and so support
/// each other: hence all are removed, the weakest first, and the best division on the way is taken.
LevelEdges likeliest_edges(const LevelFit& fit, LevelEdges edges) {
  if (edges.size() == 2) return edges;
  LevelEdges best = edges;
  double least = fit.score(best);
  const auto take_if_better = [&](LevelEdges other) {
    const double score = fit.score(other);
    if (score >= least) return;
    least = score;
    best = std::move(other);
  };
  const auto gain = [&](std::size_t edge) {
    return fit.squared_error(edges[edge - 1], edges[edge + 1]) -
           fit.squared_error(edges[edge - 1], edges[edge]) - fit.squared_error(edges[edge], edges[edge + 1]);
  };
  while (edges.size() > 2) {
    std::size_t weakest = 1;
    for (std::size_t edge = 2; edge + 1 < edges.size(); ++edge) {
      if (gain(edge) < gain(weakest)) weakest = edge;
    }
    edges = without_edge(edges, weakest);
    take_if_better(edges);
  }
  for (std::size_t edge = best.size() - 2; edge > 0; --edge) take_if_better(without_edge(best, edge));
  return best;
}

/// Moves an edge to its likeliest place, and gives the first and the last plausible one.
std::pair<std::size_t, std::size_t> place_edge(const LevelFit& fit, const CorrelatedNoise& noise,
                                               LevelEdges& edges, std::size_t edge) {
  const std::size_t begin = edges[edge - 1];
  const std::size_t end = edges[edge + 1];
  const std::size_t proposed = edges[edge];
  std::map<std::size_t, double> misfits;
  std::size_t best = proposed;
  const auto is_worth_passing = [&](std::size_t at) {
    edges[edge] = at;
    misfits[at] = noise.misfit(fit.errors(edges));
    if (at >= begin + LASTING_RUNS && at + LASTING_RUNS <= end && misfits[at] < misfits[best]) best = at;
    return misfits[at] < misfits[best] + HOPELESS_LOSS;
  };
  for (std::size_t at = proposed; at < end && is_worth_passing(at);) ++at;
  for (std::size_t at = proposed - 1; at > begin && is_worth_passing(at);) --at;

  edges[edge] = best;
  std::pair range(best, best);
  for (const auto& [at, misfit] : misfits) {
    if (misfit <= misfits[best] + PLAUSIBLE_LOSS)
      range = {std::min(range.first, at), std::max(range.second, at)};
  }
  return range;
}

/// Mann and Whitney's test, which takes in the spikes: a few in a row are no step where they are common.
/// Short levels must not overlap at all.
bool ranks_differ(std::span<const double> before, std::span<const double> after, std::size_t all_runs) {
  double lead = 0;
  for (const double old_value : before) {
    for (const double new_value : after)
      lead += new_value > old_value ? 0.5 : new_value < old_value ? -0.5 : 0;
  }
  const auto pairs = static_cast<double>(before.size() * after.size());
  const auto runs = static_cast<double>(before.size() + after.size());
  const double deviation = std::sqrt(pairs * (runs + 1) / 12);
  // About the most deviations that chance reaches at any of so many places.
  const double by_chance = std::sqrt(2 * std::log(static_cast<double>(all_runs))) + 0.5;
  return std::abs(lead) >= std::min(pairs / 2, by_chance * deviation);
}

/// The levels just before and just after an edge, from at most `runs` runs each.
std::pair<double, double> levels_beside(std::span<const double> before, std::span<const double> after,
                                        std::size_t runs) {
  return {median_of(before.last(std::min(runs, before.size()))),
          median_of(after.first(std::min(runs, after.size())))};
}

/// Of drift, the runs next to the edge show little; of a step, all.
bool is_large_and_sudden(std::span<const double> before, std::span<const double> after) {
  const auto change = [&](std::size_t runs) {
    const auto [from, to] = levels_beside(before, after, runs);
    return to - from;
  };
  const double wide = change(LEVEL_RUNS);
  const double near = change(LEVEL_RUNS / 3);
  return std::min(std::abs(wide), std::abs(near)) >= std::log1p(SMALLEST_STEP) && near / wide > 0.6;
}

}  // namespace

std::vector<LastingStep> find_lasting_steps(std::span<const double> times) {
  if (times.size() < 2 * LASTING_RUNS) return {};
  std::vector<double> logs;
  for (const double time : times) logs.push_back(std::log(std::max(time, 1e-6)));
  const CalmRuns calm = without_spikes(logs);
  const std::size_t count = calm.values.size();
  if (count < 2 * LASTING_RUNS) return {};

  const LevelFit fit(calm.values);
  const double deviation = neighbour_deviation(calm.values);
  LevelEdges edges =
      likeliest_edges(fit, proposed_edges(fit, count, step_penalty(count) * deviation * deviation));
  if (edges.size() == 2) return {};
  const CorrelatedNoise noise = likeliest_noise(fit.errors(edges));
  const auto level = [&](std::size_t index) {
    return std::span(calm.values).subspan(edges[index], edges[index + 1] - edges[index]);
  };
  const auto level_with_spikes = [&](std::size_t index) {
    const std::size_t first = calm.runs[edges[index]];
    return std::span(logs).subspan(first, calm.runs[edges[index + 1] - 1] + 1 - first);
  };

  std::vector<std::pair<std::size_t, std::size_t>> ranges(count);
  for (std::size_t edge = 1; edge + 1 < edges.size(); ++edge) {
    const auto range = place_edge(fit, noise, edges, edge);
    ranges[edges[edge]] = range;
  }
  // Dropping an edge joins two levels, so the edge before it must be judged again.
  for (std::size_t edge = 1; edge + 1 < edges.size();) {
    if (is_large_and_sudden(level(edge - 1), level(edge)) &&
        ranks_differ(level_with_spikes(edge - 1), level_with_spikes(edge), logs.size())) {
      ++edge;
    } else {
      edges = without_edge(edges, edge);
      edge = std::max<std::size_t>(edge - 1, 1);
    }
  }

  std::vector<LastingStep> steps;
  for (std::size_t edge = 1; edge + 1 < edges.size(); ++edge) {
    const auto [first, last] = ranges[edges[edge]];
    const auto [before, after] = levels_beside(level(edge - 1), level(edge), LEVEL_RUNS);
    steps.push_back(
        {calm.runs[edges[edge]], calm.runs[first - 1], calm.runs[last], std::exp(before), std::exp(after)});
  }
  return steps;
}

}  // namespace shadowbench
