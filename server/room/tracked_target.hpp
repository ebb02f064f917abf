#pragma once

#include <bitset>
#include <memory>
#include <string>
#include <utility>

#include "server/replay/command_log.hpp"
#include "server/replication/pose_feed.hpp"
#include "server/replication/shot_registry.hpp"
#include "server/room/armament.hpp"
#include "server/room/body_placer.hpp"
#include "server/room/fire_validator.hpp"
#include "server/room/move_validator.hpp"
#include "server/room/pose_playback.hpp"
#include "server/room/ride_history.hpp"

namespace truearc {

using WeaponSet = std::bitset<kMaxWeapons>;

/// How long a player that has left can be taken over.
inline constexpr Duration kTakeOverWindow = std::chrono::seconds{30};

/// How a player, or a host's own target, comes into a room.
struct SpawnInfo {
  WeaponSet weapons;
  Vec3 spawn;
  Team team = kNoTeam;
  std::string name;  ///< Whoever comes under the same name takes the player over.
  TargetState state = TargetState::kAlive;
};

/// What hosts have done to a player since it was last told.
struct HostChanges {
  bool is_teleported = false;
  bool has_new_state = false;
  bool has_new_loadout = false;
  WeaponSet weapons;  ///< Those with a new WeaponState.
  std::vector<Push> pushes;
  /// Its path up to the first teleport, death or freezing, unless it was seated then.
  std::optional<MoveValidator> former_path;
};

/// A body in a room: a player, whichever connection drives it, or one of a host's own.
class TrackedTarget {
 public:
  TrackedTarget(TargetId id, const SpawnInfo& info, const ServerGame& game, const LevelQuery& level,
                Instant now);

  /// A pose that its player reports, on its own clock, if it can be believed.
  std::optional<PoseFault> move_to(const TimedPose& pose, Instant now);
  /// A host's pose, on the room's clock. `shown_at` is that time on the steady clock, and `slip` is
  /// the room's recent one. Returns false if it has a later pose.
  bool follow(const TimedPose& pose, Instant shown_at, Duration slip);
  /// The room's time that its player has on show, less that player's own clock.
  void set_view_offset(std::optional<Duration> offset) { view_offset_ = offset; }
  /// Puts its body's origin at a pose, which is in the seat's frame if that is taken. A player
  /// stays in its seat until the next teleport.
  void teleport(const Pose& pose, Instant now, const Seat& seat = {});
  /// Leaves a rider where it is, since its seat has gone.
  void dismount(Instant now);
  /// The game must have that body.
  void set_body(BodyId body);
  /// A host's animation for it, from the next keyframe on, or nothing to go by its own poses again.
  void overrule(const std::optional<Animation>& animation) { host_animation_ = animation; }
  /// A host's word, which outlasts any token's.
  void equip(std::optional<Team> team, std::optional<WeaponSet> weapons);

  /// A host's limit in m/s, or nothing for its body's.
  void set_max_speed(std::optional<double> speed);
  /// It holds from `room_time`, which is the present. A spectator's never changes.
  void set_state(TargetState state, Instant room_time, Instant now);
  void grant_ammo(WeaponId weapon, std::uint32_t rounds, Instant ready_at, Instant room_time);
  void set_spread(WeaponId weapon, std::optional<float> spread);
  /// Returns false if it has too many pushes.
  [[nodiscard]] bool push(const Push& push, Instant now);
  /// Forgets all that hosts have set, for a host's own target that is made anew.
  void start_afresh(const SpawnInfo& info, Instant now);
  /// Null if there are none. Otherwise they are its player's to pass on.
  [[nodiscard]] std::unique_ptr<HostChanges> take_host_changes() { return std::move(changes_); }

  /// Why it could do nothing at a time on the room's clock.
  [[nodiscard]] std::optional<Refusal> check_state(Instant time) const;
  /// Why it could not fire a weapon at a time on the room's clock, if hosts have seen to that.
  [[nodiscard]] std::optional<Refusal> check_shot(WeaponId weapon, Instant time) const;
  /// Takes the round of an accepted shot, and returns whether rounds are counted. `is_own` is
  /// whether its player fired it, and so counts it too.
  bool spend_round(WeaponId weapon, Instant time, bool is_own);

  void leave(Instant now) { left_at_ = now; }
  /// Carries on where it was, for a new connection.
  void come_back(const SpawnInfo& info, Instant now);
  /// Whether a new connection can take it over.
  [[nodiscard]] bool can_return(Instant now) const;

  /// Fixes its pose for a keyframe, for the match and for clients. A player that has left stays in
  /// the match, unseen, while a shot that was fired before then is in the air, if it `may_linger`.
  void commit(Instant time, Duration interval, const ShotRegistry& shots, bool may_linger);
  /// Ends a `commit`, once every target has had its own. `vehicle` is null unless it is seated.
  void finish_commit(TrackedTarget* vehicle);
  /// Says which players are not to be sent that keyframe.
  void withhold_from(const ViewerMask& players) {
    replicated_.revealed_to = std::exchange(replicated_.withheld_from, players) - players;
  }

