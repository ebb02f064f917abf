#pragma once

#include "tests/bench/embree_scene.hpp"
#include "tests/bench/rounds.hpp"
#include "tests/bench/run.hpp"

namespace truearc {

/// The loop that a studio would write in place of TrueArc: floats in columns, a vectorised midpoint
/// step with the same drag table, one ray for each round in each tick, and a small record for each
/// hit. It tries rays singly and in packets of 8 and 16, and keeps the quickest way. Both arguments
/// must outlive it.
Side embree_loop(const Rounds& rounds, const EmbreeScene& scene);

}  // namespace truearc
