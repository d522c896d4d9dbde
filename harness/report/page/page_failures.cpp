// The page's section on failures, with their pictures inside it.
#include <fmt/format.h>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "report/markup.hpp"
#include "report/page/page.hpp"

namespace shadowbench {
namespace {

constexpr std::uint64_t MAX_EMBEDDED_BYTES = 24U << 20;

std::string base64(std::string_view bytes) {
  constexpr std::string_view DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t byte = 0; byte < 3; ++byte) {
      bits = bits << 8U | (byte < group.size() ? static_cast<unsigned char>(group[byte]) : 0U);
    }
    for (std::size_t digit = 0; digit < 4; ++digit) {
      text += digit <= group.size() ? DIGITS[bits >> (18 - 6 * digit) & 63U] : '=';
    }
  }
  return text;
}

std::string reproduce_box(const std::string& command) {
  return command.empty() ? "" : "<p>To reproduce it:</p>" + element("pre", command);
}

class FailureGallery {
 public:
  std::string failure(const ScenarioResult& scenario, const Failure& failure) {
    std::string html = "<article class=\"failure\">" +
                       element("h3", fmt::format("{} under {}, frame {}: {}", scenario.name, scenario.cache,
                                                 failure.frame, failure.kind)) +
                       element("p", failure.message);
    html += reproduce_box(failure.reproduce);
    if (!failure.approve.empty())
      html += "<p>If the new picture is right:</p>" + element("pre", failure.approve);
    for (const FailureImages& images : failure.images) html += pictures(images);
    return html + "</article>\n";
  }

 private:
  std::string pictures(const FailureImages& images) {
    problems_.clear();
    const std::string expected = image(images.expected, "expected");
    const std::string actual = image(images.actual, "actual");
    const std::string difference = image(images.difference, "difference");
    const auto captioned = [&images](std::string_view caption, const std::string& html) {
      if (html.empty()) return html;
      return fmt::format("<figure>{}{}</figure>\n",
                         element("figcaption", fmt::format("{}: {}", images.subject, caption)), html);
    };
    std::string html = captioned("expected", expected) + captioned("actual", actual);
    if (!expected.empty() && !actual.empty()) {
      html = captioned(
          "expected to the left of the slider, actual to the right",
          fmt::format(R"(<div class="wipe">{}{}<input type="range" aria-label="expected or actual"></div>)",
                      actual, expected));
    }
    return html + captioned("difference", difference) + problems_;
  }

  /// A result file can name any path, so nothing but a PNG is taken into the page.
  std::string image(const std::string& path, std::string_view role) {
    if (path.empty()) return "";
    try {
      const std::string bytes = read_file(path, MAX_EMBEDDED_BYTES);
      if (!bytes.starts_with("\x89PNG\r\n\x1a\n")) throw InputError(path + ": not a PNG file");
      if (bytes.size() > bytes_left_) throw InputError(path + ": the page has no room for more pictures");
      bytes_left_ -= bytes.size();
      return fmt::format(R"(<img class="{0}" alt="{0}" src="data:image/png;base64,{1}">)", role,
                         base64(bytes));
    } catch (const InputError& error) {
      problems_ += element("p", fmt::format("The {} picture is not shown. {}", role, error.what()));
      return "";
    }
  }

  std::uint64_t bytes_left_ = MAX_EMBEDDED_BYTES;
  std::string problems_;
};

}  // namespace

std::string failures_section(const Results& results) {
  FailureGallery gallery;
  std::string html;
  for (const CheckResult& check : results.checks) {
    for (const ScenarioResult& scenario : check.scenarios) {
      for (const Failure& failure : scenario.failures) html += gallery.failure(scenario, failure);
    }
  }
  for (const Finding& finding : findings(results)) {
    if (finding.standing != Standing::failed || finding.suite == "check" || finding.suite == "gate") continue;
    html += "<article class=\"failure\">" + element("h3", finding.suite + " " + finding.name) +
            element("p", finding.message) +
            reproduce_box(finding.commands.substr(0, finding.commands.rfind('\n'))) + "</article>\n";
  }
  return html;
}

}  // namespace shadowbench