  [[nodiscard]] TargetId id() const { return replicated_.track.target; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Team team() const { return team_; }
  [[nodiscard]] const WeaponSet& weapons() const { return weapons_; }
  [[nodiscard]] std::vector<WeaponId> weapon_list() const;
  [[nodiscard]] const Armament& armament() const { return armament_; }
  [[nodiscard]] TargetState state() const { return state_; }
  /// When it took that state, on the room's clock.
  [[nodiscard]] Instant state_since() const { return state_since_; }
  [[nodiscard]] const MoveValidator& path() const { return path_; }
  [[nodiscard]] SpeedLimits& speed_limits() { return path_.limits(); }
  [[nodiscard]] double max_speed() const { return path_.limits().max_speed(); }
  [[nodiscard]] TargetStatus status() const {
    return {id(), !left_at_, state_, team_, body_id_, max_speed(), weapon_list()};
  }
  [[nodiscard]] BodyId body_id() const { return body_id_; }
  [[nodiscard]] const Body& body() const { return game_.body(body_id_); }
  [[nodiscard]] const Seat& seat() const { return seat_; }
  /// Where it is in the world, seated or not.
  [[nodiscard]] Vec3 eye() const;
  /// Where the match has its eye at a time, if it is seated now or was then.
  [[nodiscard]] std::optional<Vec3> seated_eye_at(double time) const;
  /// The same with its velocity, as remembered, if its vehicle has since left the match.
  [[nodiscard]] std::optional<RideHistory::Sample> lost_seat_at(double time) const;
  [[nodiscard]] const LevelQuery& level() const { return level_; }
  [[nodiscard]] FireValidator& fire_validator() { return fire_validator_; }
  [[nodiscard]] bool is_posed_by_host() const { return is_posed_by_host_; }
  [[nodiscard]] std::optional<Instant> left_at() const { return left_at_; }

  // As of the last keyframe.
  [[nodiscard]] bool is_in_match() const { return is_in_match_; }
  [[nodiscard]] bool is_shown() const { return replicated_.is_shown; }
  /// Whether it came into view or jumped.
  [[nodiscard]] bool has_appeared() const { return has_appeared_; }
  [[nodiscard]] TargetKeyframe keyframe() const {
    return {id(),        replicated_.track.team, replicated_.track.place,
            has_jumped_, departure_.has_value(), posture_};
  }
  [[nodiscard]] const ReplicatedPose& replicated() const { return replicated_; }
  // These start to fetch what `move_to` and `commit` will use.
  void prefetch_path() const {
    path_.prefetch();
    playback_.prefetch(0);
  }
  void prefetch_poses() const { playback_.prefetch(5); }

 private:
  struct Departure {
    Instant time;
    ShotId first_later_shot;  ///< No shot from this one on can hit it.
  };

  /// Notes that a host has changed something.
  HostChanges& changes();
  void keep_former_path();
  void apply_speed_limit();
  bool is_still_a_target(Instant time, const ShotRegistry& shots);

  [[nodiscard]] Pose play(Instant time, Duration interval);
  /// The eye of a pose that is at its body's origin.
  [[nodiscard]] Vec3 eye_at(const Pose& pose);

  const ServerGame& game_;
  const LevelQuery& level_;
  BodyId body_id_ = kPlayerBody;
  Seat seat_;
  Vec3 seat_position_;
  RideHistory ride_;
  bool has_lost_seat_ = false;
  std::string name_;
  Team team_;
  WeaponSet weapons_;
  bool has_host_team_ = false;
  bool has_host_weapons_ = false;
  bool is_posed_by_host_;
  MoveValidator path_;
  PosePlayback playback_;
  BodyPlacer placer_;
  std::optional<Animation> shown_animation_;  ///< The last of its player's own, as limited.
  std::optional<Animation> host_animation_;
  std::optional<Duration> view_offset_;
  Instant host_time_ = Instant::min();  ///< It outlasts a teleport, which a stale pose would undo.
  FireValidator fire_validator_;
  std::optional<Instant> left_at_;
  bool has_host_changes_waiting_ = false;  ///< A host gave them after it had left.
  std::unique_ptr<HostChanges> changes_;
  std::optional<double> host_max_speed_;
  Armament armament_;
  TargetState state_;
  Instant state_since_{};
  /// When it last ceased to be alive, and what it then became.
  Instant stopped_at_ = Instant::min();
  TargetState stopped_as_ = TargetState::kAlive;

  std::optional<Pose> jump_;  ///< Where its next keyframe teleports it.
  Pose committed_;
  QuantisedPosture posture_;
  ReplicatedPose replicated_;
  bool has_new_body_ = false;
  bool has_jumped_ = false;
  bool has_appeared_ = false;
  bool is_in_match_ = false;
  std::optional<Departure> departure_;
};

}  // namespace truearc
