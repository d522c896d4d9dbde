#include "io/files.hpp"

#include <unistd.h>
#include <array>
#include <atomic>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, FileCloser>;

/// Holds back the signals that end the program, so that an interrupt leaves no temporary file behind. A
/// signal mask would not do: it covers one thread, and a driver has its own.
class InterruptsDeferred {
 public:
  InterruptsDeferred() {
    held = 0;
    for (auto& [signal, handler] : before_) handler = std::signal(signal, hold);
  }
  InterruptsDeferred(const InterruptsDeferred&) = delete;
  InterruptsDeferred& operator=(const InterruptsDeferred&) = delete;
  ~InterruptsDeferred() {
    for (const auto& [signal, handler] : before_) std::signal(signal, handler);
    if (const int signal = held.exchange(RELEASED); signal != 0) std::raise(signal);
  }

 private:
  static constexpr int RELEASED = -1;
  static void hold(int signal) {
    if (held.exchange(signal) == RELEASED) std::raise(signal);
  }

  static inline std::atomic<int> held;
  static inline std::mutex one_at_a_time;
  std::scoped_lock<std::mutex> turn_{one_at_a_time};
  std::array<std::pair<int, void (*)(int)>, 3> before_{
      {{SIGINT, SIG_DFL}, {SIGTERM, SIG_DFL}, {SIGHUP, SIG_DFL}}};
};

std::string about_file(const std::filesystem::path& path, std::string_view cause) {
  return fmt::format("{}: {}", printable(path.string()), cause);
}

/// Leaves the cause of a failure in errno.
bool write_and_sync(const std::filesystem::path& path, std::string_view bytes) {
  const OpenFile file(std::fopen(path.c_str(), "wb"));
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0;
}

/// FNV-1a: unlike std::hash it is the same in every build, as names of stored files must be.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) throw InputError(about_file(path, error.message()));
  if (!is_regular_file(status)) throw InputError(about_file(path, "not a regular file"));
  const std::uintmax_t size = file_size(path, error);
  if (error) throw InputError(about_file(path, error.message()));
  if (size > max_bytes) {
    throw InputError(about_file(path, fmt::format("{} bytes is past the limit of {}", size, max_bytes)));
  }

  const OpenFile file(std::fopen(path.c_str(), "rb"));
  if (!file) throw InputError(about_file(path, std::strerror(errno)));
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
  if (std::ferror(file.get()) != 0) throw InputError(about_file(path, std::strerror(errno)));
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const auto failure = [&path](std::string_view cause) {
    return OutputError(about_file(path, fmt::format("cannot write: {}", cause)));
  };
  std::error_code error;
  if (path.has_parent_path()) create_directories(path.parent_path(), error);
  if (error) throw failure(error.message());

  // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
  if (is_other(std::filesystem::status(path, error))) {
    const OpenFile stream(std::fopen(path.c_str(), "wb"));
    if (!stream || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
        std::fflush(stream.get()) != 0) {
      throw failure(std::strerror(errno));
    }
    return;
  }

  const InterruptsDeferred deferred;
  // Containers that share a folder often have the same process ids.
  const std::filesystem::path temporary =
      path.parent_path() / fmt::format(".shadowbench-{}-{:08x}.tmp", getpid(), std::random_device()());
  if (!write_and_sync(temporary, bytes) || std::rename(temporary.c_str(), path.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::filesystem::remove(temporary, error);
    throw failure(cause);
  }
}

std::string safe_file_name(std::string_view name) {
  constexpr std::size_t MAX_LENGTH = 120;
  constexpr std::string_view RESERVED = "/\\%:*?\"<>|";
  std::string safe;
  for (const char byte : name) {
    const auto code = static_cast<unsigned char>(byte);
    const bool hides_or_climbs = safe.empty() && byte == '.';
    if (std::iscntrl(code) != 0 || RESERVED.find(byte) != std::string_view::npos || hides_or_climbs) {
      safe += fmt::format("%{:02X}", code);
    } else {
      safe += byte;
    }
  }
  if (!safe.empty() && safe.size() <= MAX_LENGTH) return safe;

  std::size_t cut = safe.empty() ? 0 : MAX_LENGTH;
  while (cut > 0 && (static_cast<unsigned char>(safe[cut]) & 0xC0U) == 0x80U) --cut;  // Inside a letter.
  return fmt::format("{}%~{:016x}", safe.substr(0, cut), stable_hash(name));
}

}  // namespace shadowbench
