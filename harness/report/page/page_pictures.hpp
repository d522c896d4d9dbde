// Pictures inside the page. A result file can name any path, so nothing but a PNG is taken in.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "results/check_result.hpp"

namespace shadowbench {

/// An `img` element, or nothing if the file cannot be shown.
std::string scene_picture(const std::string& file, std::string_view description);

/// Embeds failures' pictures until the page has as many as a browser opens quickly.
class FailurePictures {
 public:
  /// Figures, or words on why there are none. `title` says what they are of.
  std::string html(const FailureImages& images, const std::string& title);

 private:
  std::string embedded(std::string_view png, std::string_view role, const std::string& title);

  std::uint64_t bytes_ = 0;
  std::uint32_t sets_ = 0;
};

}  // namespace shadowbench
