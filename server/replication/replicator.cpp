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
  outbox.post(shot.launched);
  for (const ShotRecord::Pellet& pellet : shot.pellets) {
    if (pellet.is_diverted && pellet.latest) post_fix(*pellet.latest);
  }
  if (shot.flying == 0) outbox.post(shot.ended());
}

Subscriber& Replicator::add_player(TargetId id, Outbox& outbox) {
  ensure(!taken_.all(), "a joined room has space");
  std::size_t slot = 0;
  while (taken_[slot]) ++slot;
  taken_.set(slot);
  return players_.emplace(id, Subscriber{id, slot, outbox, withheld_from_}).first->second;
}

void Replicator::remove(TargetId id) {
  hosts_.erase(id);
  const auto player = players_.extract(id);
  if (!player) return;
  taken_.reset(player.mapped().slot);
  shots_.free_slot(player.mapped().slot);
}

Subscriber* Replicator::find_player(TargetId id) {
  const auto found = players_.find(id);
  return found == players_.end() ? nullptr : &found->second;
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
    tell_followers(event, shot, is_cut_short || is_on_moving_object(event, match));
    // A blast on someone else shows only as its detonation.
    if (event.kind == EventKind::kBlast) continue;
    const TargetId target = target_of(event);
    interest_.add(event, shot, target == kNobody ? ViewerMask{} : withheld_from_(target));
  }
}

// A victim hears what was done to it. A shooter hears all of its shot, or only the damage if it
// flies the shot itself or its budget cannot carry more.
void Replicator::route(const Event& event, const ShotRecord& shot) {
  const bool is_damage = event.damage.target != kNobody;
  Subscriber* shooter = find_player(event.tag.shooter);
  // A blast lists every target in range, even one that it did nothing to.
  const bool is_secret = shooter != nullptr && event.kind == EventKind::kBlast &&
                         event.damage.exposure == 0 &&
                         withheld_from_(event.damage.target).has(shooter->slot);
  if (shooter != nullptr && !is_secret &&
      (is_damage || (!shooter->is_simulating && shot.damage_only.none()))) {
    shooter->outbox.report(event, shot.launched.time);
  }
  Subscriber* victim = is_damage ? find_player(event.damage.target) : nullptr;
  if (victim != nullptr && victim != shooter) victim->outbox.report(event, shot.launched.time);
}

void Replicator::tell_followers(const Event& event, ShotRecord& shot, bool is_unforeseeable) {
  const bool is_fix = shot.note(event, is_unforeseeable);
  const bool is_last = event.is_ending() && shot.flying == 0;
  if (is_last) shots_.note_ended(event.tag.shot);
  if ((!is_fix && !is_last) || shot.followers.none()) return;
  for (auto& [id, player] : players_) {
    if (!player.follows(shot) || shot.damage_only[player.slot]) continue;
    if (is_fix) player.post_fix(event);
    if (is_last) player.outbox.post(shot.ended());
  }
}

// A room makes nothing dearer than a datagram, so a player's news waits to share a snapshot's.
void Replicator::flush_hosts(Instant now) {
  for (auto& [id, outbox] : hosts_) outbox->flush(nullptr, now);
}

void Replicator::send_snapshots(const Match& match, Instant now) {
  interest_.arrange(match, shots_);
  find_unfollowed();
  for (auto& [id, player] : players_) {
    if (player.is_simulating) send_launches(player, now);
    builder_.begin(interest_,
                   {id, player.eye, interest_radius_, player.is_simulating, player.slot});
    player.outbox.flush(&builder_, now);
  }
  for (auto& [id, outbox] : hosts_) {
    builder_.begin(interest_,
                   {.id = id, .is_simulating = true});  // Its snapshots only carry the clock.
    outbox->flush(&builder_, now);
  }
  interest_.clear();
  shots_.forget(match.now());
}

void Replicator::find_unfollowed() {
  PlayerMask simulating;
  for (const auto& [id, player] : players_) simulating[player.slot] = player.is_simulating;
  unfollowed_.clear();
  for (std::uint32_t index = 0; index < interest_.items().size() && simulating.any(); ++index) {
    const InterestIndex::Item& item = interest_.items()[index];
    ShotRecord& shot = *item.shot;
    if ((simulating & ~shot.followers).none()) continue;
    unfollowed_.add(item.from, item.to, index);
    // A host fired it in the player's name, or the player did over an earlier connection.
    Subscriber* shooter = find_player(shot.launched.shooter);
    if (shooter != nullptr && shooter->is_simulating && !shooter->follows(shot))
      shooter->follow(shot);
  }
  unfollowed_.build();
}

// What the budget does not cover is offered again with the next snapshot, if it is still in the
// air.
void Replicator::send_launches(const Subscriber& player, Instant now) {
  walk_.start(player.eye, interest_radius_);
  walk_.add(unfollowed_);
  while (const auto index = walk_.next()) {
    ShotRecord& shot = *interest_.items()[*index].shot;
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
