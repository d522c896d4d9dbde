#include "cli/run_stamp.hpp"

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/process.hpp"
#include "measure/gate/child_process.hpp"
#include "report/files/origin.hpp"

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

RunStamp current_stamp(const Arguments& arguments) {
  const std::optional<std::string> commit = arguments.text("commit");
  const auto now = std::chrono::system_clock::now();
  const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
  return {.commit = commit ? *commit : current_commit(),
          .recorded_at = fmt::format("{:%FT%T}.{:03}Z",
                                     fmt::gmtime(std::chrono::system_clock::to_time_t(now)), milliseconds),
          .machine = arguments.text("machine").value_or("")};
}

std::string stamped(std::string json, const Arguments& arguments) {
  return with_origin(std::move(json), {.stamp = current_stamp(arguments)});
}

}  // namespace shadowbench
