// Shifts a room's keyframes in time, to where one shot met them.
#pragma once

#include "server/inspect/shot_history.hpp"
#include "sim/match/scenario.hpp"

namespace truearc {

/// Every target, with its poses by the shot's age. One that changed its body meanwhile has the body
/// that the shot first touched or else first could meet, and is out of reach while it had another.
std::vector<ScriptedTarget> targets_by_age(const Game& game, const ShotFacts& facts);
/// The movers' poses by the shot's age, as a Scenario has them.
std::vector<ObjectMove> moves_by_age(const Game& game, const ShotFacts& facts);

/// When the match removed a target for the rest of the shot's flight, if it did.
std::optional<Instant> removal_of(const Game& game, const ShotFacts& facts, TargetId target);

/// Whether a target had come back from a death by the time of the poses that the shot met at an
/// age.
bool has_returned(const Game& game, const ShotFacts& facts, const Death& death, double age);

/// The body that a target had in the tick that ruled on an age of the shot. Null if none is known.
const Body* body_at_age(const Game& game, const ShotFacts& facts, TargetId target, double age);

}  // namespace truearc
