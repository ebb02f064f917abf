#pragma once

#include <optional>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/fifo.hpp"
#include "server/room/level_query.hpp"
#include "server/room/speed_limits.hpp"
#include "server/settings/settings.hpp"

namespace truearc {

/// How long an accepted pose is kept. A shot that a dropout has held up is judged by it.
inline constexpr Duration kTrailDuration = std::chrono::seconds{6};
inline constexpr std::size_t kMaxTrailPoses = 1024;
/// A host reports a path only at its own frames. A shot may start off one of those steps by half of
/// its length, up to this many metres, beyond the game's `eye_tolerance`.
inline constexpr double kHostStepTolerance = 0.25;
/// How far a claimed velocity may be from one that the poses show: in m/s, and as a share of it.
inline constexpr double kVelocityTolerance = 1.5;
inline constexpr double kVelocityToleranceShare = 0.2;

/// How far a claimed velocity may be from `velocity`, in m/s.
inline double tolerance_around(const Vec3& velocity) {
  return kVelocityTolerance + kVelocityToleranceShare * length(velocity);
}

/// Where a player is, and where it has lately been, as far as the server believes it. Times are
/// on the steady clock. The settings and the LevelQuery must outlive it.
class MoveValidator {
 public:
  MoveValidator(TargetId self, const ServerSettings& settings, const LevelQuery& level,
                const Vec3& spawn, Instant now);

  /// The body must outlive it.
  void set_body(const Body& body);
  [[nodiscard]] SpeedLimits& limits() { return limits_; }
  [[nodiscard]] const SpeedLimits& limits() const { return limits_; }
  /// In m/s, with what carries and pushes it. Only a fall can be faster.
  [[nodiscard]] double top_speed() const { return limits_.top_speed(); }

  /// Accepts a pose that can be reached from the last one, in the time and through no wall.
  /// `clock` is the client's own time for it, which earns it no travel.
  std::optional<PoseFault> move_to(const Vec3& eye, Instant now, Instant clock);
  /// Takes a host's word for where it is at `time`.
  void follow(const Vec3& eye, Instant time) { add({eye, time, time}); }
  /// Forgets the way so far, so that nothing vouches for a shot from there.
  void restart(const Vec3& eye, Instant now);

  /// How far `eye` is from its path from `since` on, if a shot may start there: within the
  /// tolerance, and with no wall between.
  [[nodiscard]] std::optional<double> offset_from_path(const Vec3& eye, Instant since) const;
  /// The same for a place that it could have gone on to in `time`.
  [[nodiscard]] std::optional<double> offset_from_end(const Vec3& eye, Duration time) const;
  [[nodiscard]] bool could_have_come_from(const Vec3& place, Duration time) const {
    return could_cover(eye() - place, time);
  }
  /// Whether the player has moved that way at least as fast, from about `since` on.
  [[nodiscard]] bool has_moved_at(const Vec3& velocity, Instant since) const;
  /// When it took the last of its poses up to `time`.
  [[nodiscard]] Instant last_pose_by(Instant time) const;
  /// When it took the first pose that is later than `clock` by the client's own time, if it has.
  [[nodiscard]] std::optional<Instant> first_pose_after(Instant clock) const;

  [[nodiscard]] const Vec3& eye() const { return last_.eye; }
  void prefetch() const { trail_.prefetch(0); }

 private:
  struct PathPose {
    Vec3 eye;
    Instant time;
    Instant clock;
  };

  void add(const PathPose& pose);
  void note_carriers(const Vec3& eye, Instant now);
  [[nodiscard]] bool could_cover(const Vec3& move, Duration time) const {
    return limits_.allows(move / to_seconds(time));
  }
  [[nodiscard]] Vec3 velocity_between(std::size_t from, std::size_t to) const;

  TargetId self_;
  const ServerSettings* settings_;
  const LevelQuery* level_;
  Fifo<PathPose> trail_;
  PathPose last_{};  ///< The trail's, kept at hand.
  SpeedLimits limits_;
  double reach_ = 0;         ///< Of its body, from its eye.
  Instant carried_until_{};  ///< By what it may be riding on, or has just jumped off.
  bool has_clock_ = false;
  double credit_;  ///< Seconds of travel saved as of the last pose.
};

}  // namespace truearc
