#include "cli/run_stamp.hpp"

#include <chrono>
#include <cstdlib>

#include <fmt/chrono.h>

#include "cli/shipped_files.hpp"
#include "io/errors.hpp"
#include "measure/gate/child_process.hpp"

namespace shadowbench {
namespace {

std::optional<std::string> checked_out_commit(const std::filesystem::path& folder) {
  constexpr double PATIENCE_SECONDS = 10;
  try {
    return ChildProcess({"git", "-C", folder.string(), "rev-parse", "--verify", "--quiet", "HEAD"})
        .read_line(PATIENCE_SECONDS);
  } catch (const InputError&) {
    return std::nullopt;  // There is no git.
  }
}

std::string current_commit() {
  for (const char* variable : {"GITHUB_SHA", "CI_COMMIT_SHA"}) {
    if (const char* commit = std::getenv(variable); commit != nullptr && *commit != '\0') return commit;
  }
  if (const auto commit = checked_out_commit(".")) return *commit;
  return checked_out_commit(this_program().parent_path()).value_or("unknown");
}

}  // namespace

RunStamp current_stamp(const std::optional<std::string>& commit, const std::string& machine) {
  const auto now = std::chrono::system_clock::now();
  const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
  return {.commit = commit ? *commit : current_commit(),
          .recorded_at = fmt::format("{:%FT%T}.{:03}Z",
                                     fmt::gmtime(std::chrono::system_clock::to_time_t(now)), milliseconds),
          .machine = machine};
}

}  // namespace shadowbench
