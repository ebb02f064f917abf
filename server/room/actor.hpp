#pragma once

#include <bitset>
#include <string>

#include "server/replay/chapter.hpp"
#include "server/room/movement.hpp"
#include "server/room/pose_playback.hpp"
#include "server/room/trigger.hpp"

namespace truearc {

using WeaponSet = std::bitset<kMaxWeapons>;

/// How a player, or a host's own target, comes into a room.
struct Entrant {
  WeaponSet weapons;
  Vec3 spawn;
  Team team = kNoTeam;
  std::string name;  ///< Whoever comes under the same name takes the player over.
};

/// A body in a room: a player, whichever connection drives it, or one of a host's own.
class Actor {
 public:
  Actor(TargetId id, const Entrant& entrant, const ServerSettings& settings, const Walls& walls,
        Instant now);

  /// A pose that its player reports, if it can be believed. `clock` is the player's own.
  std::optional<PoseFault> move_to(const Pose& pose, Instant now, Instant clock);
  /// A host's pose for a time on the room's clock. Returns false if it has a later one.
  bool follow(const Pose& pose, Instant now, Instant time);
  void teleport(const Pose& pose, Instant now);
  /// A host's word, which outlasts any token's.
  void equip(std::optional<Team> team, std::optional<WeaponSet> weapons);

  void leave(Instant now) { left_at_ = now; }
  /// Carries on where it was, for a new connection.
  void come_back(const Entrant& entrant, Instant now);

  /// Fixes its pose for a key, in the match and in `change`.
  void seal(Instant time, Duration interval, const Body& body, Match& match);

  [[nodiscard]] TargetId id() const { return track_.target; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Team team() const { return team_; }
  [[nodiscard]] const WeaponSet& weapons() const { return weapons_; }
  [[nodiscard]] const Movement& movement() const { return movement_; }
  [[nodiscard]] Trigger& trigger() { return trigger_; }
  [[nodiscard]] bool is_posed_by_host() const { return is_posed_by_host_; }
  [[nodiscard]] std::optional<Instant> left_at() const { return left_at_; }
  /// How often a host has done each, so that its player can be told.
  [[nodiscard]] std::uint32_t teleports() const { return teleports_; }
  [[nodiscard]] std::uint32_t equippings() const { return equippings_; }

  // As of the last key.
  [[nodiscard]] bool is_in_match() const { return is_in_match_; }
  [[nodiscard]] KeyedTarget keyed() const { return {id(), track_.team, track_.place, has_jumped_}; }
  /// What a client that has followed it needs, if anything, and what any other needs.
  [[nodiscard]] const std::optional<PackedChange>& change() const { return change_; }
  [[nodiscard]] const PackedChange& introduction() const { return introduction_; }

 private:
  std::string name_;
  Team team_;
  WeaponSet weapons_;
  bool has_host_team_ = false;
  bool has_host_weapons_ = false;
  bool is_posed_by_host_;
  Movement movement_;
  PosePlayback playback_;
  Instant host_time_ = Instant::min();  ///< It outlasts a teleport, which a stale pose would undo.
  Trigger trigger_;
  std::optional<Instant> left_at_;
  std::uint32_t teleports_ = 0;
  std::uint32_t equippings_ = 0;

  std::optional<Pose> jump_;  ///< Where its next key teleports it.
  Track track_;
  bool has_jumped_ = false;
  bool is_in_match_ = false;
  std::optional<PackedChange> change_;
  PackedChange introduction_;
};

}  // namespace truearc
