#include "measure/gate/exchange.hpp"

#include <sched.h>
#include <unistd.h>
#include <charconv>
#include <cmath>
#include <iostream>
#include <sstream>

#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "measure/environment.hpp"
#include "measure/gate/child_process.hpp"
#include "measure/run_limits.hpp"

namespace shadowbench {
namespace {

constexpr std::string_view GREETING = "shadowbench-gate";
constexpr int REFUSAL_EXIT_CODE = 2;
constexpr int DEVICE_EXIT_CODE = 3;
/// About the least that both sides play of one case before it has a verdict: 8 pairs of 50 frames each.
constexpr std::uint64_t FRAMES_TO_A_VERDICT = 800;

class Message {
 public:
  explicit Message(const std::string& line) {
    std::istringstream stream(line);
    for (std::string field; std::getline(stream, field, '\t');) fields_.push_back(field);
  }
  [[nodiscard]] std::string text(std::size_t index) const {
    return index < fields_.size() ? fields_[index] : "";
  }
  template <class Number>
  [[nodiscard]] Number number(std::size_t index) const {
    const std::string field = text(index);
    Number value{};
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || end != field.data() + field.size() || !std::isfinite(value)) {
      throw CaseError(fmt::format("the exchange held '{}' in place of a number", printable(field)));
    }
    return value;
  }

 private:
  std::vector<std::string> fields_;
};

class ProgramWorker : public GateWorker {
 public:
  ProgramWorker(const std::vector<std::string>& command, double timeout_seconds, const std::string& detail)
      : name_(printable(command.front() + detail)), process_(command), timeout_seconds_(timeout_seconds) {}

  WorkerOffer offer() override {
    expect_greeting();
    WorkerOffer offer;
    Environment& about = offer.environment;
    for (Message line = read_offer(); line.text(0) != "ready"; line = read_offer()) {
      if (line.text(0) == "build") {
        about.version = line.text(1);
        about.build_type = line.text(2);
        about.cpu = line.text(3);
      } else if (line.text(0) == "device") {
        about.device = line.text(1);
        about.driver = line.text(2);
        about.validation = line.text(3) == "validation";
      } else if (line.text(0) == "case" || line.text(0) == "later-case") {
        offer.cases.push_back({{line.text(1), line.text(2), line.text(3)}, line.text(4)});
        if (line.text(5) == "script") offer.cases.back().script_frames = line.number<std::uint32_t>(6);
      }
    }
    return offer;
  }

  void open(std::size_t offered) override { process_.write_line(fmt::format("open\t{}", offered)); }
  void await_open() override { read_answer(); }

  TurnTimes take_turn(const TurnRequest& request) override {
    process_.write_line(fmt::format("turn\t{}\t{}\t{}\t{}", request.core, request.untimed, request.timed,
                                    request.added_work));
    const Message answer = read_answer();
    const TurnTimes times{answer.number<double>(1), answer.number<double>(2)};
    if (times.median_us <= 0 || times.frame_us <= 0)
      throw CaseError(name_ + " reported that frames take no time");
    return times;
  }

 private:
  void expect_greeting() {
    const Message greeting = read_offer();
    if (greeting.text(0) != GREETING) {
      throw InputError(fmt::format("{} is not a shadowbench that can take part in a gate: it said '{}'",
                                   name_, printable(greeting.text(0).substr(0, 80))));
    }
    if (greeting.text(1) != std::to_string(EXCHANGE_VERSION)) {
      throw InputError(fmt::format("{} speaks version {} of the gate's exchange, and this program version {}",
                                   name_, printable(greeting.text(1)), EXCHANGE_VERSION));
    }
  }

  Message read_offer() {
    if (const auto line = process_.read_line(timeout_seconds_ - age_.seconds())) return Message(*line);
    const ChildProcess::Ending ending = process_.finish();
    const std::string message = fmt::format("{} cannot take part in the gate: it {}", name_, ending.account);
    if (ending.exit_code == DEVICE_EXIT_CODE) throw DeviceError(message);
    throw InputError(message);
  }

  Message read_answer() {
    for (const Stopwatch waited; const auto line = process_.read_line(timeout_seconds_ - waited.seconds());) {
      if (Message answer(*line); answer.text(0) == "ok") return answer;
    }
    const ChildProcess::Ending ending = process_.finish();
    if (ending.exit_code == DEVICE_EXIT_CODE) throw DeviceError(name_ + " " + ending.account);
    if (ending.exit_code == REFUSAL_EXIT_CODE) throw InputError(name_ + " " + ending.account);
    throw CaseError(name_ + " " + ending.account);
  }

