#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "server/replication/shot_registry.hpp"

namespace truearc {

/// Spreads a large room's snapshots over the ticks between them, so that no one tick has them all.
///
/// Players are put in groups by their slots, 64 at a time. Each group costs a pass over the room's
/// projectiles, so a room of up to 64 has only one.
class SnapshotSchedule {
 public:
  static constexpr std::size_t kSlotsTogether = 64;
  static constexpr std::size_t kMaxGroups = kMaxRoomPlayers / kSlotsTogether;

  SnapshotSchedule(int tick_rate, int send_rate)
      : tick_rate_(tick_rate),
        send_rate_(std::min(send_rate, tick_rate)),
        groups_(std::min<std::size_t>(tick_rate_ / send_rate_, kMaxGroups)) {}

  [[nodiscard]] Duration interval() const { return tick_end(1, send_rate_); }
  [[nodiscard]] std::size_t group_of(std::size_t slot) const {
    return slot / kSlotsTogether % groups_;
  }
  /// The group that is sent snapshots at the end of a tick, if any is.
  [[nodiscard]] std::optional<std::size_t> group_due(std::int64_t tick) const {
    for (std::size_t group = 0; group < groups_; ++group) {
      const auto delay = static_cast<std::int64_t>(group * (tick_rate_ / send_rate_) / groups_);
      if ((tick + tick_rate_ - delay) * send_rate_ % tick_rate_ < send_rate_) return group;
    }
    return std::nullopt;
  }

 private:
  int tick_rate_;
  int send_rate_;
  std::size_t groups_;
};

}  // namespace truearc
