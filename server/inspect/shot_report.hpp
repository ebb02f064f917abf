#pragma once

#include <optional>

#include "server/inspect/approach.hpp"
#include "server/inspect/shot_history.hpp"
#include "sim/match/scenario.hpp"

namespace truearc {

/// A stretch through matter, or a bounce, and what it cost.
struct Layer {
  Event last;  ///< The event that ends it.
  Contact contact;
  double depth = 0;
  double speed_in = 0;
  double speed_out = 0;
};

/// The nearest that a shot came to where a target had died, while that one was still gone.
struct PassedDeath {
  Death death;
  double distance = 0;
  double age = 0;
};

struct ShotReport {
  Scenario scenario;               ///< One shot, and the targets that mattered to it.
  std::optional<FiredShot> fired;  ///< Unless it comes from a scenario alone.
  std::map<TargetId, std::string> names;
  EventLog events;                         ///< As they were ruled, pellet by pellet.
  std::vector<std::vector<Motion>> paths;  ///< By pellet.
  std::vector<Layer> layers;
  std::vector<Approach> approaches;  ///< Nearest first.
  std::vector<MoverApproach> movers;
  std::vector<PassedDeath> deaths;  ///< Those within kNearMiss, nearest first.
  std::optional<double> reset_age;  ///< Its age when a new round ended it.
  /// The body that a target had at the age of an event, where that is not its body in the scenario.
  std::map<std::pair<TargetId, double>, const Body*> other_bodies;
  bool has_ended = false;
  bool is_reproduced = false;  ///< Playing the scenario gives the same flight.
};

/// The game must outlive the report.
ShotReport explain(const Game& game, const ShotFacts& facts);
/// Of a valid scenario's first shot.
ShotReport explain(const Game& game, Scenario scenario);

/// Whether an event is an `expire` at that age, to a microsecond.
bool expires_at(const Event& event, double age);

/// Whether two reports have the same events, to a millimetre.
bool is_same_flight(EventLog a, EventLog b);

/// The shot as a scenario in which it is fired on time, at time 0. Each target and mover is
/// shifted in time to where the shot met it, so the scenario needs no rewind. Switches are for the
/// game's tick rate.
///
/// A shot that is ended by a reset, or loses its lock, is fired within the first second instead, so
/// that those come at the start of a tick as they did in the room.
Scenario to_scenario(const Game& game, const ShotFacts& facts);

}  // namespace truearc
