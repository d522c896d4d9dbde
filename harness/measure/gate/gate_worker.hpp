// One side of a paired comparison: a fresh process that times frames when it is told to.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "results/bench_result.hpp"

namespace shadowbench {

struct OfferedCase {
  CaseId id;
  /// Of its workload.
  std::string fingerprint;
  /// As CaseResult::script_frames. Version 0.1.0 does not say.
  std::uint32_t script_frames = 0;
};

struct WorkerOffer {
  Environment environment;
  std::vector<OfferedCase> cases;
};

struct TurnRequest {
  /// Both sides are held to one core, so that they meet the same neighbours and clock. Negative for any.
  int core = -1;
  std::uint32_t untimed = 0;
  std::uint32_t timed = 1;
  double added_work = 0;
};

struct TurnTimes {
  double median_us = 0;
  /// All that a frame took, timed or not.
  double frame_us = 0;
};

/// A case failed, or took its worker down with it.
class CaseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class GateWorker {
 public:
  virtual ~GateWorker() = default;

  /// Waits until the worker is ready. Throws InputError or DeviceError if it never is.
  virtual WorkerOffer offer() = 0;
  /// Starts one of the offered cases afresh, without waiting for it.
  virtual void open(std::size_t offered) = 0;
  /// This and `take_turn` throw CaseError, or InputError if the worker refuses the case as too large.
  /// The worker is then of no more use.
  virtual void await_open() = 0;
  virtual TurnTimes take_turn(const TurnRequest& request) = 0;
};

using WorkerFactory = std::function<std::unique_ptr<GateWorker>()>;

}  // namespace shadowbench
