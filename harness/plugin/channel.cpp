#include "plugin/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>

#include <shadow_cache/c_conversion.hpp>

namespace shadowbench {
namespace {

struct AnswerHead {
  std::size_t error_bytes = 0;
  std::size_t redraws = 0;
  std::size_t casters = 0;
  std::size_t lists_casters = 0;
  std::size_t bytes_kept = 0;
  std::size_t late = 0;
  std::size_t ability_bits = 0;
  std::size_t tiles = 0;
};

template <class T>
std::size_t spanned_bytes(std::uint32_t count, std::size_t stride, const shadow_cache::Column<T>& /*type*/) {
  return count == 0 ? 0 : (count - 1) * stride + sizeof(T);
}

/// The bytes that one send or recv moved.
std::size_t bytes_moved(ssize_t result) {
  if (result > 0) return static_cast<std::size_t>(result);
  if (result < 0 && errno == EINTR) return 0;
  throw ChannelBroken{.timed_out = result < 0 && errno == EAGAIN};
}

}  // namespace

void Channel::send_call(PluginCall call, const shadow_cache::FrameInputs* frame,
                        const shadow_cache::TileFrame* wishes) {
  queue(&call, sizeof(call));
  if (wishes != nullptr) {
    queue(wishes, sizeof(*wishes));
    queue(wishes->requests.data(), wishes->requests.size_bytes());
  }
  if (frame != nullptr) {
    shadow_cache_frame head{};
    shadow_cache::to_c(*frame, head);
    queue(&head, sizeof(head));
    shadow_cache::for_each_column(*frame, head,
                                  [this](auto, auto, std::uint32_t count, const auto& column, auto&) {
                                    queue(column.address(), spanned_bytes(count, column.stride(), column));
                                  });
  }
  flush();
}

PluginCall Channel::receive_call(shadow_cache_frame& frame, shadow_cache::TileFrame& wishes) {
  PluginCall call;
  receive(&call, sizeof(call));
  if (call.stage == PluginCall::Stage::place_tiles) {
    receive(&wishes, sizeof(wishes));
    requests_.resize(wishes.requests.size());
    wishes.requests = requests_;
    receive(requests_.data(), wishes.requests.size_bytes());
  }
  if (call.stage != PluginCall::Stage::update) return call;
  receive(&frame, sizeof(frame));
  const shadow_cache::FrameInputs types;
  std::size_t index = 0;
  shadow_cache::for_each_column(
      frame, types, [&](auto, auto, std::uint32_t count, shadow_cache_column& column, const auto& type) {
        if (index == columns_.size()) columns_.emplace_back();
        std::vector<char>& bytes = columns_[index++];
        bytes.resize(spanned_bytes(count, column.stride, type));
        receive(bytes.data(), bytes.size());
        column.data = bytes.data();
      });
  return call;
}

void Channel::send_answer(const PluginAnswer& answer) {
  const auto& [error, plan, bytes_kept, ability_bits, tiles] = answer;
  const AnswerHead head{error.size(), plan.redraws.size(), plan.casters.size(), plan.lists_casters ? 1U : 0U,
                        bytes_kept,   plan.late.size(),    ability_bits,        tiles.size()};
  queue(&head, sizeof(head));
  queue(error.data(), error.size());
  queue(plan.redraws.data(), std::span(plan.redraws).size_bytes());
  queue(plan.casters.data(), std::span(plan.casters).size_bytes());
  queue(plan.late.data(), std::span(plan.late).size_bytes());
  queue(tiles.data(), std::span(tiles).size_bytes());
  flush();
}

void Channel::receive_answer(PluginAnswer& answer) {
  constexpr std::size_t MAX_ERROR_BYTES = 1U << 16;
  AnswerHead head;
  receive(&head, sizeof(head));
  // The host's memory is the plug-in's to damage.
  if (head.error_bytes > MAX_ERROR_BYTES || head.redraws > MAX_PLUGIN_REDRAWS ||
      head.casters > MAX_PLUGIN_CASTERS || std::max(head.late, head.tiles) > MAX_PLUGIN_REDRAWS) {
    throw ChannelBroken{};
  }
  auto& [error, plan, bytes_kept, ability_bits, tiles] = answer;
  bytes_kept = head.bytes_kept;
  ability_bits = static_cast<std::uint32_t>(head.ability_bits);
  tiles.resize(head.tiles);
  plan.late.resize(head.late);
  error.resize(head.error_bytes);
  plan.redraws.resize(head.redraws);
  plan.casters.resize(head.casters);
  plan.lists_casters = head.lists_casters != 0;
  receive(error.data(), error.size());
  receive(plan.redraws.data(), std::span(plan.redraws).size_bytes());
  receive(plan.casters.data(), std::span(plan.casters).size_bytes());
  receive(plan.late.data(), std::span(plan.late).size_bytes());
  receive(tiles.data(), std::span(tiles).size_bytes());
}

void Channel::queue(const void* bytes, std::size_t count) {
  const auto* first = static_cast<const char*>(bytes);
  outgoing_.insert(outgoing_.end(), first, first + count);
}

void Channel::flush() {
  for (std::size_t sent = 0; sent < outgoing_.size();) {
    sent += bytes_moved(send(socket_, outgoing_.data() + sent, outgoing_.size() - sent, MSG_NOSIGNAL));
  }
  outgoing_.clear();
}

void Channel::receive(void* bytes, std::size_t count) const {
  for (std::size_t received = 0; received < count;) {
    received += bytes_moved(recv(socket_, static_cast<char*>(bytes) + received, count - received, 0));
  }
}

}  // namespace shadowbench
