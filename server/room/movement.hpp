#pragma once

#include <optional>

#include "protocol/messages/server_messages.hpp"
#include "protocol/transport/fifo.hpp"
#include "sim/match/game.hpp"
#include "sim/world/object_states.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc {

/// Travel time that a player may save up. Poses that the network delays arrive in a bunch, and
/// this lets the bunch through.
inline constexpr Duration kMovementCredit = std::chrono::milliseconds{500};
/// How long an accepted pose can vouch for a shot. A thin client fires the launch of an arc, which
/// is a round trip old and may have been sent more than once.
inline constexpr Duration kTrailDuration = std::chrono::seconds{1};
inline constexpr std::size_t kMaxTrailPoses = 256;
/// How far a shot's eye may be from the accepted path, in metres.
inline constexpr double kEyeTolerance = 0.5;
/// A host's poses trail the player's own by the way round through the game's server. A shot's eye
/// may be this many more seconds of travel off.
inline constexpr double kHostPoseDelay = 0.15;
/// How far a claimed velocity may be from one that the poses show: in m/s, and as a share of it.
inline constexpr double kVelocityTolerance = 1.5;
inline constexpr double kVelocityToleranceShare = 0.2;

/// What stands in players' way at present.
struct Walls {
  const World& world;
  const ObjectStates& objects;
  Sweeper& sweeper;

  [[nodiscard]] bool part(const Vec3& from, const Vec3& to) const;
};

/// Where a player is, as far as the server believes it.
class Movement {
 public:
  Movement(const ServerSettings& settings, const Walls& walls, const Vec3& spawn, Instant now);

  /// Accepts a pose that can be reached from the last one, in the time and through no wall.
  /// `clock` is the client's own time for it, which only velocities are judged by.
  std::optional<PoseFault> move_to(const Vec3& eye, Instant now, Instant clock);
  /// Takes a host's word for it.
  void follow(const Vec3& eye, Instant now) { add({eye, now, now}); }
  /// Forgets the way so far, so that nothing vouches for a shot from there.
  void restart(const Vec3& eye, Instant now);

  /// Whether a shot may start at `eye`: close to the recent path, with no wall between.
  [[nodiscard]] bool vouches_for(const Vec3& eye) const;
  [[nodiscard]] double distance_from_path(const Vec3& eye) const {
    return distance(nearest_on_path(eye), eye);
  }
  /// Whether it is within the speed limits, and the player lately moved that way at least as fast.
  [[nodiscard]] bool allows_velocity(const Vec3& velocity) const;

  [[nodiscard]] const Vec3& eye() const { return trail_.back().eye; }

 private:
  struct Footprint {
    Vec3 eye;
    Instant time;
    Instant clock;
  };

  void add(const Footprint& footprint);
  /// The least time in which a player could cover `move`, in seconds.
  [[nodiscard]] double travel_time(const Vec3& move) const;
  [[nodiscard]] Vec3 nearest_on_path(const Vec3& eye) const;
  [[nodiscard]] Vec3 velocity_between(std::size_t from, std::size_t to) const;

  const ServerSettings& settings_;
  Walls walls_;
  Fifo<Footprint> trail_;
  bool has_clock_ = false;
  double credit_;  ///< Seconds of travel saved as of the last pose.
};

}  // namespace truearc
