#include "server/room/services.hpp"

#include "protocol/messages/rounding.hpp"

namespace truearc {

ShotRecord* RoomServices::launch(const Launch& launch, TargetId shooter, Team team,
                                 const ShotTiming& timing, const Provenance& provenance) {
  if (is_shedding || journal.is_full()) return nullptr;
  // A bulletin has space for 32 bits of seed.
  const auto seed = static_cast<std::uint32_t>(options.seeds());
  Shot shot{shots.next_id(), shooter, launch, timing.time, seed, team, timing.lag};
  // Bystanders are sent the velocity, so it is filled in here, and not left to the match.
  shot.launch.shooter_velocity = rounded(inherited_velocity(match.objects(), shot));
  const Weapon& weapon = game.rules.weapon(launch.weapon);
  if (match.projectiles() + next_tick_projectiles + weapon.pellets > options.max_projectiles)
    return nullptr;
  next_tick_projectiles += weapon.pellets;
  ++counters.shots_accepted;
  counters.rewinds.add(std::max(match.now() - (timing.time - timing.lag), Duration{}));
  if (timing.is_capped) ++counters.rewinds_capped;
  next_tick.commands.shots.push_back(shot);
  next_tick.provenance.push_back(provenance);
  return &shots.add(shot, weapon);
}

bool RoomServices::switch_object(ObjectId object, bool is_present) {
  if (raw(object) >= game.world.objects().size()) return false;
  next_tick.commands.switches.push_back({object, is_present, match.tick() + 1});
  return true;
}

}  // namespace truearc
