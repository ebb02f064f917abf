#pragma once

#include "sim/match/match.hpp"
#include "sim/match/quantised_pose.hpp"
#include "sim/match/target_state.hpp"

namespace truearc {

/// A target with a body of its own, and all the poses that it will have.
struct ScriptedTarget {
  TargetId id{};
  Team team = kNoTeam;
  Body body;
  std::vector<Keyframe> poses;  ///< At least one, in order of time.
};

/// Where a target with one of the game's bodies is at one keyframe.
struct TargetKeyframe {
  TargetId id{};
  Team team = kNoTeam;
  QuantisedPose place{};
  bool is_teleport = false;
  bool has_left = false;  ///< Only shots that were fired before it left can meet it.
  QuantisedPosture posture;
};

/// A keyframe for every target in the match. It adds those that are new, and removes any that it
/// lacks.
struct KeyframeBatch {
  Instant time{};
  std::size_t count = 0;  ///< It has this many of the commands' next `poses`, in order of id.
};

struct ObjectSwitch {
  ObjectId object{};
  bool is_present = false;
  std::int64_t tick = 1;  ///< It holds from the start of this tick.
};

/// A target that loses its body leaves the match at once. One that gets it back returns with its
/// next keyframe.
struct StateChange {
  TargetId target{};
  TargetState state{};
};

/// All that a room, a recording or a scenario tells a match before one tick.
struct TickCommands {
  std::vector<ScriptedTarget> targets;
  std::vector<KeyframeBatch> batches;
  std::vector<TargetKeyframe> poses;
  std::vector<ObjectSwitch> switches;
  std::vector<Shot> shots;
  std::vector<ObjectMove> moves;
  std::vector<StateChange> states;
  /// If it is set, a new round begins: every shot in the air expires, and this many of `shots` do.
  std::optional<std::size_t> reset;
  std::vector<Order> orders;

  /// Keeps the lists' memory.
  void clear();
};

/// Gives the commands to a match, with the shots and then the orders last. If the match refuses
/// one, this stops there and returns its kind, such as "shot".
[[nodiscard]] std::optional<std::string_view> apply_commands(const TickCommands& commands,
                                                             Match& match);

}  // namespace truearc
