#pragma once

#include <optional>
#include <vector>

#include "sim/math/types.hpp"

namespace truearc {

/// Travel time that a player may save up. Poses that the network delays arrive in a bunch, and
/// this lets the bunch through.
inline constexpr Duration kMovementCredit = std::chrono::milliseconds{500};
/// Pushes that can act on one player at once. One counts until about a second after its end.
inline constexpr std::size_t kMaxPushes = 64;

/// How fast one player may move: by its own legs, on what carries it, and by the pushes that hosts
/// have given it. Speeds are in m/s, and times on the steady clock.
///
/// A player hears of a push, or of a lower limit, only after a while. So a push runs from then, and
/// the old limit holds until then.
class SpeedLimits {
 public:
  SpeedLimits(double max_speed, double max_fall_speed)
      : max_speed_(max_speed), max_fall_speed_(max_fall_speed) {}

  void set_max_speed(double speed);
  void set_carrier_speed(double speed) { carrier_speed_ = speed; }
  /// Returns false if there are too many.
  [[nodiscard]] bool push(const Vec3& velocity, Duration duration, Instant now);
  void drop_pushes() { pushes_.clear(); }

  /// Notes that the player has heard of every push and limit so far.
  void note_heard(Instant now);
  /// Drops those that had run their course by `time`.
  void expire(Instant time);

  /// The least seconds in which the player could cover `move` without a push.
  [[nodiscard]] double travel_time(const Vec3& move) const;
  /// The same for what is left of a move once the pushes have acted for `seconds` more. What they
  /// explain of it is used up.
  [[nodiscard]] double spend_pushes(Vec3 move, double seconds, Instant now);
  [[nodiscard]] bool allows(Vec3 velocity) const;

  /// The limit that it has last been given.
  [[nodiscard]] double max_speed() const { return max_speed_; }
  [[nodiscard]] double carrier_speed() const { return carrier_speed_; }
  /// It can go no faster, unless it falls.
  [[nodiscard]] double top_speed() const;

 private:
  struct ActivePush {
    Vec3 velocity;
    Duration duration;
    Instant given_at;
    double seconds_left;
    double seconds_used = 0;
    /// A game's physics need not step with its poses, so one move may make up for another.
    double seconds_saved = to_seconds(kMovementCredit);
    std::optional<Instant> heard_at;
  };
  struct FormerLimit {
    double speed;
    std::optional<Instant> heard_at;
  };

  [[nodiscard]] double running_speed() const;

  double max_speed_;
  double max_fall_speed_;
  double carrier_speed_ = 0;
  std::vector<ActivePush> pushes_;
  std::vector<FormerLimit> former_limits_;
};

}  // namespace truearc
