#include "client-sim/client/predicted_shot.hpp"

#include <algorithm>
#include <utility>

namespace truearc {
namespace {

// A shot that is first heard of long after its launch catches up in silence. Seconds.
constexpr double kStaleEvent = 1;
// An ending this close to the one that was shown, in metres, is not worth correcting.
constexpr double kSamePlace = 0.01;
constexpr std::size_t kMaxFixes = 4096;

}  // namespace

PredictedShot::PredictedShot(const Rules& rules, const Tag& tag, const Launch& launch,
                             Instant origin, std::vector<ShotNews>& news)
    : rules_(rules), tag_(tag), launch_(launch), origin_(origin), news_(news) {
  pellets_.resize(projectiles_of(rules, launch.weapon));
  for (std::size_t index = 0; index < pellets_.size(); ++index) {
    const WeaponId weapon =
        kinship_of(rules, launch.weapon, static_cast<std::uint16_t>(index)).weapon;
    pellets_[index] = {weapon, is_checked(rules, launch.weapon, weapon)};
  }
}

Tag PredictedShot::tag(std::size_t pellet) const {
  return {tag_.shot, tag_.shooter, pellets_[pellet].weapon, static_cast<std::uint16_t>(pellet)};
}

bool PredictedShot::is_overruled(const Event& event) {
  if (!rules_.weapon(event.tag.weapon).is_instant) {
    return std::ranges::any_of(fixes_, [&](const PendingFix& fix) {
      // A fuse ends both flights at one age.
      const double margin =
          event.is_ending() && fix.event.is_ending() ? -kTimeTolerance : kTimeTolerance;
      return fix.event.tag == event.tag && fix.event.motion.age + margin < event.motion.age;
    });
  }
  Pellet& pellet = pellets_[event.tag.pellet];
  if (!event.is_on_path() || pellet.is_past_fix) return pellet.is_past_fix;
  const Vec3& place = event.motion.position;
  const Vec3 from = std::exchange(pellet.reached, place);
  if (event.kind == EventKind::kLaunch) return false;
  pellet.is_past_fix = std::ranges::any_of(fixes_, [&](const PendingFix& fix) {
    const Vec3& fixed = fix.event.motion.position;
    return fix.event.tag == event.tag &&
           distance(fixed, nearest_on_segment(fixed, from, place)) <= kSamePlace;
  });
  return pellet.is_past_fix;
}

bool PredictedShot::foresee(const Event& event, double age_now) {
  if (is_overruled(event)) return false;
  Pellet& pellet = pellets_[event.tag.pellet];
  if (event.kind == EventKind::kLaunch) pellet.is_launched = pellet.is_flying = true;
  add_to_digest(pellet.digest, event);
  pellet.has_met_target =
      pellet.has_met_target || (event.contact && event.contact->collider.is_target());
  if (event.is_ending()) {
    pellet.is_flying = false;
    pellet.ending = event;
  }
  const bool is_vital = event.is_ending() || event.kind == EventKind::kLaunch;
  const bool is_stale = !is_vital && age_now - event.motion.age > kStaleEvent;
  pellet.has_untold_event = pellet.has_untold_event || is_stale;
  if (!is_stale) show(event);
  return true;
}

void PredictedShot::show(const Event& event) {
  Pellet& pellet = pellets_[event.tag.pellet];
  if (pellet.shown_ending || (!event.is_ending() && event.motion.age <= pellet.muted_to)) return;
  if (event.kind == EventKind::kLaunch && pellet.shown_to >= 0) return;
  pellet.shown_to = std::max(pellet.shown_to, event.motion.age);
  if (event.is_ending()) pellet.shown_ending = event;
  tell(ShotNews::Kind::kEvent, event);
}

void PredictedShot::start_over() {
  for (std::size_t index = 0; index < pellets_.size(); ++index)
    start_over(static_cast<std::uint16_t>(index));
}

void PredictedShot::start_over(std::uint16_t pellet) {
  Pellet& old = pellets_[pellet];
  old = {.weapon = old.weapon,
         .is_checked = old.is_checked,
         .shown_to = old.shown_to,
         .muted_to = old.shown_to + kTimeTolerance,
         .shown_ending = old.shown_ending};
}

void PredictedShot::add_fix(Event event, bool is_shown) {
  if (event.tag.pellet >= pellets_.size() || fixes_.size() == kMaxFixes) return;
  event.tag = tag(event.tag.pellet);
  const auto age_of = [](const PendingFix& fix) { return fix.event.motion.age; };
  fixes_.insert(std::ranges::upper_bound(fixes_, event.motion.age, {}, age_of), {event, is_shown});
}

std::optional<Event> PredictedShot::take_fix(double age_now) {
  while (!fixes_.empty() && fixes_.front().event.motion.age <= age_now + kTimeTolerance) {
    const auto [event, is_shown] = fixes_.front();
    fixes_.erase(fixes_.begin());
    Pellet& pellet = pellets_[event.tag.pellet];
    if (!pellet.is_launched || pellet.is_ruled ||
        (!event.is_ending() && event.motion.age < pellet.fixed_to))
      continue;
    pellet.fixed_to = event.motion.age;
    pellet.reached = event.motion.position;
    pellet.is_past_fix = false;
    // All that an instant shot goes on to do has the age of its fix.
    const bool mutes = !rules_.weapon(pellet.weapon).is_instant;
    if (mutes) pellet.muted_to = pellet.shown_to + kTimeTolerance;
    if (is_shown) show(event);
    if (mutes) pellet.muted_to = std::max(pellet.shown_to, event.motion.age) + kTimeTolerance;
    // What has been seen to end does not come back to life. A correction will follow.
    pellet.is_flying = !pellet.shown_ending;
    pellet.is_ruled = event.is_ending();
    if (pellet.is_ruled) pellet.ending = event;
    return event;
  }
  return std::nullopt;
}

bool PredictedShot::is_flying() const { return std::ranges::any_of(pellets_, &Pellet::is_flying); }

bool PredictedShot::is_any_checked_flying() const {
  return std::ranges::any_of(pellets_, [](auto& p) { return p.is_checked && p.is_flying; });
}

bool PredictedShot::has_burst() const {
  return std::ranges::any_of(pellets_,
                             [this](auto& p) { return p.is_launched && p.weapon != tag_.weapon; });
}

const Event* PredictedShot::birth_of(std::uint16_t pellet) const {
  const std::optional<std::uint16_t> parent = kinship_of(rules_, tag_.weapon, pellet).parent;
  if (!parent) return nullptr;
  const std::optional<Event>& ending = pellets_[*parent].ending;
  return ending ? &*ending : nullptr;
}

bool PredictedShot::is_ruled() const {
  return std::ranges::all_of(pellets_,
                             [](auto& p) { return p.is_ruled || !p.is_checked || !p.is_launched; });
}

bool PredictedShot::has_phantom_hit() const {
  return std::ranges::any_of(pellets_, [this](const Pellet& p) {
    const bool has_been_triggered =
        rules_.weapon(p.weapon).proximity > 0 && p.ending && p.ending->kind == EventKind::kDetonate;
    return p.is_checked && !p.is_ruled && (p.has_met_target || has_been_triggered);
  });
}

std::uint32_t PredictedShot::checksum() const {
  std::uint64_t sum = 0;
  for (const Pellet& pellet : pellets_)
    sum += pellet.is_checked && !pellet.is_ruled ? pellet.digest : 0;
  return static_cast<std::uint32_t>(sum);
}

void PredictedShot::settle(bool is_vouched_for) {
  for (const Pellet& pellet : pellets_) {
    if (!pellet.ending || !pellet.shown_ending || !(pellet.is_checked || pellet.is_ruled)) continue;
    const bool is_same = pellet.ending->kind == pellet.shown_ending->kind &&
                         distance(pellet.ending->motion.position,
                                  pellet.shown_ending->motion.position) <= kSamePlace;
    if (!is_same) tell(ShotNews::Kind::kCorrection, *pellet.ending);
  }
  tell(ShotNews::Kind::kSettled, {.tag = tag_});
  news_.back().is_foreseen =
      is_vouched_for && std::ranges::none_of(pellets_, [](const Pellet& pellet) {
        return pellet.is_ruled || pellet.has_untold_event;
      });
}

}  // namespace truearc
