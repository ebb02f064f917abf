#pragma once

#include <string>
#include <vector>

#include "sim/match/scenario.hpp"

namespace truearc {

/// A scene built up by a test: no gravity, and a 10 g, 8 mm round at 800 m/s that lives 2 s.
class FiringRange {
 public:
  FiringRange();

  MaterialId add(Material material);
  /// A wide box that fills x from `near` to `far`.
  void add_slab(double near, double far, MaterialId material);
  /// A lone triangle across the x axis, facing the origin.
  void add_face(double x, MaterialId material);
  /// A wide box whose top is y = 0.
  void add_floor(MaterialId material);

  [[nodiscard]] Game game() const;

  /// Flies a launch in matches at four tick rates and in a preview, and fails the test unless all
  /// give the same events, each in the tick in which it happens.
  [[nodiscard]] EventLog fly(const Launch& launch = along_x()) const;

  static Launch along_x() { return {.direction = {1, 0, 0}}; }

  Air air{.gravity = {}};
  Weapon weapon{.name = "round", .mass = 0.01, .impulse = 8, .diameter = 0.008, .lifetime = 2};
  Mesh mesh;
  std::vector<Material> materials;
  MaterialId armour;  ///< Impenetrable.
  MaterialId wood;    ///< 800 kg/m³ and 200 MPa.
  MaterialId tin;     ///< A 2 mm sheet of that wood.
};

/// The events' names, with each stop's reason: "launch enter stop:embedded".
std::string story_of(std::span<const Event> events);

inline double speed_of(const Event& event) { return length(event.motion.velocity); }

EventLog all_of(const EventLog& events, EventKind kind);
/// Fails the test unless there is exactly one.
Event only(const EventLog& events, EventKind kind);

/// The events of each of a scenario's shots. Fails the test if one comes in the wrong tick, or the
/// ledger does not balance.
std::vector<EventLog> events_by_shot(const Game& game, const Scenario& scenario, int tick_rate,
                                     std::unique_ptr<Sweeper> sweeper = nullptr);

}  // namespace truearc
