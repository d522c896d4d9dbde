#include "io/names.hpp"

#include <gmock/gmock.h>

#include "testing/folders.hpp"

namespace shadowbench {
namespace {

using Names = std::vector<std::string>;

TEST(Names, TellFilesFromBuiltInPolicies) {
  for (const char* item : {"./mine", "libmine.so", "libmine.so.2", "/a b/c.so"})
    EXPECT_TRUE(names_plugin(item));
  for (const char* item : {"precise", "mine.solid", ""}) EXPECT_FALSE(names_plugin(item));
  EXPECT_EQ(short_policy_name("../build/libmine.so"), "libmine.so");
  EXPECT_EQ(short_policy_name("build/precise"), "./precise");
  EXPECT_EQ(names_of_policy("precise", Names{"./precise", "precise"}), Names{"precise"});
}

TEST(Names, APluginIsItsFileOrElseItsNearestEnding) {
  const ScratchFolder folder;
  const std::string ours = folder.write("new/libp.so", "1");
  const std::string other = folder.write("old/libp.so", "2");
  const std::string link = folder / "current.so";
  std::filesystem::create_symlink(ours, link);
  EXPECT_EQ(names_of_policy(ours, Names{other, link, "libp.so", ours}), (Names{ours, link}));
  EXPECT_EQ(names_of_policy(ours, Names{other, "libq.so", "precise"}), Names{});
  EXPECT_EQ(names_of_policy(ours, Names{"./libp.so", "/gone/libp.so"}),
            (Names{"./libp.so", "/gone/libp.so"}));
  EXPECT_EQ(names_of_policy(link, Names{"old/libp.so", "./new/libp.so"}), Names{"./new/libp.so"});
}

}  // namespace
}  // namespace shadowbench
