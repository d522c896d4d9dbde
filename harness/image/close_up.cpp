#include "image/close_up.hpp"

#include <algorithm>
#include <vector>

namespace shadowbench {
namespace {

struct PixelSpan {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - first; }
  [[nodiscard]] double share_at(std::uint32_t pixel) const { return (pixel - first + 0.5) / size(); }
  /// At most `most` of it, around the pixel.
  [[nodiscard]] PixelSpan around(std::uint32_t pixel, std::uint32_t most) const {
    if (size() <= most) return *this;
    const std::uint32_t start = std::clamp(pixel - std::min(pixel, most / 2), first, end - most);
    return {start, start + most};
  }
};

/// Only the margins around a map's faces are black.
bool is_margin(Rgba pixel) {
  return pixel == Rgba{0, 0, 0, 255};
}

/// Right pixels are dimmed towards grey, and forgiven ones are yellow.
bool marks_wrong(Rgba pixel) {
  const auto [least, most] = std::minmax({pixel.r, pixel.g, pixel.b});
  return most - least > 100 && (pixel.r < 170 || pixel.g < 170);
}

/// Of the places with a count above 0, the one that has the highest counts near it.
std::optional<std::uint32_t> densest_place(const std::vector<std::uint32_t>& counts) {
  constexpr std::size_t REACH = 16;
  std::optional<std::uint32_t> best;
  std::uint64_t most = 0;
  for (std::size_t place = 0; place < counts.size(); ++place) {
    if (counts[place] == 0) continue;
    std::uint64_t sum = 0;
    for (std::size_t near = place - std::min(place, REACH); near < std::min(place + REACH, counts.size());
         ++near)
      sum += counts[near] * (REACH + 1 - (near > place ? near - place : place - near));
    if (sum <= most) continue;
    most = sum;
    best = static_cast<std::uint32_t>(place);
  }
  return best;
}

ColorImage cropped(const ColorImage& image, PixelSpan columns, PixelSpan rows) {
  ColorImage part(columns.size(), rows.size());
  for (std::uint32_t y = 0; y < part.height; ++y)
    std::copy_n(&image.at(columns.first, rows.first + y), part.width, &part.at(0, y));
  return part;
}

}  // namespace

std::optional<CloseUp> close_up(const DifferencePictures& whole) {
  constexpr std::uint32_t LARGEST_FACE = 600;
  const ColorImage& marked = whole.difference;
  if (marked.pixels.empty() || !same_size(marked, whole.expected) || !same_size(marked, whole.actual))
    return std::nullopt;
  PixelSpan rows{0, marked.height};
  while (rows.end > 0 && is_margin(marked.at(0, rows.end - 1))) --rows.end;

  std::vector<std::uint32_t> by_column(marked.width);
  for (std::uint32_t y = 0; y < rows.end; ++y) {
    for (std::uint32_t x = 0; x < marked.width; ++x) by_column[x] += marks_wrong(marked.at(x, y)) ? 1 : 0;
  }
  const std::optional<std::uint32_t> column = densest_place(by_column);
  if (!column) return std::nullopt;
  std::vector<std::uint32_t> by_row(rows.end);
  for (std::uint32_t y = 0; y < rows.end; ++y) by_row[y] = marks_wrong(marked.at(*column, y)) ? 1 : 0;
  const std::uint32_t row = densest_place(by_row).value_or(0);

  PixelSpan columns{*column, *column + 1};
  while (columns.first > 0 && !is_margin(marked.at(columns.first - 1, row))) --columns.first;
  while (columns.end < marked.width && !is_margin(marked.at(columns.end, row))) ++columns.end;
  if (const bool is_map = rows.end < marked.height; is_map) {
    columns = columns.around(*column, LARGEST_FACE);
    rows = rows.around(row, LARGEST_FACE);
  }
  return CloseUp{{cropped(whole.expected, columns, rows), cropped(whole.actual, columns, rows),
                  cropped(marked, columns, rows)},
                 columns.share_at(*column),
                 rows.share_at(row)};
}

}  // namespace shadowbench
