// The socket between the program and a plug-in's host. Both ends are the same executable, so structs cross
// it as they lie in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <shadow_cache/shadow_cache.h>
#include <shadow_cache/policy.hpp>

#include "plugin/library.hpp"

namespace shadowbench {

/// The host's end of the socket.
inline constexpr int HOST_DESCRIPTOR = 3;

/// The other end is gone, too slow, or talks nonsense.
struct ChannelBroken {
  bool timed_out = false;
};

struct PluginAnswer {
  /// Empty for success.
  std::string error;
  shadow_cache::Plan plan;
  std::size_t bytes_kept = 0;
  std::uint32_t ability_bits = 0;
  std::vector<shadow_cache::Tile> tiles;
};

/// Each call gets one answer. All functions throw ChannelBroken.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  /// `frame` goes with an update and `wishes` with a placing of tiles. They are null otherwise.
  void send_call(PluginCall call, const shadow_cache::FrameInputs* frame,
                 const shadow_cache::TileFrame* wishes);
  /// Columns keep their strides, and are overwritten in place by the next frame, so that a plug-in which
  /// ignores a stride or keeps a pointer goes wrong here as it would in an engine.
  PluginCall receive_call(shadow_cache_frame& frame, shadow_cache::TileFrame& wishes);

  void send_answer(const PluginAnswer& answer);
  void receive_answer(PluginAnswer& answer);

 private:
  void queue(const void* bytes, std::size_t count);
  void flush();
  void receive(void* bytes, std::size_t count) const;

  int socket_;
  std::vector<char> outgoing_;
  std::vector<std::vector<char>> columns_;
  std::vector<shadow_cache::TileRequest> requests_;
};

}  // namespace shadowbench
