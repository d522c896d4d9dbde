#include "check/check.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "check/frame_report.hpp"
#include "check/golden_check.hpp"
#include "check/pictures.hpp"
#include "check/twin.hpp"
#include "check/view_check.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

std::vector<Contender> checked_contenders(const CheckOptions& options) {
  std::vector<Contender> contenders;
  for (const PolicySource& policy : options.policies) {
    for (const RecorderKind recorder : options.recorders) {
      contenders.push_back({options.fault != nullptr ? options.fault->wrap(policy) : policy, recorder});
    }
  }
  return contenders;
}

/// A path as a command's word that cannot be taken for a flag.
std::string path_word(const std::filesystem::path& path) {
  return shell_word(path.string().starts_with('-') ? ("." / path).string() : path.string());
}

/// Plays one scenario under every contender.
class ScenarioCheck {
 public:
  ScenarioCheck(Graphics& graphics, AtlasComparer& comparer, GoldenStores& stores,
                const std::shared_ptr<const Scenario>& scenario, const CheckOptions& options)
      : scenario_(*scenario),
        options_(options),
        contenders_(checked_contenders(options)),
        twin_(graphics, comparer, scenario, contenders_, Readback::every_frame),
        view_(graphics, twin_, scenario_.name, options.warn),
        sub_pixel_bits_(graphics.info().sub_pixel_bits) {
    for (const Contender& contender : contenders_) {
      entries_.push_back({.name = scenario_.name,
                          .file = scenario_.file.string(),
                          .cache = contender.policy.name,
                          .recorder = std::string(recorder_name(contender.recorder)),
                          .triangles = triangle_count(twin_.world().state())});
    }
    if (options.goldens == GoldenUse::approve ||
        (options.goldens == GoldenUse::compare && !scenario_.golden_frames.empty())) {
      goldens_.emplace(scenario_, options, stores, graphics.info());
    }
    if (options.warn)
      std::ranges::for_each(unapplied_expectations(scenario_, options.policies), options.warn);
    // What an earlier run left must not be shown, or approved, as this one's.
    std::error_code ignored;
    remove_all(failure_folder(options.out, scenario_.name), ignored);
  }

  void play_frame() {
    twin_.step();
    view_.step();
    const Step* step = step_on(scenario_, frame());
    if (step != nullptr && !step->summary.empty()) last_edit_ = step;
    for (const LightMap& map : twin_.maps()) {
      if (std::ranges::count(lights_, map.light.name) == 0) lights_.push_back(map.light.name);
    }

    const std::vector<LightFaces> changed = visible_changes(twin_.previous_maps(), twin_.maps());
    const bool has_goldens = std::ranges::binary_search(scenario_.golden_frames, frame());
    bool passed_twin = true;
    for (std::size_t seat = 0; seat < entries_.size(); ++seat) {
      const Turn& turn = twin_.turn(seat);
      passed_twin = passed_twin && twin_.playing(seat) && turn.stale.empty();
      if (turn.error) fail_policy(seat, *turn.error);
      if (!twin_.playing(seat)) continue;

      FrameResult report = report_turn(turn, twin_.world());
      report.edit = step != nullptr ? step->summary : "";
      report.changed = changed;
      report.cookies = view_.layers();
      report.waste += needed_redraws(twin_.changes());
      if (!report.stale.empty()) fail_if_first_stale(seat, report);
      if (has_goldens && turn.stale.empty() && !hold_view_to_twin(seat)) passed_twin = false;
      if (step != nullptr) hold_to_expectation(seat, step->expect, report);
      if (frame() > 0) entries_[seat].waste += report.waste;
      entries_[seat].frames.push_back(std::move(report));
    }
    if (goldens_ && has_goldens) hold_to_goldens(passed_twin);
  }

  std::vector<ScenarioResult> finish(double seconds) {
    for (std::size_t seat = 0; seat < entries_.size(); ++seat) {
      if (const std::optional<std::string> error = twin_.close(seat)) fail_policy(seat, *error);
    }
    if (goldens_) goldens_->hand_over_proposal();
    for (ScenarioResult& entry : entries_) {
      entry.lights = lights_;
      entry.seconds = seconds / static_cast<double>(entries_.size());
    }
    return std::move(entries_);
  }

 private:
  [[nodiscard]] std::uint32_t frame() const { return twin_.world().state().frame; }

  [[nodiscard]] std::string reproduce_command(const ScenarioResult& entry) const {
    std::string command = options_.program + " check";
    if (!scenario_.file.empty()) command += " " + path_word(scenario_.file);
    command += fmt::format(" --cache {} --recorder {}", shell_word(entry.cache), entry.recorder);
    if (options_.fault != nullptr) command += fmt::format(" --blind {}", options_.fault->name);
    return command + golden_words() + options_.flags;
  }

  [[nodiscard]] std::string golden_words() const {
    return options_.golden_folder ? " --golden " + path_word(*options_.golden_folder) : "";
  }

  [[nodiscard]] std::filesystem::path picture_folder(const ScenarioResult& entry) const {
    return failure_folder(options_.out, scenario_.name) /
           fmt::format("{}-{}",
                       safe_file_name(std::filesystem::path(entry.cache).lexically_normal().string()),
                       entry.recorder);
  }

