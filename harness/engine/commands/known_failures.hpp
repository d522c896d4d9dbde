// The file that lists the frames on which an engine is expected to be stale.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "results/check_result.hpp"

namespace shadowbench {

struct ExpectedFailure {
  /// As results name it.
  std::string scenario;
  std::vector<std::uint32_t> frames;
  std::string reason;
};

using ExpectedFailures = std::vector<ExpectedFailure>;

/// Throws InputError with the file, the place and the cause.
ExpectedFailures read_known_failures(const std::filesystem::path& file);

/// Null if the frame is expected to pass.
const ExpectedFailure* expected_failure(const ExpectedFailures& known, const std::string& scenario,
                                        std::uint32_t frame);

/// The file that makes this result pass. It keeps what `known` says of frames that were not tested.
std::string known_failures_text(const CheckResult& result, ExpectedFailures known);

}  // namespace shadowbench
