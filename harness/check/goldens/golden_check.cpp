#include "check/goldens/golden_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "image/color_files.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace shadowbench {

GoldenCheck::GoldenCheck(const Scenario& scenario, const CheckOptions& options, GoldenStores& stores,
                         const DeviceInfo& device)
    : options_(options),
      store_(stores.of(options.golden_folder.value_or(default_golden_folder(scenario.file)))),
      listed_(store_.entry(scenario.name).images),
      proposal_{.scenario = scenario.name,
                .source = scenario.file,
                .golden_folder = store_.folder(),
                .drawn_on = fmt::format("{}, {}", device.name, device.driver),
                .frames = scenario.golden_frames,
                .source_digest = scenario_digest(scenario.file)} {
  if (!options.overrides.frames) return;
  for (const std::string& image : listed_) {
    if (golden_frame(image) >= scenario.frames) proposal_.frames.push_back(golden_frame(image));
  }
}

void GoldenCheck::hand_over_proposal() const {
  if (options_.goldens == GoldenUse::approve) {
    options_.proposed(proposal_);
  } else if (!proposal_.images.empty() && can_be_approved()) {
    write_proposal(proposal_, options_.out, options_.shard);
  }
}

std::optional<PictureMismatch> GoldenCheck::mismatch(const GoldenPicture& picture) {
  const std::filesystem::path file = store_.image_path(proposal_.scenario, picture.file_name);
  const auto without_golden = [&picture](const char* cause) {
    return PictureMismatch{cause, {.actual = picture.shown(picture.pixels, "actual")}};
  };
  if (!exists(file)) return without_golden("the golden is missing");
  if (!listed_.contains(picture.file_name)) return without_golden("the golden is missing from the manifest");

  ColorImage golden;
  try {
    golden = decode_color_image(read_file(file, MAX_IMAGE_FILE_BYTES), file.string(), MAX_MAP_SIDE);
  } catch (const InputError&) {
    if (options_.goldens != GoldenUse::approve) throw;
    return without_golden("the golden is corrupt");
  }
  if (same_size(golden, picture.pixels)) return picture.compare(golden);
  const std::string cause = fmt::format("the golden's size is {} x {}, not {} x {}", golden.width,
                                        golden.height, picture.pixels.width, picture.pixels.height);
  resized_ = options_.overrides.size.has_value();
  if (resized_ && options_.goldens == GoldenUse::approve) {
    throw InputError(fmt::format(
        "--size: {}: {}, so nothing was approved; keep goldens of another size apart with --golden "
        "DIR, or change the size in the scenario",
        printable(file.string()), cause));
  }
  return PictureMismatch{cause, {picture.shown(golden, "expected"), picture.shown(picture.pixels, "actual")}};
}

std::vector<Failure> GoldenCheck::compare(std::uint32_t frame, std::span<const GoldenPicture> pictures,
                                          bool passed_twin) {
  std::vector<Failure> failures;
  const auto fail = [&](const std::string& file_name, std::string_view cause) -> Failure& {
    const std::string file = store_.image_path(proposal_.scenario, file_name).string();
    return failures.emplace_back(Failure{
        .kind = "golden",
        .frame = frame,
        .message = printable(fmt::format("{}: frame {}, {} ({})", proposal_.scenario, frame, cause, file))});
  };

  for (const GoldenPicture& picture : pictures) {
    const std::optional<PictureMismatch> found = mismatch(picture);
    if (found || !passed_twin) {
      proposal_.images.push_back(
          {picture.file_name, passed_twin ? encode_png(picture.pixels) : "", !passed_twin});
    }
    if (!found || options_.goldens == GoldenUse::approve) continue;
    const std::filesystem::path stem = failure_folder(options_.out, proposal_.scenario) / "golden" /
                                       std::filesystem::path(picture.file_name).stem();
    fail(picture.file_name, fmt::format("{}: {}", picture.title, found->cause)).images = {
        write_difference_pictures(found->pictures, picture.subject, stem)};
  }

  for (const std::string& file_name : listed_) {
    if (golden_frame(file_name) != frame ||
        std::ranges::count(pictures, file_name, &GoldenPicture::file_name) > 0) {
      continue;
    }
    proposal_.images.push_back({.file_name = file_name, .refused = !passed_twin});
    if (options_.goldens == GoldenUse::compare) fail(file_name, "a golden shows what is no longer drawn");
  }
  return failures;
}

}  // namespace shadowbench
