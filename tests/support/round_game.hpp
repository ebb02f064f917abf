#pragma once

#include "tests/support/firing_range.hpp"
#include "tests/support/hosted_game.hpp"
#include "tests/support/wall_game.hpp"

namespace truearc {

/// A floor, a wall 60 m down x, and beside the line of fire a pane, a door and a bridge that starts
/// absent. The rifle's rounds stop in whatever they hit.
struct Arena {
  static constexpr WeaponId kRifle{0};
  static constexpr WeaponId kGrenade{1};
  static constexpr WeaponId kSniper{2};
  static constexpr ObjectId kWall{1};
  static constexpr ObjectId kPane{2};
  static constexpr ObjectId kDoor{3};
  static constexpr ObjectId kBridge{4};

  static ServerGame game(const ServerSettings& settings = {}) {
    FiringRange range;
    range.air = {};
    range.materials[raw(range.armour)].is_opaque = true;
    range.weapon.on_hit = OnHit::kStop;
    range.add_floor(range.armour);
    range.add_slab(60, 61, range.armour);
    range.mesh.add_box("pane", {{-1, 0, 10}, {1, 3, 10.01}},
                       range.add({.name = "glass", .breaks_at = 1}));
    range.mesh.add_box("door", {{-1, 0, -10.1}, {1, 3, -10}}, range.armour);
    range.mesh.add_box("bridge", {{-11, 0, -1}, {-10, 3, 1}}, range.armour);
    range.mesh.movable = {{kDoor, kDoor}};
    range.mesh.absent = {kBridge};
    ServerGame arena(range.game(), settings);
    arena.rules.weapons.push_back({.name = "grenade",
                                   .mass = 0.4,
                                   .impulse = 4,
                                   .radius = 0.03,
                                   .on_hit = OnHit::kBounce,
                                   .rate = 60,
                                   .fuse = 2,
                                   .blast_radius = 10,
                                   .rewind = Rewind::kCatchUp,
                                   .cooldown_group = 1,
                                   .draw_time = 0.3});
    arena.rules.weapons.push_back(range.weapon);
    arena.rules.weapons.back().name = "sniper";
    arena.rules.weapons.back().rate = 30;
    arena.spawns = {kSpawn};
    return arena;
  }
};

/// A host and a simulating player, Ann, in the arena over an 80 ms round trip.
class RoundGame : public testing::Test, protected Arena {
 protected:
  explicit RoundGame(const LinkFaults& faults = {.latency = 40ms},
                     const ServerSettings& settings = {})
      : room(game(settings), faults) {
    room.set_frame(5ms);
    room.server().hold_room("default", {})->add_observer(std::make_unique<EventTap>(ruled));
    room.run_for(300ms);
  }

  Puppet& join_at(const std::string& name, const Vec3& eye, const Game* own_game = nullptr) {
    Puppet& player = room.join({name}, own_game);
    EXPECT_EQ(room.order(PlaceTarget{{}, {id_of(player), eye}}), std::nullopt);
    room.run_for(300ms);
    return player;
  }

  /// Gives a command that must be accepted, and runs until players have heard of it.
  void order(const HostCommand& command) {
    EXPECT_EQ(room.order(command), std::nullopt);
    room.run_for(50ms);
  }

  [[nodiscard]] std::vector<TargetId> victims() const {
    std::vector<TargetId> targets;
    for (const Event& hit : all_of(ruled, EventKind::kHit)) targets.push_back(hit.damage.target);
    return targets;
  }

  static std::vector<std::string_view> refusals_of(const Puppet& player) {
    std::vector<std::string_view> names;
    for (const Verdict& verdict : player.all<Verdict>()) {
      if (verdict.refusal) names.push_back(name_of(*verdict.refusal));
    }
    return names;
  }

  EventLog ruled;
  HostedGame room;
  Puppet& ann = room.join({"ann"}, &room.game());
};

}  // namespace truearc
