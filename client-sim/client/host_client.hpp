#pragma once

#include <map>
#include <span>

#include "client-sim/client/client.hpp"

namespace truearc {

class HostLink;

using HostCommand = std::variant<Fire, PlaceTarget, RemoveTarget, EquipTarget, SwitchObject,
                                 AnimateTarget, MoveObjects>;

/// A game's own server, connected with a host's token. Every event of the room reaches it as
/// `Events`, and every target is among its `targets`.
///
/// It may stall for 30 s. If its connection ends, a new HostClient with a token for the same name
/// goes on where this one left off, with its events and with its commands' verdicts.
class HostClient final : public RoomClient {
 public:
  HostClient(ConnectToken token, DatagramSink sink, Instant now);

  /// Sends the commands given since the last call, and keeps the connection alive.
  void update(Instant now);

  /// Says at once where targets are at `time` on the room's clock. To be in time for its keyframe,
  /// a pose must reach the room about two keyframes ahead.
  /// Returns false, and sends nothing, if a posture is out of range.
  bool move(Instant time, std::span<const TargetMove> moves, Instant now);

  /// Queues a command, and numbers it. A Verdict will answer it. Returns nothing before the
  /// Welcome, for a number that is out of range, and while about 40,000 wait already.
  std::optional<RequestId> command(HostCommand command);

  /// The same for each connection that goes on from another. Nothing until the server has said.
  [[nodiscard]] std::optional<std::uint64_t> session() const;
  /// Those in the room.
  [[nodiscard]] const std::map<TargetId, Presence>& players() const;

 private:
  [[nodiscard]] HostLink& host() const;
};

}  // namespace truearc
