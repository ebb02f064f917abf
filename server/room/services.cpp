#include "server/room/services.hpp"

#include "protocol/messages/rounding.hpp"
#include "sim/flight/burst.hpp"

namespace truearc {

ShotRecord* RoomServices::launch(const Launch& launch, TrackedTarget* shooter, Instant fired_at,
                                 const ShotTiming& timing, const Provenance& provenance) {
  if (is_shedding || journal.is_full()) return nullptr;
  // A bulletin has space for 32 bits of seed.
  const auto seed = static_cast<std::uint32_t>(options.seeds());
  Shot shot{shots.next_id(), kNobody, launch, timing.time, seed, kNoTeam, timing.lag};
  if (shooter != nullptr) {
    shot.shooter = shooter->id();
    shot.team = shooter->team();
    shot.spread = shooter->armament().spread_of(launch.weapon);
  }
  // Bystanders are sent the velocity, so it is filled in here, and not left to the match.
  shot.launch.shooter_velocity = rounded(inherited_velocity(match.objects(), shot));
  const std::size_t projectiles = projectiles_of(game.rules, launch.weapon);
  if (match.reserved_projectiles() + next_tick_projectiles + projectiles > options.max_projectiles)
    return nullptr;
  next_tick_projectiles += projectiles;
  if (shooter != nullptr &&
      shooter->spend_round(launch.weapon, fired_at, provenance.source == ShotSource::kPlayer))
    rounds_spent.emplace_back(shot.shooter, launch.weapon);
  ++counters.shots_accepted;
  counters.rewinds.add(std::max(match.now() - (timing.time - timing.lag), Duration{}));
  if (timing.is_capped) ++counters.rewinds_capped;
  next_tick.commands.shots.push_back(shot);
  next_tick.provenance.push_back(provenance);
  return &shots.add(shot, game.rules);
}

bool RoomServices::order(ShotRecord& shot, const OrderShot& order, Instant time) {
  std::vector<Order>& orders = next_tick.commands.orders;
  if (match.waiting_orders() + orders.size() >= kMaxRoomOrders) return false;
  orders.push_back({shot.launched.id, order.kind, std::max(time, shot.launched.time), order.at});
  shot.note(orders.back(), game.rules);
  ++counters.orders_accepted;
  return true;
}

bool RoomServices::switch_object(ObjectId object, bool is_present) {
  if (raw(object) >= game.world.objects().size()) return false;
  next_tick.commands.switches.push_back({object, is_present, match.tick() + 1});
  return true;
}

void RoomServices::reset() {
  next_tick.commands.reset = next_tick.commands.shots.size();
  next_tick.commands.switches.clear();
  movers.reset();
  round = {round.round + 1, match.now()};
}

// A reset's switches are worked out here, so that many resets in one tick cost as much as one.
void RoomServices::finish_commands() {
  if (!next_tick.commands.reset) return;
  std::vector<ObjectSwitch> switches;
  const auto switch_those_only_in = [&](const std::vector<ObjectId>& some,
                                        const std::vector<ObjectId>& others, bool is_present) {
    std::vector<ObjectId> objects;
    std::ranges::set_difference(some, others, std::back_inserter(objects));
    for (const ObjectId object : objects) {
      const ObjectId whole = game.world.objects().whole_of(object);
      if (whole == object || !std::ranges::binary_search(objects, whole))
        switches.push_back({object, is_present, match.tick() + 1});
    }
  };
  const std::vector<ObjectId> absent = match.objects().absent();
  const std::vector<ObjectId> absent_at_first = ObjectStates(game.world).absent();
  switch_those_only_in(absent, absent_at_first, true);
  switch_those_only_in(absent_at_first, absent, false);
  std::vector<ObjectSwitch>& later = next_tick.commands.switches;
  later.insert(later.begin(), switches.begin(), switches.end());
}

void RoomServices::relay(TargetId from, const GameMessage& message, bool is_reliable,
                         const HostJournal::Session* session) {
  const auto& [to, bytes] = message;
  bool is_taken = false;
  const auto send = [&](Outbox& outbox) {
    outbox.send_game_message(raw(from), message.bytes, is_reliable);
    is_taken = true;
  };
  if (to == kToHosts && is_reliable) {
    is_taken = journal.add({raw(from), bytes}, session);
  } else if (to == kToHosts) {
    for (const auto& [id, outbox] : replicator.hosts()) {
      if (id != from) send(*outbox);
    }
  } else if (session != nullptr) {
    for (const auto& [id, player] : replicator.players()) {
      if (is_addressed(to, id, to < kToFirstTeam ? kNoTeam : targets.find(id)->team()))
        send(player.outbox);
    }
  }
  ++counters.game_messages;
  if (!is_taken) ++counters.game_messages_dropped;
}

}  // namespace truearc
