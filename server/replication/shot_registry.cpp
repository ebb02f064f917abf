#include "server/replication/shot_registry.hpp"

#include "sim/flight/launch.hpp"

namespace truearc {

Ended ShotRecord::ended() const {
  std::uint64_t sum = 0;
  for (const Pellet& pellet : pellets) sum += pellet.is_diverted ? 0 : pellet.digest;
  return {launched.id, static_cast<std::uint32_t>(sum)};
}

bool ShotRecord::note(const Event& event, bool is_unforeseeable) {
  Pellet& pellet = pellets[event.tag.pellet];
  add_to_digest(pellet.digest, event);
  const bool diverts = is_unforeseeable || (event.contact && event.contact->collider.is_target());
  pellet.is_diverted = pellet.is_diverted || diverts;
  const bool flies_on = event.kind == EventKind::kExit || event.kind == EventKind::kDeflect;
  if (!event.is_ending() && !(diverts && flies_on)) return false;
  latest.resize(pellets.size());
  latest[event.tag.pellet] = event;
  if (event.is_ending()) --flying;
  return pellet.is_diverted;
}

ShotRecord& ShotRegistry::add(const Shot& shot, const Weapon& weapon) {
  const bool is_guided = weapon.homing > 0 && shot.launch.lock != kNobody;
  const ShotRecord::Pellet pellet{.is_diverted = is_guided};
  ShotRecord record{shot,
                    {weapon.pellets, pellet, &memory_},
                    std::pmr::vector<std::optional<Event>>(&memory_),
                    weapon.pellets,
                    is_guided,
                    spread_of(shot, weapon) != 0};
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
