#include "server/replication/shot_registry.hpp"

#include "sim/flight/burst.hpp"
#include "sim/flight/launch.hpp"

namespace truearc {

Ended ShotRecord::ended() const {
  std::uint64_t sum = 0;
  for (const Pellet& pellet : pellets)
    sum += pellet.is_checked && !pellet.is_diverted ? pellet.digest : 0;
  return {launched.id, static_cast<std::uint32_t>(sum)};
}

bool ShotRecord::note(const Event& event, const Weapon& weapon, bool is_unforeseeable) {
  if (event.has_damage()) return false;
  Pellet& pellet = pellets[event.tag.pellet];
  add_to_digest(pellet.digest, event);
  pellet.is_flying = !event.is_ending();
  const bool detonates = event.kind == EventKind::kDetonate;
  const bool sticks = event.kind == EventKind::kRest && event.contact;
  const bool diverts = is_unforeseeable || (event.contact && event.contact->collider.is_target()) ||
                       (detonates && weapon.proximity > 0) || (sticks && pellet.is_diverted);
  pellet.is_diverted = pellet.is_diverted || diverts;
  const bool flies_on =
      event.kind == EventKind::kExit || event.kind == EventKind::kDeflect || sticks;
  if (!event.is_ending() && !(diverts && flies_on)) return false;
  latest.resize(pellets.size());
  latest[event.tag.pellet] = event;
  if (event.is_ending()) --flying;
  if (detonates) flying += weapon.burst_count;
  return pellet.is_diverted;
}

void ShotRecord::note(const Order& order, const Rules& rules) {
  const bool steers = order.kind == OrderKind::kSteer;
  is_guided = is_guided || steers;
  for (std::size_t index = 0; index < pellets.size(); ++index) {
    Pellet& pellet = pellets[index];
    const bool has_ended = !latest.empty() && latest[index] && latest[index]->is_ending();
    pellet.is_diverted |=
        steers ? !has_ended && rules.weapon(pellet.weapon).homing > 0 : pellet.is_flying;
  }
}

ShotRecord& ShotRegistry::add(const Shot& shot, const Rules& rules) {
  const WeaponId fired = shot.launch.weapon;
  const Weapon& weapon = rules.weapon(fired);
  const bool is_guided = weapon.homing > 0 && shot.launch.lock != kNobody;
  const ShotRecord::Pellet pellet{.weapon = fired, .is_diverted = is_guided, .is_flying = true};
  ShotRecord record{shot,
                    {weapon.pellets, pellet, &memory_},
                    std::pmr::vector<std::optional<Event>>(&memory_),
                    weapon.pellets,
                    is_guided,
                    spread_of(shot, weapon) != 0 || weapon.burst_count > 0};
  for (const std::size_t all = projectiles_of(rules, fired); record.pellets.size() < all;) {
    const WeaponId child =
        kinship_of(rules, fired, static_cast<std::uint16_t>(record.pellets.size())).weapon;
    record.pellets.push_back({.weapon = child, .is_checked = is_checked(rules, fired, child)});
  }
  next_id_ = ShotId{raw(shot.id) + 1};
  return records_.emplace(shot.id, std::move(record)).first->second;
}

ShotRecord* ShotRegistry::find(ShotId shot) {
  const auto found = records_.find(shot);
  return found == records_.end() ? nullptr : &found->second;
}

void ShotRegistry::forget(Instant now) {
  for (const ShotId shot : just_ended_) {
    if (at(shot).followers.any()) {
      kept_.push({shot, now + kRepairWindow});
    } else {
      records_.erase(shot);
    }
  }
  just_ended_.clear();
  for (; !kept_.empty() && kept_.front().until <= now; kept_.pop())
    records_.erase(kept_.front().shot);
  for (; oldest_flying_ < next_id_; oldest_flying_ = ShotId{raw(oldest_flying_) + 1}) {
    const ShotRecord* record = find(oldest_flying_);
    if (record != nullptr && record->flying > 0) break;
  }
}

void ShotRegistry::free_slot(std::size_t slot) {
  for (auto& [shot, record] : records_) {
    record.followers.reset(slot);
    if (record.damage_only_for == slot) record.damage_only_for.reset();
  }
}

}  // namespace truearc
