// Fires a round through a wall with the C++ simulation alone, and prints what happens.

#include <iostream>

#include "sim/match/match.hpp"

int main() try {
  truearc::Mesh mesh;
  mesh.add_box("wall", {{10, -5, -5}, {10.1, 5, 5}}, truearc::MaterialId{0});
  truearc::Game game;
  game.world = truearc::World(mesh, {{.name = "pine", .density = 500, .strength = 5e7}});
  game.rules.weapons = {{.name = "rifle", .mass = 0.0095, .impulse = 7.9, .diameter = 0.00782}};

  truearc::Match match(game, {.tick_rate = 60});
  const truearc::Launch launch{truearc::WeaponId{0}, {0, 0, 0}, {1, 0, 0}};
  if (match.fire({.launch = launch, .time = match.now()}) != truearc::FireResult::kFired) return 1;

  truearc::EventLog events;
  while (match.projectiles() > 0) match.step(events);
  for (const truearc::Event& event : events) std::cout << name_of(event.kind) << ' ';
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
