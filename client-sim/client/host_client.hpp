#pragma once

#include <map>
#include <span>

#include "client-sim/client/client.hpp"

namespace truearc {

class HostLink;

using HostCommand = std::variant<Fire, PlaceTarget, RemoveTarget, EquipTarget, SwitchObject,
                                 AnimateTarget, MoveObjects, SetState, SetJoinState, SetAmmo,
                                 SetSpread, PushTarget, ResetRoom, CastRay, OrderShot>;

/// What the room has told a host of one target.
struct KnownTarget {
  TargetStatus status;
  std::map<WeaponId, WeaponState> weapons;  ///< Those whose rounds or spread a host has set.
};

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

  /// Has the room keep `bytes` of the game's own, in place of the last. They must reflect every
  /// event and reliable game message that has been delivered, but for the last `unread` of each. A
  /// new process is given them, and then all that they do not reflect. Returns nothing as `command`
  /// does, and for more than kMaxCheckpointBytes.
  std::optional<RequestId> save_checkpoint(Bytes bytes, const Serials& unread = {});
  /// The one that the room had as this connection began.
  [[nodiscard]] const std::optional<Checkpoint>& checkpoint() const;

  /// The same for each connection that goes on from another. Nothing until the server has said.
  [[nodiscard]] std::optional<std::uint64_t> session() const;
  /// Those in the room.
  [[nodiscard]] const std::map<TargetId, Presence>& players() const;
  /// Every player and spectator, and the hosts' own targets. A command shows here by its verdict.
  [[nodiscard]] const std::map<TargetId, KnownTarget>& known_targets() const;

 private:
  [[nodiscard]] HostLink& host() const;
};

}  // namespace truearc
