#include "server/room/armament.hpp"

namespace truearc {

void Armament::grant(WeaponId weapon, std::uint32_t rounds, Instant ready_at, Instant now) {
  Slot& slot = slots_[weapon];
  // Of two grants in one tick, no shot was fired under the first.
  if (slot.granted_at != now) slot.earlier = slot.latest;
  slot.latest = {rounds, ready_at};
  slot.granted_at = now;
}

std::optional<Refusal> Armament::check(WeaponId weapon, Instant time) const {
  const auto found = slots_.find(weapon);
  if (found == slots_.end() || found->second.draws_on_earlier(time)) return std::nullopt;
  const Slot& slot = found->second;
  if (slot.latest.rounds == 0) return Refusal::kNoAmmo;
  const bool was_free = slot.was_ready(time) && slot.earlier.rounds == kUnlimitedRounds;
  if (time < slot.latest.ready_at && !was_free) return Refusal::kReloading;
  return std::nullopt;
}

Armament::Spent Armament::spend(WeaponId weapon, Instant time) {
  const auto found = slots_.find(weapon);
  if (found == slots_.end()) return Spent::kUncounted;
  Slot& slot = found->second;
  if (slot.draws_on_earlier(time)) {
    --slot.earlier.rounds;
    return Spent::kEarlierGrant;
  }
  if (slot.latest.rounds == kUnlimitedRounds) return Spent::kUncounted;
  --slot.latest.rounds;
  return Spent::kLatestGrant;
}

std::optional<float> Armament::spread_of(WeaponId weapon) const {
  const auto found = slots_.find(weapon);
  return found == slots_.end() ? std::nullopt : found->second.spread;
}

std::vector<WeaponId> Armament::weapons() const {
  std::vector<WeaponId> weapons;
  weapons.reserve(slots_.size());
  for (const auto& [weapon, slot] : slots_) weapons.push_back(weapon);
  return weapons;
}

WeaponState Armament::state_of(TargetId target, WeaponId weapon) const {
  const auto found = slots_.find(weapon);
  const Slot slot = found == slots_.end() ? Slot{} : found->second;
  return {target, weapon, slot.latest.rounds, slot.latest.ready_at, slot.granted_at, slot.spread};
}

}  // namespace truearc
