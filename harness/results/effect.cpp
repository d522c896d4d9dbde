#include "results/effect.hpp"

namespace shadowbench {

bool is_near_one(double ratio, double factor) {
  return ratio * factor >= 1 && ratio <= factor;
}

bool is_clearly_quicker(const TimeSummary& quick, const TimeSummary& slow) {
  constexpr double FACTOR_WITHOUT_INTERVAL = 2;
  const bool bounded = quick.judged_interval() && slow.judged_interval();
  const double factor = bounded ? CLEAR_FACTOR : FACTOR_WITHOUT_INTERVAL;
  const double above = bounded ? quick.judged_interval()->high - quick.judged() : 0;
  const double below = bounded ? slow.judged() - slow.judged_interval()->low : 0;
  // A workload that is judged by its median must be quicker by its mean too, which counts rare slow frames.
  return (quick.mean + above) * factor < slow.mean - below &&
         (quick.judged() + above) * factor < slow.judged() - below;
}

Effect effect_of(const TimeSummary& cached, const TimeSummary& uncached) {
  constexpr double LEVEL_FACTOR = 1.25;
  if (is_clearly_quicker(cached, uncached)) return Effect::saves;
  if (is_clearly_quicker(uncached, cached)) return Effect::loses;
  return is_near_one(cached.mean / uncached.mean, LEVEL_FACTOR) ? Effect::level : Effect::noisy;
}

}  // namespace shadowbench
