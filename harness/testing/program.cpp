#include "testing/program.hpp"

#include <sys/wait.h>
#include <cstdlib>

#include <fmt/format.h>

#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench {

ProgramOutput run_shell(const std::string& command, const std::filesystem::path& folder) {
  constexpr std::uint64_t MAX_OUTPUT_BYTES = 1U << 28;
  const ScratchFolder streams;
  const std::string line =
      fmt::format("cd {} && ({}\n) </dev/null >{} 2>{}", shell_word(folder.string()), command,
                  shell_word((streams / "out").string()), shell_word((streams / "err").string()));
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): a shell is the point
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(streams / "out", MAX_OUTPUT_BYTES), read_file(streams / "err", MAX_OUTPUT_BYTES)};
}

ProgramOutput run_shadowbench(const std::vector<std::string>& arguments, const ScratchFolder& folder,
                              const std::string& environment) {
  std::string command = environment + " " + shell_word((build_folder() / "shadowbench").string());
  for (const std::string& argument : arguments) command += " " + shell_word(argument);
  return run_shell(command, folder.path());
}

ProgramOutput run_on_lavapipe(std::vector<std::string> arguments, const ScratchFolder& folder) {
  arguments.insert(arguments.end(), {"--device", "llvmpipe", "--validate"});
  return run_shadowbench(arguments, folder);
}

}  // namespace shadowbench
