#include "client-sim/bots/shot_audit.hpp"

#include <algorithm>
#include <utility>

#include "protocol/messages/arc.hpp"
#include "sim/flight/launch.hpp"

namespace truearc {
namespace {

// The estimate of the room's clock is off by less than this, and a bot that draws nothing sees
// targets at most this far ahead of its view time.
constexpr Duration kViewDoubt = std::chrono::milliseconds{500};

}  // namespace

void ShotAudit::fired(RequestId request, const Arc& arc, const WeaponInfo& weapon) {
  ++tally_.shots_sent;
  ++tally_.shots_by_weapon[weapon.name];
  requests_.emplace(request, Flight{arc, weapon.spread, weapon.homes && arc.launch.lock != kNobody,
                                    weapon.proximity > 0, std::vector<bool>(weapon.pellets, true),
                                    world_changed_at_});
}

void ShotAudit::hear(const ServerMessage& message) {
  std::visit(Overloaded{
                 [&](const Welcome& welcome) { self_ = welcome.player; },
                 [&](const WorldChange& change) { world_changed_at_ = change.time; },
                 [&](const Verdict& verdict) { hear_verdict(verdict); },
                 [&](const Events& events) { hear_events(events); },
                 [](const auto& /*other*/) {},
             },
             message);
}

void ShotAudit::hear_verdict(const Verdict& verdict) {
  if (pins_.erase(verdict.request) > 0) return;
  auto request = requests_.extract(verdict.request);
  if (!request) {
    ++tally_.events_duplicated;
  } else if (verdict.refusal) {
    ++tally_.shots_refused;
    ++tally_.refusals[*verdict.refusal];
  } else {
    ++tally_.shots_accepted;
    first_shot_ = first_shot_.value_or(verdict.shot);
    request.mapped().seed = verdict.seed;
    if (verdict.is_damage_only) {
      ++tally_.shots_damage_only;
      damage_only_.insert(verdict.shot);
    } else {
      flights_.emplace(verdict.shot, std::move(request.mapped()));
    }
  }
}

void ShotAudit::hear_events(const Events& events) {
  std::uint32_t serial = events.serial;
  for (const Event& event : events.events) {
    if (serial < next_serial_) {
      ++tally_.events_duplicated;
    } else {
      tally_.events_lost += serial - next_serial_;
      next_serial_ = serial + 1;
      if (event.kind == EventKind::kHit && event.damage.target == self_) ++tally_.hits_taken;
      const bool is_own =
          event.tag.shooter == self_ && first_shot_ && event.tag.shot >= first_shot_;
      const bool is_followed = !is_simulating_ && !damage_only_.contains(event.tag.shot) &&
                               event.kind != EventKind::kNearMiss && !is_childs_damage(event);
      if (is_own) is_followed ? follow(event) : count(event);
    }
    ++serial;
  }
}

/// A shooter is sent only the damage of a burst's children, which may come after the shot's end.
bool ShotAudit::is_childs_damage(const Event& event) const {
  const auto flight = flights_.find(event.tag.shot);
  return event.has_damage() &&
         (flight == flights_.end() ? event.tag.pellet > 0
                                   : event.tag.weapon != flight->second.arc.launch.weapon);
}

void ShotAudit::follow(const Event& event) {
  const auto found = flights_.find(event.tag.shot);
  const std::uint16_t pellet = event.tag.pellet;
  if (found == flights_.end() || pellet >= found->second.is_flying.size() ||
      !found->second.is_flying[pellet]) {
    ++tally_.events_duplicated;  // Its projectile has ended already, or never began.
    return;
  }
  Flight& flight = found->second;
  count(event);
  if (event.kind == EventKind::kLaunch && flight.spread > 0) replay_spread(flight, event);
  if (pellet == 0 && event.kind != EventKind::kBlast) flight.events.push_back(event);
  if (!event.is_ending()) return;

  flight.is_flying[pellet] = false;
  if (std::find(flight.is_flying.begin(), flight.is_flying.end(), true) != flight.is_flying.end())
    return;
  ++tally_.shots_ended;
  compare(flight);
  flights_.erase(found);
}

void ShotAudit::hear_news(const ShotNews& news) {
  if (news.kind == ShotNews::Kind::kCorrection) return;
  if (news.kind != ShotNews::Kind::kEvent) return close(news);
  const Event& event = news.event;
  watch_projectile(event);
  if (!news.request) return;
  if (event.damage.target == kNobody) count(event);
  if (event.tag.pellet == 0 && event.kind != EventKind::kBlast &&
      event.kind != EventKind::kNearMiss)
    foreseen_[*news.request].push_back(event);
}

void ShotAudit::watch_projectile(const Event& event) {
  const auto [pellet, is_new] = shown_[event.tag.shot].try_emplace(event.tag.pellet, true);
  if (is_new != (event.kind == EventKind::kLaunch) || !pellet->second) ++tally_.events_duplicated;
  if (event.is_ending()) pellet->second = false;
}

// The checksum ties the local flight to the server's, and `compare` ties it to the arc.
void ShotAudit::close(const ShotNews& news) {
  const auto shown = shown_.extract(news.event.tag.shot);
  auto foreseen = foreseen_.extract(news.request.value_or(RequestId{}));
  if (!shown) ++tally_.events_duplicated;
  if (!shown || news.kind == ShotNews::Kind::kWithdrawn) return;
  ++tally_.shots_shown;
  tally_.events_lost += std::ranges::count_if(shown.mapped(), [](auto& p) { return p.second; });

  auto flight = flights_.extract(news.shot.value());
  if (!flight || !foreseen) return;
  ++tally_.shots_ended;
  flight.mapped().events = std::move(foreseen.mapped());
  if (news.is_foreseen) compare(flight.mapped());
}

void ShotAudit::count(const Event& event) {
  switch (event.kind) {
    case EventKind::kExit: ++tally_.penetrations; break;
    case EventKind::kDeflect: ++tally_.ricochets; break;
    case EventKind::kHit: ++tally_.hits; break;
    case EventKind::kBlast: ++tally_.blasts; break;
    case EventKind::kDetonate: ++tally_.detonations; break;
    default: break;
  }
}

// A pellet's recoil is opposite to its direction, whatever the shooter's own motion.
void ShotAudit::replay_spread(const Flight& flight, const Event& launch) {
  const Launch replayed =
      pellet_launch(flight.arc.launch, flight.spread, flight.seed, launch.tag.pellet);
  ++tally_.spreads_replayed;
  const Vec3 error = normalized(replayed.direction) * length(launch.impulse) + launch.impulse;
  if (length(error) > 1e-12 * length(launch.impulse)) ++tally_.arc_mismatches;
}

// The promise is for one state of the world, until a target, homing or a proximity fuse intervenes.
void ShotAudit::compare(const Flight& flight) {
  const auto is_hit = [](const Event& event) { return event.kind == EventKind::kHit; };
  if (flight.spread > 0 || flight.is_guided || std::ranges::any_of(flight.events, is_hit)) return;
  const bool is_same = is_flight_of(flight.arc, flight.events);
  if (!is_same && flight.has_proximity_fuse && flight.events.back().kind == EventKind::kDetonate)
    return;
  ++tally_.shots_comparable;
  if (!is_same && world_changed_at_ > std::min(flight.arc.time, flight.known_change)) return;
  if (is_same) {
    ++tally_.arcs_compared;
    return;
  }
  suspects_.push_back({flight.arc.time, room_time_.value_or(Instant{}) + kViewDoubt});
  if (!room_time_) judge_until(Instant::max());
}

void ShotAudit::watch(Instant room_time, Instant view_time, bool has_seen_motion) {
  room_time_ = room_time;
  if (has_seen_motion) motion_seen_at_ = view_time;
  judge_until(view_time);
}

// A shot is rewound, so it can meet a mover as that was up to kHistory before its arc.
void ShotAudit::judge_until(Instant time) {
  for (; !suspects_.empty() && suspects_.front().ended_by <= time; suspects_.pop_front()) {
    if (motion_seen_at_ > suspects_.front().arc_time - kHistory - kViewDoubt) continue;
    ++tally_.arcs_compared;
    ++tally_.arc_mismatches;
  }
}

void ShotAudit::give_up() {
  judge_until(Instant::max());
  tally_.events_lost += open_shots();
  requests_.clear();
  flights_.clear();
}

}  // namespace truearc
