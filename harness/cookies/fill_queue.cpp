#include "cookies/fill_queue.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "cookies/feature_array.hpp"
#include "cookies/fill_rasterizer.hpp"

namespace shadowbench {

std::string_view fill_state_name(FillState state) {
  constexpr std::array<std::string_view, 6> NAMES = {"none",    "queued",  "rasterizing",
                                                     "copying", "written", "refused"};
  return NAMES.at(static_cast<std::size_t>(state));
}

FillQueue::FillQueue(FeatureArray& array, FillRasterizer& rasterizer, CookieWarning warn)
    : array_(array), rasterizer_(rasterizer), warn_(std::move(warn)) {}

void FillQueue::begin_frame() {
  ++frame_;
  array_.begin_frame();
}

void FillQueue::turn() {
  ++counters_.turns;
  settle_copy();
  if (active_ && active_->state == FillState::rasterizing) start_copy(*active_);
  start_next();
}

void FillQueue::configure(std::uint32_t resolution, std::uint32_t layers) {
  array_.configure(resolution, layers);
  settle_copy();
  const auto removed = [layers](const Fill& fill) { return fill.request.layer >= layers; };
  const std::string reason = fmt::format("a configure removed the layer: the layer count is now {}", layers);
  if (active_ && removed(*active_)) refuse(*std::exchange(active_, std::nullopt), reason);
  for (const Fill& fill : queue_) {
    if (removed(fill)) refuse(fill, reason);
  }
  std::erase_if(queue_, removed);
}

std::string FillQueue::missing_layer(std::uint32_t layer) const {
  if (array_.configurations() == 0) return "the array is not configured yet";
  if (layer < array_.layers()) return "";
  return fmt::format("layer {} is not below the configured count, {}", layer, array_.layers());
}

FillAnswer FillQueue::enqueue(const FillRequest& request, std::optional<std::uint32_t> light) {
  const std::string reason = missing_layer(request.layer);
  latest_[request.layer] = {++asked_, reason.empty() ? FillState::queued : FillState::refused, reason};
  if (!reason.empty()) {
    ++counters_.refused;
    return {.reason = reason};
  }
  queue_.push_back({.number = asked_, .asked_on = frame_, .request = request, .light = light});
  return {.layer = request.layer};
}

void FillQueue::clear(std::uint32_t light) {
  pointed_.erase(light);
  if (active_ && active_->light == light) active_->light.reset();
  for (Fill& fill : queue_) {
    if (fill.light == light) fill.light.reset();
  }
}

std::int32_t FillQueue::layer_of(std::uint32_t light) const {
  const auto found = pointed_.find(light);
  return found == pointed_.end() ? NO_COOKIE : found->second;
}

bool FillQueue::waiting(std::uint32_t light, const FillRequest& request) const {
  return std::ranges::any_of(queue_, [&](const Fill& fill) {
    const FillRequest& other = fill.request;
    return fill.light == light && other.image.lock() == request.image.lock() &&
           other.layer == request.layer && other.gain == request.gain && other.tint == request.tint;
  });
}

LayerStatus FillQueue::status(std::uint32_t layer) {
  settle_copy();
  const auto found = latest_.find(layer);
  const Latest latest = found == latest_.end() ? Latest{} : found->second;
  return {latest.state, latest.reason, array_.filled(layer)};
}

QueueObservation FillQueue::observe() const {
  QueueObservation seen = counters_;
  seen.queued = queue_.size();
  if (active_) seen.active = {active_->request.layer, active_->state};
  seen.configurations = array_.configurations();
  return seen;
}

void FillQueue::start_next() {
  // A fill rests for the frame that it was asked on, whether that was before the turn or after.
  while (!active_ && !queue_.empty() && queue_.front().asked_on < frame_) {
    Fill fill = std::move(queue_.front());
    queue_.pop_front();
    if (rasterize(fill)) {
      enter(active_.emplace(std::move(fill)), FillState::rasterizing);
    } else {
      refuse(fill, "the image was released before it was rasterized");
    }
  }
}

bool FillQueue::rasterize(Fill& fill) {
  const std::shared_ptr<const CookieImage> image = fill.request.image.lock();
  if (!image) return false;
  fill.cost =
      fill.cost + rasterizer_.rasterize(*image, fill.request.tint * fill.request.gain, array_.resolution());
  ++counters_.rasterized;
  return true;
}

void FillQueue::start_copy(Fill& fill) {
  const bool resized = rasterizer_.result().shape().width != array_.resolution();
  if (resized && !rasterize(fill)) fill.cost = fill.cost + rasterizer_.resize_result(array_.resolution());
  array_.start_copy(rasterizer_.result(), fill.request.layer);
  enter(fill, FillState::copying);
}

void FillQueue::settle_copy() {
  if (!active_ || active_->state != FillState::copying) return;
  const CopyState copy = array_.copy_state();
  if (copy == CopyState::pending) return;
  Fill fill = *std::exchange(active_, std::nullopt);
  if (copy == CopyState::lost) {
    refuse(fill, "the copy was lost: a configure replaced the array under it");
    return;
  }
  enter(fill, FillState::written);
  if (fill.light) point(*fill.light, static_cast<std::int32_t>(fill.request.layer));
  ++counters_.written;
  counters_.cost = counters_.cost + fill.cost + array_.copy_cost();
}

void FillQueue::enter(Fill& fill, FillState state) {
  fill.state = state;
  report(fill, state, "");
}

void FillQueue::refuse(const Fill& fill, const std::string& reason) {
  report(fill, FillState::refused, reason);
  ++counters_.refused;
  if (warn_) warn_(fmt::format("the fill of cookie layer {} was refused: {}", fill.request.layer, reason));
}

void FillQueue::report(const Fill& fill, FillState state, const std::string& reason) {
  Latest& latest = latest_.at(fill.request.layer);
  if (latest.number == fill.number) latest = {fill.number, state, reason};
}

}  // namespace shadowbench
