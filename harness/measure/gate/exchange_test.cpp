// The caller's half of the exchange, against scripts that stand for other releases.
#include "measure/gate/exchange.hpp"

#include <gmock/gmock.h>

#include "io/errors.hpp"
#include "testing/folders.hpp"

namespace shadowbench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Version 1 as the first release wrote it, with a line and a field from a later one. It must stay readable.
constexpr std::string_view OFFER_SCRIPT = R"(
printf 'shadowbench-gate\t1\nbuild\t0.1.0\tRelease\tcpu\ndevice\tgpu\tdriver 1\tvalidation\nnews\tx\n'
printf 'case\tstill\tprecise\tindirect\t00ff\tmore\nready\n'
)";

class ExchangeTest : public testing::Test {
 protected:
  std::unique_ptr<GateWorker> start(const std::string& script, double timeout_seconds = 30) {
    const std::filesystem::path file = folder.write("other", "#!/bin/sh\n" + script);
    permissions(file, std::filesystem::perms::owner_all);
    return program_workers(file.string(), {"--seed", "a b"}, timeout_seconds)();
  }
  std::unique_ptr<GateWorker> start_and_open(const std::string& script) {
    std::unique_ptr<GateWorker> worker = start(std::string(OFFER_SCRIPT) + script);
    worker->offer();
    worker->open(0);
    return worker;
  }

  ScratchFolder folder;
};

TEST_F(ExchangeTest, SpeaksVersionOne) {
  const auto worker =
      start(R"([ "$1 $2 $3 $4 $5" = "gate --serve 1 --seed a b" ] || exit)" + std::string(OFFER_SCRIPT) + R"(
read -r verb case && [ "$verb $case" = "open 0" ] && echo ok
read -r verb a b c d && [ "$verb $a $b $c $d" = "turn 1 2 3 0.1" ] && printf 'ok\t12.5\t40\n')");
  const WorkerOffer offer = worker->offer();
  EXPECT_EQ(offer.environment, (Environment{"0.1.0", "Release", "cpu", "gpu", "driver 1", true}));
  ASSERT_EQ(offer.cases.size(), 1);
  EXPECT_EQ(offer.cases[0].id.name(), "still/precise/indirect");
  EXPECT_EQ(offer.cases[0].fingerprint, "00ff");
  worker->open(0);
  worker->await_open();
  EXPECT_EQ(worker->take_turn({1, 2, 3, 0.1}).median_us, 12.5);
}

TEST_F(ExchangeTest, SaysWhyAProgramCannotTakePart) {
  EXPECT_THAT([&] { start(R"(printf 'shadowbench-gate\t7\n')")->offer(); },
              ThrowsMessage<InputError>(HasSubstr("speaks version 7")));
  EXPECT_THAT([&] { start("echo hello")->offer(); },
              ThrowsMessage<InputError>(HasSubstr("is not a shadowbench")));
  EXPECT_THAT([&] { start("echo unknown flag >&2; exit 2")->offer(); },
              ThrowsMessage<InputError>(HasSubstr("exit code 2: unknown flag")));
  EXPECT_THAT([&] { start("exit 3")->offer(); }, ThrowsMessage<DeviceError>(HasSubstr("exit code 3")));
  EXPECT_THAT([&] { start("read -r never", 0.05)->offer(); },
              ThrowsMessage<InputError>(HasSubstr("in time")));
  EXPECT_THAT([&] { program_workers((folder / "absent").string(), {}, 1)(); },
              ThrowsMessage<InputError>(HasSubstr("absent: cannot start")));
}

TEST_F(ExchangeTest, ACrashOrANonsenseTimeIsTheCasesError) {
  EXPECT_THAT([&] { start_and_open("kill -KILL $$")->await_open(); },
              ThrowsMessage<CaseError>(HasSubstr("signal 9")));
  for (const std::string time : {"nan", "0", "-1", "1x", ""}) {
    EXPECT_THROW(start_and_open("printf 'ok\\t" + time + "\\t1\\n'; read -r a")->take_turn({}), CaseError)
        << time;
  }
}

}  // namespace
}  // namespace shadowbench