  std::string name_;
  ChildProcess process_;
  double timeout_seconds_;
  Stopwatch age_;
};

/// Holds this thread to one core while it lives.
class CorePin {
 public:
  explicit CorePin(int core) {
    sched_getaffinity(0, sizeof(before_), &before_);
    if (core < 0 || core >= CPU_SETSIZE) return;
    cpu_set_t only{};
    CPU_SET(core, &only);
    sched_setaffinity(0, sizeof(only), &only);
  }
  CorePin(const CorePin&) = delete;
  CorePin& operator=(const CorePin&) = delete;
  ~CorePin() { sched_setaffinity(0, sizeof(before_), &before_); }

 private:
  cpu_set_t before_{};
};

TurnTimes play_turn(TimedCase& timed, const TurnRequest& request) {
  const CorePin pin(request.core);
  std::vector<double> samples(std::max(request.timed, 1U));
  const Stopwatch whole;
  for (std::uint32_t frame = 0; frame < request.untimed; ++frame) timed.play_counted_frame();
  for (double& sample : samples) sample = timed.play_counted_frame(request.added_work).cpu_us;
  const double frame_us = whole.microseconds() / static_cast<double>(request.untimed + samples.size());
  return {median(std::move(samples)), frame_us};
}

std::string offer_lines(const Environment& about, std::span<const Workload> workloads,
                        std::span<const CaseSpec> cases) {
  std::string lines =
      fmt::format("{}\t{}\nbuild\t{}\t{}\t{}\ndevice\t{}\t{}\t{}\n", GREETING, EXCHANGE_VERSION,
                  about.version, about.build_type, printable(about.cpu), printable(about.device),
                  printable(about.driver), about.validation ? "validation" : "plain");
  for (const Workload& workload : workloads) {
    const std::string fingerprint = scene_fingerprint(workload.scenario);
    const std::uint32_t pass = script_frames(*workload.scenario);
    for (const CaseSpec& spec : cases) {
      lines +=
          fmt::format("{}\t{}\t{}\t{}\t{}{}\n", workload.is_later_addition ? "later-case" : "case",
                      printable(workload.name), printable(spec.policy.name), recorder_name(spec.recorder),
                      fingerprint, pass > 0 ? fmt::format("\tscript\t{}", pass) : "");
    }
  }
  return lines + "ready";
}

}  // namespace

WorkerFactory program_workers(const std::string& program, const std::vector<std::string>& flags,
                              double timeout_seconds, const std::string& detail) {
  std::vector<std::string> command = {program, "gate", "--serve", std::to_string(EXCHANGE_VERSION)};
  command.insert(command.end(), flags.begin(), flags.end());
  return [=] { return std::make_unique<ProgramWorker>(command, timeout_seconds, detail); };
}

std::FILE* claim_standard_output() {
  std::FILE* answers = fdopen(dup(STDOUT_FILENO), "w");
  if (answers == nullptr) throw OutputError("cannot write to standard output");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return answers;
}

void serve_gate(Graphics& graphics, std::span<const Workload> workloads, std::span<const CaseSpec> cases,
                Execution execution, std::FILE* answers) {
  const auto say = [answers](const std::string& line) {
    fmt::print(answers, "{}\n", line);
    std::fflush(answers);
  };
  say(offer_lines(current_environment(graphics), workloads, cases));

  std::optional<TimedCase> timed;
  for (std::string line; std::getline(std::cin, line);) {
    const Message request(line);
    if (request.text(0) == "open" && request.number<std::size_t>(1) < workloads.size() * cases.size()) {
      const auto offered = request.number<std::size_t>(1);
      const auto& scenario = workloads[offered / cases.size()].scenario;
      timed.emplace(graphics, scenario, cases[offered % cases.size()], execution);
      refuse_oversized_run(*scenario, timed->state(), {&timed->spec(), 1}, FRAMES_TO_A_VERDICT,
                           usable_memory_bytes() / 2);
      timed->play_frame();
      say("ok");
    } else if (request.text(0) == "turn" && timed) {
      const TurnTimes times =
          play_turn(*timed, {request.number<int>(1), request.number<std::uint32_t>(2),
                             request.number<std::uint32_t>(3), request.number<double>(4)});
      say(fmt::format("ok\t{}\t{}", times.median_us, times.frame_us));
    } else {
      throw InputError(fmt::format("--serve: cannot obey '{}'", printable(line)));
    }
  }
}

}  // namespace shadowbench
