#include "report/page/page_pictures.hpp"

#include <array>

#include <fmt/format.h>

#include "image/close_up.hpp"
#include "image/color_files.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "report/markup.hpp"

namespace shadowbench {
namespace {

constexpr std::uint64_t MAX_EMBEDDED_BYTES = 24U << 20;
constexpr std::uint32_t MAX_PICTURE_SETS = 300;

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

std::string read_png(const std::string& file) {
  std::string bytes = read_file(file, MAX_EMBEDDED_BYTES);
  if (!bytes.starts_with("\x89PNG\r\n\x1a\n")) throw InputError(file + ": not a PNG file");
  return bytes;
}

std::string image_element(std::string_view png, std::string_view role, std::string_view description) {
  return fmt::format(R"(<img class="{}" alt="{}" src="data:image/png;base64,{}">)", role,
                     escaped(description), base64(png));
}

/// One of a failure's three files.
struct PictureFile {
  std::string_view role;
  std::string png;
  ColorImage pixels;
};

/// What cannot be read stays empty, and is named in `problems`.
PictureFile load_picture(std::string_view role, const std::string& file, std::string& problems) {
  PictureFile picture{role};
  if (file.empty()) return picture;
  try {
    std::string png = read_png(file);
    picture.pixels = decode_color_image(png, file, MAX_MAP_SIDE);
    picture.png = std::move(png);
  } catch (const InputError& error) {
    problems += element("p", fmt::format("The {} picture is not shown. {}", role, error.what()));
  }
  return picture;
}

}  // namespace

std::string scene_picture(const std::string& file, std::string_view description) {
  try {
    return file.empty() ? "" : image_element(read_png(file), "scene", description);
  } catch (const InputError&) {
    return "";  // It only illustrates, and a result may well be passed on without it.
  }
}

std::string FailurePictures::embedded(std::string_view png, std::string_view role, const std::string& title) {
  bytes_ += png.size();
  return image_element(png, role, fmt::format("{}: {}", title, role));
}

std::string FailurePictures::html(const FailureImages& images, const std::string& title) {
  if (bytes_ > MAX_EMBEDDED_BYTES || ++sets_ > MAX_PICTURE_SETS) {
    return element("p", fmt::format("{}: the page has no room for more pictures. See {}", title,
                                    images.difference.empty() ? images.actual : images.difference));
  }
  std::string problems;
  std::array files = {load_picture("expected", images.expected, problems),
                      load_picture("actual", images.actual, problems),
                      load_picture("difference", images.difference, problems)};
  // At its own size, so that the labels in it can be read.
  const auto whole = [&](const PictureFile& file) {
    return fmt::format(R"(<div class="scroll whole" tabindex="0">{}</div>)",
                       embedded(file.png, file.role, title));
  };
  const std::optional<CloseUp> near =
      close_up({std::move(files[0].pixels), std::move(files[1].pixels), files[2].pixels});
  const bool is_view = images.subject == "view";
  if (!near && is_view && problems.empty() && !files[0].png.empty() && !files[1].png.empty())
    return element("p", "The camera sees no difference.");
  std::string html = "<figure class=\"evidence\">" + element("figcaption", title);
  if (!near) {
    for (const PictureFile& file : files)
      html += file.png.empty() ? "" : element("p", file.role) + whole(file);
    return html + problems + "</figure>\n";
  }

  const DifferencePictures& parts = near->pictures;
  const bool is_all = same_size(parts.difference, files[2].pixels);
  const auto part = [&](const PictureFile& file, const ColorImage& pixels) {
    return embedded(is_all ? file.png : encode_png(pixels), file.role, title);
  };
  html += fmt::format(
      R"(<div class="pair{}" style="--x:{:.1f}%;--y:{:.1f}%"><div><div class="wipe">{}{})"
      R"(<input type="range" value="{:.1f}" step="any" aria-label="{}: where expected gives way to actual"></div>)"
      R"(<p class="sides"><span>◂ expected</span><span>drag</span><span>actual ▸</span></p></div>)"
      R"(<div><div class="marked">{}</div>{}</div></div>)",
      is_all ? " view" : "", 100 * near->x, 100 * near->y, part(files[1], parts.actual),
      part(files[0], parts.expected), 100 * near->x, escaped(title), part(files[2], parts.difference),
      element("p", is_all ? "Wrong pixels are red." : "Red: too near. Blue: too far."));
  if (!is_all) html += "<details><summary>The whole map</summary>" + whole(files[2]) + "</details>";
  return html + "</figure>\n";
}

}  // namespace shadowbench
