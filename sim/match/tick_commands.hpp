#pragma once

#include "sim/match/match.hpp"
#include "sim/match/quantised_pose.hpp"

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

/// All that a room, a recording or a scenario tells a match before one tick.
struct TickCommands {
  std::vector<ScriptedTarget> targets;
  std::vector<KeyframeBatch> batches;
  std::vector<TargetKeyframe> poses;
  std::vector<ObjectSwitch> switches;
  std::vector<Shot> shots;
  std::vector<ObjectMove> moves;

  /// Keeps the lists' memory.
  void clear();
};

/// Gives the commands to a match, with the shots last. If the match refuses one, this stops
/// there and returns its kind, such as "shot".
[[nodiscard]] std::optional<std::string_view> apply_commands(const TickCommands& commands,
                                                             Match& match);

}  // namespace truearc
