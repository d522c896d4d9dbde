#include "io/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "testing/program.hpp"
#include "testing/refusal.hpp"

namespace shadowbench {
namespace {

TEST(Files, ReadsOnlyRegularFilesWithinTheLimit) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.write("a", "12345");
  EXPECT_EQ(read_file(file, 5), "12345");
  EXPECT_EQ(refusal_of([&] { read_file(file, 4); }), file.string() + ": 5 bytes is past the limit of 4");
  EXPECT_THAT(refusal_of([&] { read_file(folder.path(), 9); }), testing::HasSubstr("not a regular file"));
}

TEST(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const ScratchFolder folder;
  write_file(folder / "new/result", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit full_disk{10, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full_disk);
  EXPECT_THROW(write_file(folder / "new/result", std::string(100, 'x')), OutputError);
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(read_file(folder / "new/result", 100), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "new"), {}), 1);
}

TEST(Files, AWriteKeepsLinksAndPermissions) {
  using std::filesystem::perms;
  const ScratchFolder folder;
  const std::filesystem::path real = folder.write("store/real", "old");
  permissions(real, perms::owner_read | perms::owner_write);
  std::filesystem::create_symlink("real", folder / "store/near");
  std::filesystem::create_symlink("store/near", folder / "far");
  write_file(folder / "far", "new");
  EXPECT_TRUE(is_symlink(folder / "far") && is_symlink(folder / "store/near"));
  EXPECT_EQ(read_file(real, 9), "new");
  EXPECT_EQ(status(real).permissions(), perms::owner_read | perms::owner_write);

  permissions(real, perms::owner_read);
  EXPECT_THROW(write_file(real, "newer"), OutputError);
  remove(real);
  write_file(folder / "far", "made");
  EXPECT_EQ(read_file(real, 9), "made");
  std::filesystem::create_symlink("loop", folder / "loop");
  EXPECT_THROW(write_file(folder / "loop", ""), OutputError);
}

TEST(Files, AnOpenStreamIsAddedToEvenIfItIsAFile) {
  const ScratchFolder folder;
  const int log = open(folder.write("log", "earlier ").c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(log), "result");
  close(log);
  EXPECT_EQ(read_file(folder / "log", 99), "earlier result");
}

/// The signal comes to another thread, as it may to a driver's, while a temporary file is there.
void rewrite_until_interrupted(const std::filesystem::path& file) {
  const std::jthread other([&file] {
    while (std::distance(std::filesystem::directory_iterator(file.parent_path()), {}) < 2)
      std::this_thread::yield();
    std::raise(SIGTERM);
  });
  for (;;) write_file(file, std::string(1U << 20U, 'x'));
}

TEST(Files, AnInterruptEndsTheProgramAfterTheWrite) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.write("result", "old");
  EXPECT_EXIT(rewrite_until_interrupted(file), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(file_size(file), 1U << 20U);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, NamesStayInTheirFolderAndApart) {
  const ScratchFolder folder;
  const std::string long_name(400, 'x');
  const std::vector<std::string> names = {"",      ".",    "..",   "../up",   "/root",        "a/b",
                                          "a%2Fb", "a\\b", "a\nb", long_name, long_name + "y"};
  for (const std::string& name : names) write_file(folder / "out" / safe_file_name(name), name);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "out"), {}), std::ssize(names));
  for (const std::string& name : names)
    EXPECT_EQ(read_file(folder / "out" / safe_file_name(name), 999), name);
  EXPECT_EQ(safe_file_name("Lampe é, 2+.001"), "Lampe é, 2+.001");
}

TEST(Text, ShellWordsSurviveAShell) {
  const ScratchFolder folder;
  for (const char* word : {"", "a b", "it's", "$HOME `id` *", "é\n"})
    EXPECT_EQ(run_shell("printf %s " + shell_word(word), folder.path()).out, word);
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  constexpr std::array<std::string_view, 2> KNOWN = {"position", "scale"};
  EXPECT_EQ(suggestion("Postion", KNOWN), R"(did you mean "position"?)");
  EXPECT_EQ(suggestion("colour", KNOWN), "expected one of position, scale");
  EXPECT_EQ(in_quotes("a\x1b[2J"), R"("a\x1b[2J")");
}

}  // namespace
}  // namespace shadowbench
