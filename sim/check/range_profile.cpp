#include "sim/check/range_profile.hpp"

#include <algorithm>
#include <utility>

namespace truearc {

RangeProfile make_range_profile(const Rules& rules, std::span<const Material> materials,
                                RangeCardSetup setup) {
  Weapon weapon = rules.weapon(std::exchange(setup.weapon, {}));
  weapon.lifetime = std::min(weapon.longest_lifetime(), kProfileHorizon);
  const Rules bounded{rules.air, {weapon}};
  std::optional<RangeCard> card = make_range_card(bounded, setup);
  while (!card && setup.zero / 2 >= kLeastProfileZero) {
    setup.zero /= 2;
    card = make_range_card(bounded, setup);
  }

  RangeProfile profile;
  if (card) profile = {setup.zero, std::move(card->rows)};
  for (const Material& material : materials) {
    std::vector<Penetration>& by_row = profile.penetrations.emplace_back();
    for (const RangeCardRow& row : profile.rows) {
      // A round that has slowed meets a material as one that was fired at that speed does.
      weapon.impulse = weapon.mass * row.speed;
      by_row.push_back(penetration_of(weapon, material));
    }
  }
  return profile;
}

}  // namespace truearc
