#include "server/replication/replicator.hpp"

#include "sim/world/world_state.hpp"

namespace truearc {

namespace {

/// Whether an event is on a mover that a bystander, who does not know the shot's lag, may have seen
/// somewhere else.
bool is_on_moving_object(const Event& event, const Match& match) {
  const double since = to_seconds(match.now() - 2 * kHistory);
  if (!match.objects().movers.has_obstacle_moved_since(since) || !event.contact ||
      event.contact->collider.is_target())
    return false;
  const std::optional<ObjectId> mover = match.game().world.mover_of(event.contact->collider.object);
  return mover && match.objects().find_mover(*mover)->still_since() > since;
}

/// The target that an event is at, or kNobody.
TargetId target_of(const Event& event) {
  if (event.damage.target != kNobody) return event.damage.target;
  return event.contact ? event.contact->collider.target : kNobody;
}

}  // namespace

void Subscriber::post_fix(Event fix) const {
  const TargetId target = target_of(fix);
  if (target != kNobody && fix.tag.shooter != id && withheld_from(target).has(slot))
    hide_target(fix);
  outbox.post(fix);
}

void Subscriber::follow(ShotRecord& shot) const {
  shot.followers.set(slot);
  Shot launched = shot.launched;
  if (!shot.scatters) launched.seed = 0;
  outbox.post(launched);
  for (const std::optional<Event>& latest : shot.latest) {
    if (latest && shot.pellets[latest->tag.pellet].is_diverted) post_fix(*latest);
  }
  if (shot.flying == 0) outbox.post(shot.ended());
}

Replicator::Replicator(const ServerGame& game, ShotRegistry& shots, ServerCounters& counters,
                       WithheldFrom withheld_from)
    : rules_(game.rules),
      shots_(shots),
      counters_(counters),
      interest_radius_(game.server.interest_radius),
      withheld_from_(std::move(withheld_from)),
      schedule_(game.tick_rate, game.server.send_rate),
      interest_(game.rules, shots, schedule_.interval()) {}

Subscriber& Replicator::add_player(TargetId id, Outbox& outbox) {
  ensure(!taken_.all(), "a joined room has space");
  std::size_t slot = 0;
  while (taken_[slot]) ++slot;
  taken_.set(slot);
  Subscriber& player = players_.add(id, Subscriber{id, slot, outbox, withheld_from_});
  Group& group = groups_[schedule_.group_of(slot)];
  if (group.players.empty()) group.next_sighting = interest_.next_sighting();
  group.players.push_back(&player);
  return player;
}

void Replicator::remove(TargetId id) {
  hosts_.erase(id);
  const auto player = players_.take(id);
  if (!player) return;
  const std::size_t slot = player->second.slot;
  Group& group = groups_[schedule_.group_of(slot)];
  std::erase(group.players, &player->second);
  group.simulating.reset(slot);
  taken_.reset(slot);
  shots_.free_slot(slot);
}

void Replicator::announce(const Match& match, std::span<const Event> events, bool is_reset) {
  const Instant time = match.now();
  for (const ObjectChange& change : match.objects().recent()) {
    for (auto& [id, player] : players_)
      player.outbox.report(change.object, change.is_present, time);
    for (auto& [id, outbox] : hosts_) outbox->report(change.object, change.is_present, time);
  }
  for (const Event& event : events) {
    ShotRecord& shot = shots_.at(event.tag.shot);
    route(event, shot);
    const bool is_cut_short = is_reset && event.kind == EventKind::kExpire;
    const bool is_checked = shot.pellets[event.tag.pellet].is_checked;
    tell_followers(event, shot, is_cut_short || (is_checked && is_on_moving_object(event, match)));
    // A blast on someone else shows only as its detonation, and a near miss not at all.
    if (event.kind == EventKind::kBlast || event.kind == EventKind::kNearMiss) continue;
    const TargetId target = target_of(event);
    interest_.add(event, shot, target == kNobody ? ViewerMask{} : withheld_from_(target));
  }
}

// A victim hears what was done to it. A shooter hears all of its shot, or only the damage if it
// flies the shot itself or its budget cannot carry more. It sees a burst's children as others do.
void Replicator::route(const Event& event, const ShotRecord& shot) {
  const bool is_damage = event.has_damage();
  Subscriber* shooter = players_.find(event.tag.shooter);
  // A blast lists every target in range, even one that it did nothing to, and so do near misses.
  const bool is_harmless = event.kind == EventKind::kNearMiss ||
                           (event.kind == EventKind::kBlast && event.damage.exposure == 0);
  const bool is_secret =
      shooter != nullptr && is_harmless && withheld_from_(event.damage.target).has(shooter->slot);
  if (shooter != nullptr && !is_secret &&
      (is_damage || (!shooter->is_simulating && shot.tells_shooter_of(event.tag)))) {
    shooter->outbox.report(event, shot.launched.time);
  }
  Subscriber* victim = is_damage ? players_.find(event.damage.target) : nullptr;
  if (victim != nullptr && victim != shooter) victim->outbox.report(event, shot.launched.time);
}

void Replicator::tell_followers(const Event& event, ShotRecord& shot, bool is_unforeseeable) {
  const bool is_fix = shot.note(event, rules_.weapon(event.tag.weapon), is_unforeseeable);
  const bool is_last = event.is_ending() && shot.flying == 0;
  if ((!is_fix && !is_last) || shot.followers.none()) return;
  for (auto& [id, player] : players_) {
    if (!player.follows(shot) || shot.damage_only_for == player.slot) continue;
    if (is_fix) player.post_fix(event);
    if (is_last) player.outbox.post(shot.ended());
  }
}

// A room makes nothing dearer than a datagram, so a player's news waits to share a snapshot's.
void Replicator::send(const Match& match, Instant now) {
  const std::optional<std::size_t> due = schedule_.group_due(match.tick());
  if (due && !groups_[*due].players.empty()) send_snapshots(groups_[*due], match, now);
  for (auto& [id, outbox] : hosts_) {
    builder_.begin_empty(match.now());
    outbox->flush(due == 0 ? &builder_ : nullptr, now);
  }
  if (due) forget_sightings(match.now());
}

void Replicator::send_snapshots(Group& group, const Match& match, Instant now) {
  interest_.arrange(match, std::exchange(group.next_sighting, interest_.next_sighting()),
                    withheld_from_);
  find_unfollowed(group);
  const std::span<Subscriber* const> players = group.players;
  pipeline<1>(
      players.size(), [&](std::size_t i) { prefetch(players[i]->outbox); },
      [&](std::size_t i) { players[i]->outbox.prefetch(); },
      [&](std::size_t i) {
        const Subscriber& player = *players[i];
        if (player.is_simulating) send_launches(player, now);
        builder_.begin(
            match.now(), interest_,
            {player.id, player.eye, interest_radius_, player.is_simulating, player.slot});
        player.outbox.flush(&builder_, now);
      });
}

void Replicator::forget_sightings(Instant time) {
  std::uint32_t needed = interest_.next_sighting();
  for (const Group& group : groups_) {
    if (!group.players.empty() && lead(group.next_sighting, needed) < 0)
      needed = group.next_sighting;
  }
  interest_.forget_before(needed);
  shots_.forget(time);
}

void Replicator::find_unfollowed(Group& group) {
  PlayerMask simulating;
  for (const Subscriber* player : group.players) simulating[player->slot] = player->is_simulating;
  const bool has_newcomer = std::exchange(group.simulating, simulating) != simulating;
  const ShotId first = has_newcomer ? ShotId{} : group.first_unfollowed;
  group.first_unfollowed = shots_.next_id();
  unfollowed_.clear();
  for (std::uint32_t number = 0; number < interest_.item_count() && simulating.any(); ++number) {
    const InterestIndex::Item item = interest_.item(number);
    if (item.state != nullptr && item.tag().shot < first) continue;
    ShotRecord& shot = interest_.shot_of(item);
    if ((simulating & ~shot.followers).none()) continue;
    group.first_unfollowed = std::min(group.first_unfollowed, item.tag().shot);
    interest_.add_to(unfollowed_, number);
    // A host fired it in the player's name, or the player did over an earlier connection.
    Subscriber* shooter = players_.find(shot.launched.shooter);
    if (shooter != nullptr && simulating[shooter->slot] && !shooter->follows(shot))
      shooter->follow(shot);
  }
}

// What the budget does not cover is offered again with the next snapshot, if it is still in the
// air.
void Replicator::send_launches(const Subscriber& player, Instant now) {
  walk_.start(player.eye, interest_radius_);
  walk_.add(unfollowed_);
  while (const auto index = walk_.next()) {
    ShotRecord& shot = interest_.shot_of(interest_.item(*index));
    if (player.follows(shot)) continue;
    if (player.outbox.spare_bytes(now) <
        static_cast<double>(record_size(shot.launched) + record_size(Ended{}))) {
      ++counters_.launches_deferred;
      return;
    }
    player.follow(shot);
  }
}

}  // namespace truearc
