#include "report/files/unfinished.hpp"

#include <fstream>

namespace shadowbench {

std::filesystem::path unfinished_mark(const std::filesystem::path& result) {
  std::error_code error;
  std::filesystem::path mark = weakly_canonical(absolute(result), error);
  return (error ? mark = result : mark) += UNFINISHED_SUFFIX;
}

void mark_unfinished(const std::filesystem::path& result) {
  std::error_code ignored;
  if (exists(result, ignored) && !is_regular_file(result, ignored)) return;
  const std::filesystem::path mark = unfinished_mark(result);
  create_directories(mark.parent_path(), ignored);
  // The name alone counts, so a full disk does not keep the mark from being made.
  std::ofstream(mark)
      << "The command that was to write this result is still running, or ended without a verdict.\n";
}

void mark_finished(const std::filesystem::path& result) {
  std::error_code ignored;
  remove(unfinished_mark(result), ignored);
}

}  // namespace shadowbench
