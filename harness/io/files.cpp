#include "io/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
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
#include <set>
#include <tuple>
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

OutputError write_failure(const std::filesystem::path& path, std::string_view cause) {
  return OutputError{about_file(path, fmt::format("cannot write: {}", cause))};
}

thread_local int input_protectors = 0;
std::mutex protected_files_mutex;
std::set<std::filesystem::path> protected_files;

bool is_protected(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::scoped_lock lock(protected_files_mutex);
  return protected_files.contains(canonical(path, ignored));
}

// These two leave the cause of a failure in errno.
bool write_all(const OpenFile& file, std::string_view bytes) {
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
         std::fflush(file.get()) == 0;
}

bool write_replacement(const std::filesystem::path& path, std::string_view bytes,
                       const struct stat* replaced) {
  const OpenFile file(std::fopen(path.c_str(), "wbx"));
  if (file && replaced != nullptr) {
    // Only root may give a file away, and some file systems have no owners or modes.
    if (fchown(fileno(file.get()), replaced->st_uid, replaced->st_gid) != 0)
      std::ignore = fchown(fileno(file.get()), getuid(), replaced->st_gid);
    fchmod(fileno(file.get()), replaced->st_mode & ACCESSPERMS);
  }
  return write_all(file, bytes) && fsync(fileno(file.get())) == 0;
}

}  // namespace

ProtectedInputs::ProtectedInputs() {
  ++input_protectors;
}

ProtectedInputs::~ProtectedInputs() {
  --input_protectors;
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (!error) {
    descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) == 0) return;
    error.assign(errno, std::generic_category());
    if (descriptor_ >= 0) close(descriptor_);
  }
  throw write_failure(folder, error.message());
}

FolderLock::~FolderLock() {
  close(descriptor_);
}

std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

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
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError(about_file(path, "this is a Git LFS pointer, not the file itself; run `git lfs pull`"));
  if (input_protectors > 0) {
    const std::scoped_lock lock(protected_files_mutex);
    if (auto real = canonical(path, error); !error) protected_files.insert(std::move(real));
  }
  return bytes;
}

std::optional<std::filesystem::path> end_of_links(std::filesystem::path path) {
  constexpr int MAX_LINKS = 40;
  std::error_code ignored;
  for (int links = 0; links < MAX_LINKS && is_symlink(path, ignored); ++links) {
    if (canonical(path.parent_path(), ignored).string().starts_with("/proc/")) return std::nullopt;
    path = path.parent_path() / read_symlink(path);
  }
  return path;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) create_directories(path.parent_path(), error);
  if (error) throw write_failure(path, error.message());

  struct stat old{};
  const bool replaces = stat(path.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT)
    throw write_failure(path, std::strerror(errno));  // Links in a loop end here.
  const std::optional<std::filesystem::path> target = end_of_links(path);
  // A device or a pipe must not be replaced by a file.
  if (!target || (replaces && !S_ISREG(old.st_mode))) {
    if (!write_all(OpenFile(std::fopen(path.c_str(), "ab")), bytes))
      throw write_failure(path, std::strerror(errno));
    return;
  }
  if (replaces && (old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0)
    throw write_failure(path, "the file is read-only");
  if (replaces && is_protected(path)) throw write_failure(path, "the file is an input of this command");

  const InterruptsDeferred deferred;
  // Containers that share a folder often have the same process ids.
  const std::filesystem::path temporary =
      target->parent_path() / fmt::format(".shadowbench-{}-{:08x}.tmp", getpid(), std::random_device()());
  if (!write_replacement(temporary, bytes, replaces ? &old : nullptr) ||
      std::rename(temporary.c_str(), target->c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::filesystem::remove(temporary, error);
    throw write_failure(path, cause);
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
