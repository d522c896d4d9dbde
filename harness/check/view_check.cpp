#include "check/view_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "image/view_pictures.hpp"
#include "io/text.hpp"

namespace shadowbench {
namespace {

std::string status_text(const Expectation::CookieStatus& status) {
  std::vector<std::string> parts;
  if (status.state) parts.push_back(*status.state);
  if (status.filled) parts.emplace_back(*status.filled ? "filled" : "not filled");
  if (status.reason && !status.reason->empty()) parts.push_back("reason " + in_quotes(*status.reason));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

ViewCheck::ViewCheck(Graphics& graphics, const Twin& twin, const std::string& scenario,
                     const CookieWarning& warn, const PlantedFault* fault)
    : twin_(twin),
      mislead_(fault != nullptr ? fault->mislead_cookies : nullptr),
      warn_([this, scenario, warn](const std::string& message) {
        if (warn) warn(fmt::format("{}: frame {}, {}", printable(scenario), state().frame, message));
      }),
      view_(graphics, twin.resources(),
            [this](const std::string& message) { refusals_.push_back(message); }) {}

void ViewCheck::step(const Expectation& expect) {
  refusals_.clear();
  if (mislead_) {
    view_.advance(mislead_(state()));
  } else {
    view_.advance(state());
  }
  uncached_.reset();
  layers_.clear();
  for (const std::uint32_t layer : view_.cookies().asked_layers()) layers_.push_back(layer_result(layer));
  for (const auto& [layer, wanted] : expect.cookies) {
    if (wanted.state != fill_state_name(FillState::refused)) continue;
    // A status is that of the layer's latest fill, so a refusal for another reason is still unexpected.
    std::erase(refusals_,
               fmt::format("the fill of cookie layer {} was refused: {}", layer, layer_result(layer).reason));
  }
  std::ranges::for_each(refusals_, warn_);
}

CookieLayerResult ViewCheck::layer_result(std::uint32_t layer) {
  const LayerStatus status = view_.cookies().queue().status(layer);
  return {layer, std::string(fill_state_name(status.state)), status.filled, status.reason};
}

std::string ViewCheck::broken_cookies(const Expectation& expect) {
  std::vector<std::string> broken;
  for (const auto& [layer, wanted] : expect.cookies) {
    const CookieLayerResult found = layer_result(layer);
    if (wanted.state.value_or(found.state) == found.state &&
        wanted.filled.value_or(found.filled) == found.filled &&
        found.reason.find(wanted.reason.value_or("")) != std::string::npos) {
      continue;
    }
    broken.push_back(fmt::format("cookie layer {} is ({}), and the step expects ({})", layer,
                                 status_text({found.state, found.filled, found.reason}),
                                 status_text(wanted)));
  }
  return fmt::format("{}", fmt::join(broken, "; "));
}

const ColorImage& ViewCheck::uncached_view() {
  if (!uncached_) uncached_ = view_.picture(state(), twin_.uncached());
  return *uncached_;
}

ColorImage ViewCheck::expected_view(std::size_t contender) {
  const ShadowMaps& expected = twin_.expected(contender);
  return &expected == &twin_.uncached() ? uncached_view() : view_.picture(state(), expected);
}

std::optional<GoldenPicture> ViewCheck::golden_picture() {
  if (!state().camera) return std::nullopt;
  const auto compare = [actual =
                            uncached_view()](const ColorImage& golden) -> std::optional<PictureMismatch> {
    const ViewComparison comparison = compare_views(golden, actual);
    if (comparison.matches()) return std::nullopt;
    return PictureMismatch{mismatch_text(comparison), view_difference_pictures(golden, actual, comparison)};
  };
  // A light's golden has a hyphen after the frame, so a light named "view" does not clash.
  return GoldenPicture{
      .subject = "view",
      .title = "the lit view",
      .file_name = fmt::format("{}.view.png", state().frame),
      .pixels = uncached_view(),
      .compare = compare,
      .shown = [](const ColorImage& stored, std::string_view) { return readable_view(stored); }};
}

std::string ViewCheck::difference(std::size_t contender) {
  if (!state().camera) return "";
  const std::uint64_t wrong =
      compare_views_exactly(expected_view(contender), view_.picture(state(), twin_.shadows(contender))).wrong;
  return wrong == 0 ? "" : fmt::format("the lit view differs from the twin's in {} pixels", wrong);
}

std::vector<FailureImages> ViewCheck::write_pictures(std::size_t contender,
                                                     const std::filesystem::path& folder) {
  if (!state().camera) return {};
  const ColorImage cached = view_.picture(state(), twin_.shadows(contender));
  const ColorImage uncached = expected_view(contender);
  return {
      write_difference_pictures(
          view_difference_pictures(uncached, cached, compare_views_exactly(uncached, cached)), "view",
          folder / fmt::format("{}.view", state().frame)),
      write_difference_pictures({.difference = stale_beside_correct(cached, uncached)}, "view, side by side",
                                folder / fmt::format("{}.side-by-side", state().frame))};
}

}  // namespace shadowbench
