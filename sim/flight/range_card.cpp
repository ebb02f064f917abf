#include "sim/flight/range_card.hpp"

#include "sim/flight/aim.hpp"
#include "sim/flight/motion.hpp"
#include "sim/flight/preview.hpp"
#include "sim/math/elementary.hpp"

namespace truearc {

std::optional<RangeCard> make_range_card(const Rules& rules, const RangeCardSetup& setup) {
  const Vec3 ahead = normalized(Vec3{setup.direction.x, 0, setup.direction.z});
  const Vec3 right{-ahead.z, 0, ahead.x};
  const Vec3 sight{0, setup.height, 0};
  const Vec3 muzzle{0, setup.height - setup.sight_height, 0};
  const World empty;
  Rules calm = rules.with_only(setup.weapon);
  calm.air.wind = {};
  const auto zeroed = solve_aim(calm, empty, {{}, muzzle, sight + ahead * setup.zero});
  if (!zeroed) return std::nullopt;
  const double rise = zeroed->direction.y / dot(zeroed->direction, ahead);
  RangeCard card{math::atan(rise) / math::radians(1)};

  // With no level, a shot that has no lifetime would end soon after it fell below the origin.
  Rules flown{rules.air, calm.weapons};
  Weapon& weapon = flown.weapons[0];
  weapon.lifetime = weapon.longest_lifetime();
  Previewer previewer(flown, empty);
  const Launch launch{{}, muzzle, ahead + Vec3{0, rise, 0}};
  const Preview& flight = previewer.preview(launch, {1 / kStepsPerSecond, SIZE_MAX});
  std::vector<Motion> points = flight.points;
  points.push_back(flight.events.back().motion);

  double range = 0;
  for (std::size_t end = 1; end < points.size(); ++end) {
    const PathSegment segment{points[end - 1], points[end]};
    const double from = dot(segment.from.position, ahead);
    const double to = dot(segment.to.position, ahead);
    // The tolerance keeps a last row that rounding has put just beyond the range.
    while (from < to && range <= to && range <= setup.range * (1 + 1e-12)) {
      const auto [age, position, velocity] = segment.at((range - from) / (to - from));
      const double speed = length(velocity);
      card.rows.push_back({range, sight.y - position.y, dot(position, right), speed,
                           weapon.mass * speed * speed / 2, age});
      range = static_cast<double>(card.rows.size()) * setup.step;
    }
  }
  return card;
}

}  // namespace truearc
