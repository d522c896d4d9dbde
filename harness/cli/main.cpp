#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

#include "cli/dispatch.hpp"
#include "io/errors.hpp"

namespace {

enum ExitCode : int { passed = 0, regressed = 1, bad_input = 2, device_failed = 3, undecided = 4 };

ExitCode exit_code(shadowbench::Outcome outcome) {
  if (outcome == shadowbench::Outcome::undecided) return undecided;
  return outcome == shadowbench::Outcome::passed ? passed : regressed;
}

ExitCode fail(ExitCode code, const char* message) {
  std::fflush(stdout);
  std::fprintf(stderr, "shadowbench: %s\n", message);
  return code;
}

}  // namespace

int main(int argc, char** argv) {
  // Past a file size limit, a write should fail like one on a full disk, and not kill the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const ExitCode code = exit_code(shadowbench::dispatch({argv + 1, argv + argc}));
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      return fail(bad_input, "cannot write to standard output");
    }
    return code;
  } catch (const shadowbench::PolicyError& error) {
    return fail(regressed, error.what());
  } catch (const shadowbench::DeviceError& error) {
    // A hung driver's exit handlers would wait for its threads for ever.
    std::_Exit(fail(device_failed, error.what()));
  } catch (const std::bad_alloc&) {
    return fail(bad_input, "out of memory: the input is too large for this machine");
  } catch (const std::exception& error) {
    return fail(bad_input, error.what());
  }
}
