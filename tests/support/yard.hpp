#pragma once

#include "sim/match/scenario.hpp"

namespace truearc {

struct YardOptions {
  std::uint64_t seed = 0;
  std::size_t slabs = 400;
  std::size_t shots = 10'000;
  /// Adds what a preview cannot foresee: targets, homing, spread, breakable slabs and doors.
  bool is_lively = false;
  Vec3 centre;
  /// Adds what artists make: two-sided faces, bushes, and if it is lively, panes in one object.
  bool is_modelled = false;
  bool is_movable = false;  ///< Every other slab is a mover.
  /// In a lively yard of movers, most of them slide and swing, half of the people run, and some
  /// ride on tanks.
  bool is_animated = false;
  /// In a lively yard, the weapons are instant, stick, burst, break things and so on, and every
  /// fifth shot is given an order.
  bool has_ordnance = false;
};

struct Yard {
  Game game;
  Scenario scenario;
};

/// Tilted slabs that overlap, stray triangles with no far side, and a volley of every kind of
/// weapon. It needs only `sim`, and is the same on every platform.
Yard make_yard(const YardOptions& options);

}  // namespace truearc
