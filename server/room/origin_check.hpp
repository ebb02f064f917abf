#pragma once

#include <deque>

#include "server/room/tracked_target.hpp"

namespace truearc {

/// For how long after the server has heard that a player has moved on, a shot may still start where
/// it was. It covers a client that sends a shot a few frames after that shot's pose.
inline constexpr Duration kOriginGrace = std::chrono::milliseconds{100};
/// Arcs and teleports that are remembered for one player.
inline constexpr std::size_t kMaxFireableArcs = 64;
inline constexpr std::size_t kMaxFormerPaths = 16;
/// How long a lossy link may take to tell a player of its teleport, beyond the usual delay.
inline constexpr Duration kTeleportResending = std::chrono::seconds{1};

/// How far from its eye a rider's shot may start, in metres.
inline constexpr double kSeatReach = 0.5;

/// Judges whether one player's shots start where it was when it fired them. Times are on the steady
/// clock.
///
/// Two kinds of honest shot start at an older place. The launch of an arc is as old as that arc. A
/// shot that was fired before its shooter heard of a teleport starts on the path that it was on.
///
/// A rider has no path. Its shot starts where it saw its own seat, and has its vehicle's velocity.
class OriginCheck {
 public:
  /// The part of its shooter's path on which a shot may start.
  struct Window {
    Instant since;
    Instant heard_until;
    Duration arc_age{};  ///< The most that it can be, if the shot is an arc's launch.
    double view_time =
        0;  ///< In seconds on the room's clock: what was on show as the launch was made.
  };

  /// The target and the settings must outlive it.
  OriginCheck(const TrackedTarget& tracked, const ServerSettings& settings)
      : tracked_(tracked), settings_(settings) {}

  /// Notes an arc that is sent for an aim which came at `aimed_at`, and was made at `clock` by the
  /// client's own time. Returns for how long after that aim its launch may be fired.
  Duration note_arc(const Launch& launch, Instant aimed_at, Instant clock,
                    std::optional<Instant> view_time, const LinkTiming& link);
  /// Notes that the player is being told of a teleport, its death or its freezing, which ends
  /// `path`. Poses of that `epoch` carry the path on. It has heard of that once its channel has
  /// delivered `delivery_mark` messages.
  void note_former_path(MoveValidator path, std::uint32_t epoch, std::uint32_t delivery_mark,
                        const LinkTiming& link);
  void note_delivery(std::uint32_t messages_delivered, Instant now);
  /// Takes a pose that the player reported before it heard of that.
  void extend_former_path(const TimedPose& pose, std::uint32_t epoch, Instant now);

  /// Call it as the shot arrives.
  [[nodiscard]] Window window_for(const Fire& fire, const LinkTiming& link) const;

  /// Whether the shooter's velocity is within its speed limits, or is its vehicle's.
  [[nodiscard]] bool is_velocity_allowed(const Launch& launch, const Window& window) const;

  struct Finding {
    std::optional<Refusal> refusal;
    double offset = 0;  ///< From the path, in metres.
  };
  /// A refusal may be lifted by poses that are still to come.
  [[nodiscard]] Finding check(const Launch& launch, const Window& window) const;

 private:
  struct SentArc {
    Launch launch;
    Instant aimed_at;
    Instant posed_at;  ///< Earlier than that, if later poses overtook the aim.
    Duration lifetime;
    std::optional<Instant> view_time;
  };
  struct FormerPath {
    MoveValidator path;
    std::uint32_t epoch;
    std::uint32_t delivery_mark;
    Instant known_by;  ///< By then the server hears from a player that knows of the teleport.
  };

  /// The earliest that the launch of `arc`, which lasts for `age`, can have been due here.
  [[nodiscard]] Instant fired_after(const SentArc& arc, Duration age, const LinkTiming& link) const;

  [[nodiscard]] bool has_seat_velocity(const Launch& launch, const Window& window) const;

  const TrackedTarget& tracked_;
  const ServerSettings& settings_;
  Fifo<SentArc> arcs_;
  std::deque<FormerPath> former_paths_;
};

}  // namespace truearc
