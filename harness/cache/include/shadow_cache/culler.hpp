#pragma once

#include <memory>

#include "shadow_cache/inputs.hpp"
#include "shadow_cache/plan.hpp"

namespace shadow_cache {

/// Vectorised culling for a pass that is given a plan without casters.
class Culler {
 public:
  Culler();
  Culler(const Culler&) = delete;
  Culler& operator=(const Culler&) = delete;
  ~Culler();

  /// The same plan, each redraw listing the instances in its light's mask whose bounds reach its rectangle.
  /// A plan that lists them already is copied as it is. So is any plan for a frame that is not `complete`,
  /// whose lists would leave casters out: look at `lists_casters`. The answer lives until the next call.
  const Plan& with_casters(const FrameInputs& frame, const Plan& plan);

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

}  // namespace shadow_cache