  Failure& fail(std::size_t seat, const char* kind, std::string_view cause) {
    std::string message = fmt::format("{}: frame {}, {}", printable(scenario_.name), frame(), cause);
    if (last_edit_ != nullptr) {
      message +=
          fmt::format(", after frame {}'s edit to {}", last_edit_->frame, printable(last_edit_->summary));
    }
    return entries_[seat].failures.emplace_back(Failure{
        .kind = kind, .frame = frame(), .message = message, .reproduce = reproduce_command(entries_[seat])});
  }

  void fail_policy(std::size_t seat, const std::string& error) {
    fail(seat, "policy", printable(fmt::format("{} failed: {}", entries_[seat].cache, error)));
  }

  /// A stale texel stays, so later frames are listed in the result but make no more failures.
  void fail_if_first_stale(std::size_t seat, const FrameResult& report) {
    const ScenarioResult& entry = entries_[seat];
    if (std::ranges::count(entry.failures, "stale", &Failure::kind) > 0) return;
    std::uint64_t texels = 0;
    for (const FaceDifference& face : twin_.turn(seat).stale) texels += face.texels;
    Failure& failure = fail(seat, "stale",
                            fmt::format("{} is first stale in light {} ({} {})", printable(entry.cache),
                                        faces_text(report.stale), texels, texels == 1 ? "texel" : "texels"));

    const std::string& light = report.stale.front().light;
    const std::vector<LightMap> cached = read_light_maps(twin_.renderer(seat), twin_.world().state());
    const auto index =
        std::ranges::find_if(cached, [&](const LightMap& map) { return map.light.name == light; }) -
        cached.begin();
    const std::filesystem::path stem =
        picture_folder(entry) / fmt::format("{}-{}", frame(), safe_file_name(light));
    failure.images.push_back(
        write_difference_pictures(stale_map_pictures(twin_.maps()[index], cached[index]), light, stem));
    std::ranges::move(view_.write_pictures(seat, picture_folder(entry)), std::back_inserter(failure.images));
  }

  /// With equal maps, views can differ only if the lit pass reads what no light owns.
  bool hold_view_to_twin(std::size_t seat) {
    const std::string difference = view_.difference(seat);
    if (difference.empty()) return true;
    const std::string cause = fmt::format("under {} {}", printable(entries_[seat].cache), difference);
    fail(seat, "stale", cause).images = view_.write_pictures(seat, picture_folder(entries_[seat]));
    return false;
  }

  void hold_to_expectation(std::size_t seat, const Expectation& expect, const FrameResult& report) {
    for (const std::string& broken :
         {broken_changes(expect, report), broken_redrawn(expect, entries_[seat].cache, report),
          view_.broken_cookies(expect)}) {
      if (!broken.empty()) fail(seat, "expectation", broken);
    }
  }

  /// Goldens are the twin's, so a mismatch fails every entry.
  void hold_to_goldens(bool passed_twin) {
    std::vector<GoldenPicture> pictures = map_pictures(twin_.maps(), twin_.world().state(), sub_pixel_bits_);
    if (std::optional<GoldenPicture> view = view_.golden_picture()) pictures.push_back(std::move(*view));
    for (Failure& failure : goldens_->compare(frame(), pictures, passed_twin)) {
      if (passed_twin && goldens_->can_be_approved()) {
        failure.approve = fmt::format("{} approve --from {} {}{}", options_.program, path_word(options_.out),
                                      path_word(scenario_.file), golden_words());
      }
      for (ScenarioResult& entry : entries_) {
        failure.reproduce = reproduce_command(entry);
        entry.failures.push_back(failure);
      }
    }
  }

  const Scenario& scenario_;
  const CheckOptions& options_;
  std::vector<Contender> contenders_;
  Twin twin_;
  ViewCheck view_;
  std::uint32_t sub_pixel_bits_;
  std::optional<GoldenCheck> goldens_;
  std::vector<ScenarioResult> entries_;
  std::vector<std::string> lights_;
  const Step* last_edit_ = nullptr;
};

}  // namespace

CheckResult check_scenarios(Graphics& graphics, std::span<const std::shared_ptr<const Scenario>> scenarios,
                            const CheckOptions& options) {
  CheckResult result{.device = graphics.info(),
                     .validation = graphics.validating(),
                     .blind = std::string(options.fault != nullptr ? options.fault->name : "")};
  AtlasComparer comparer(graphics);
  GoldenStores stores;
  double played = 0;
  for (const std::shared_ptr<const Scenario>& scenario : scenarios) {
    const auto start = std::chrono::steady_clock::now();
    ScenarioCheck check(graphics, comparer, stores, scenario, options);
    for (std::uint32_t frame = 0; frame < scenario->frames; ++frame) {
      const double done =
          (played + static_cast<double>(frame) / scenario->frames) / static_cast<double>(scenarios.size());
      if (options.progress) options.progress(done, scenario->name);
      check.play_frame();
    }
    std::vector<ScenarioResult> entries =
        check.finish(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (options.finished) options.finished(entries);
    std::ranges::move(entries, std::back_inserter(result.scenarios));
    ++played;
  }
  return result;
}

}  // namespace shadowbench
