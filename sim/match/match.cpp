#include "sim/match/match.hpp"

#include <algorithm>
#include <utility>

#include "sim/match/match_state.hpp"

namespace truearc {
namespace {

constexpr std::size_t kShotsAhead = 12;
// Projectiles that are launched and then flown together: enough to fill the sweeper's waves, and
// few enough that their rows and events stay in the cache.
constexpr std::size_t kVolley = 504;
// Memory for more waiting shots than this is given back once the burst that needed it is over.
constexpr std::size_t kMaxSpareShots = std::size_t{1} << 16U;

}  // namespace

Match::Match(const Game& game, const MatchOptions& options, std::unique_ptr<Sweeper> sweeper)
    : state_(new MatchState{game, options, {game.rules, game.world, std::move(sweeper)}}) {
  ensure(options.tick_rate >= kMinTickRate && options.tick_rate <= kMaxTickRate,
         "the tick rate is from 10 to 240");
  if ((options.muted_events & mask_of(EventKind::kLaunch)) != 0) state_->system.mute_launches();
}

Match::Match(const Game& game, const MatchOptions& options) : Match(game, options, nullptr) {}
Match::Match(Match&& other) noexcept = default;
Match::~Match() = default;

void Match::remove_target(TargetId id) { state_->system.scene().state.targets.remove(id); }
void Match::remove_targets_if(const std::function<bool(TargetId)>& is_gone) {
  state_->system.scene().state.targets.remove_if(is_gone);
}
bool Match::has_target(TargetId id) const { return find_target(id) != nullptr; }
const Target* Match::find_target(TargetId id) const {
  return state_->system.scene().state.targets.find(id);
}
void Match::set_contact_callback(ContactCallback callback) {
  state_->system.reports().callback = std::move(callback);
}
void Match::sample(std::vector<ProjectileState>& states) const { state_->system.sample(states); }
const Game& Match::game() const { return state_->game; }
std::int64_t Match::tick() const { return state_->tick; }
Instant Match::now() const { return state_->now(); }
Instant Match::next_tick_end() const {
  return tick_end(state_->tick + 1, state_->options.tick_rate);
}
std::size_t Match::projectiles() const { return state_->live + state_->unlaunched; }
std::size_t Match::reserved_projectiles() const { return projectiles() + state_->unborn; }
std::size_t Match::waiting_orders() const { return state_->system.scene().orders.waiting().size(); }
const WorldState& Match::objects() const { return state_->system.scene().state; }
std::uint64_t Match::imbalances() const { return state_->ledger.imbalances(); }
std::uint64_t Match::limits_reached() const { return state_->system.reports().limits_reached; }

[[gnu::flatten]] FireResult Match::fire(const Shot& shot) {
  if (!is_valid(shot, state_->game.rules)) return FireResult::kBadLaunch;
  const Weapon& weapon = state_->game.rules.weapon(shot.launch.weapon);
  const std::size_t children =
      weapon.burst_count == 0
          ? 0
          : projectiles_of(state_->game.rules, shot.launch.weapon) - weapon.pellets;
  if (reserved_projectiles() + weapon.pellets + children > state_->options.max_projectiles)
    return FireResult::kFull;
  state_->unlaunched += weapon.pellets;
  state_->unborn += children;
  std::vector<Shot>& waiting = state_->waiting;
  if (waiting.size() + kShotsAhead < waiting.capacity())
    prefetch(waiting.data()[waiting.size() + kShotsAhead]);
  Shot& taken = waiting.emplace_back(shot);
  taken.lag = std::clamp(shot.lag, Duration{}, kHistory);
  if (objects().targets.has_had_riders())
    taken.launch.shooter_velocity = inherited_velocity(objects(), taken);
  return FireResult::kFired;
}

bool Match::order(const Order& order) {
  if (!is_valid(order) || waiting_orders() >= kMaxWaitingOrders) return false;
  state_->system.order({order.shot, order.kind, std::max(order.time, now() - kHistory), order.at});
  return true;
}

void Match::expire_shots() { state_->expiring = state_->waiting.size(); }

bool Match::add_target(TargetId id, Body body, const Keyframe& pose, Team team) {
  if (!is_valid(body, state_->game.world.materials().size()) || !state_->fits(id, body, pose))
    return false;
  Target target(id, std::move(body), pose);
  target.team = team;
  // Nothing happened before the first tick, so what is there by then has always been.
  if (state_->tick > 0) target.arrive_at(to_seconds(now()));
  return state_->system.scene().state.targets.add(std::move(target));
}

bool Match::move_target(TargetId id, const Keyframe& pose) {
  const Target* target = find_target(id);
  return target != nullptr && state_->fits(id, target->body(), pose) &&
         state_->system.scene().state.targets.move(id, pose);
}

bool MatchState::fits(TargetId id, const Body& body, const Keyframe& pose) const {
  if (!is_valid(pose.animation, body) || !is_within(pose.position, kMaxCoordinate) ||
      !is_valid(pose))
    return false;
  if (!pose.seat.is_taken()) return true;
  const Target* vehicle = system.scene().state.targets.find(pose.seat.vehicle);
  return vehicle != nullptr && vehicle->id() != id &&
         (pose.seat.bone == kBodyFrame || raw(pose.seat.bone) < vehicle->body().bones().size());
}

bool Match::can_seat(TargetId rider, TargetId vehicle) const {
  return objects().targets.can_seat(rider, vehicle);
}

bool Match::move_object(ObjectId object, const ObjectPose& pose) {
  const std::optional<ObjectId> mover = state_->game.world.mover_of(object);
  if (!mover) return false;
  // Before the first tick there is no past to keep, once the mover has left the level's pose.
  const bool has_past =
      state_->tick > 0 || objects().find_mover(*mover)->last_pose().time == kDistantPast;
  return state_->system.scene().state.move_object(*mover, pose, has_past ? now() : kDistantPast);
}

bool Match::set_has_left(TargetId id, bool has_left) {
  Target* target = state_->system.scene().state.targets.find(id);
  if (target == nullptr) return false;
  target->set_departure(has_left ? std::min(target->departure(), to_seconds(now())) : kInfinity);
  return true;
}

bool Match::set_team(TargetId id, Team team) {
  Target* target = state_->system.scene().state.targets.find(id);
  if (target != nullptr) target->team = team;
  return target != nullptr;
}

bool Match::set_object(ObjectId object, bool is_present, std::int64_t tick) {
  if (raw(object) >= state_->game.world.objects().size() || tick <= state_->tick) return false;
  state_->switches.push_back({tick, state_->switches_made++, object, is_present});
  std::ranges::push_heap(state_->switches, std::greater());
  return true;
}

void Match::step(EventLog& events) {
  const Instant start = now();
  state_->settled_events = events.size();
  if (state_->expiring) state_->expire_earlier_shots(start, events);
  ++state_->tick;
  state_->prepare_scene(start);
  state_->launch_and_advance(events);
  state_->system.finish_advance(events);
  state_->settle(events);
  state_->count_projectiles();
  state_->ledger.balance(state_->system.momentum(), state_->system.take_force_impulse());
}

void MatchState::expire_earlier_shots(Instant start, EventLog& events) {
  const auto count = static_cast<std::ptrdiff_t>(std::exchange(expiring, {}).value_or(0));
  const std::span<Shot> earlier = std::span(waiting).first(count);
  for (Shot& shot : earlier) shot.time = start;
  unlaunched -= system.launch(earlier, start, SIZE_MAX, events).projectiles;
  waiting.erase(waiting.begin(), waiting.begin() + count);
  system.expire_all(events);
}

void MatchState::prepare_scene(Instant start) {
  CollisionScene& scene = system.scene();
  scene.state.prepare_colliders(to_seconds(start), to_seconds(now()), start - kHistory);
  scene.state.begin_tick(to_seconds(start - kHistory), to_seconds(start));
  for (; !switches.empty() && switches.front().tick == tick; switches.pop_back()) {
    std::ranges::pop_heap(switches, std::greater());
    const Switch& due = switches.back();
    game.world.objects().for_each_in(due.object, [&](ObjectId object) {
      scene.state.change({object, due.is_present, to_seconds(start)});
    });
  }
}

void MatchState::launch_and_advance(EventLog& events) {
  const Instant end = now();
  const std::size_t count = waiting.size();
  std::size_t next = 0;
  std::size_t kept = 0;
  const auto launch_volley = [&] {
    for (std::size_t launched = 0; next < count && launched < kVolley;) {
      if (waiting[next].time > end) {
        waiting[kept++] = waiting[next++];
        continue;
      }
      const auto [shots, projectiles] =
          system.launch(std::span(waiting).subspan(next), end, kVolley - launched, events);
      next += shots;
      launched += projectiles;
      unlaunched -= projectiles;
    }
  };
  launch_volley();
  system.begin_advance(to_seconds(end), events);
  while (next < count) {
    settle(events);
    launch_volley();
    system.advance_launched(events);
  }
  waiting.resize(kept);
  if (waiting.capacity() > std::max(kMaxSpareShots, 16 * count)) waiting.shrink_to_fit();
}

void MatchState::count_projectiles() {
  live = system.live();
  if (unborn == 0) return;
  unborn = system.unborn();
  for (const Shot& shot : waiting) {
    const WeaponId weapon = shot.launch.weapon;
    unborn += projectiles_of(game.rules, weapon) - game.rules.weapon(weapon).pellets;
  }
}

void MatchState::settle(EventLog& events) {
  const auto first = events.begin() + static_cast<std::ptrdiff_t>(settled_events);
  ledger.add({first, events.end()});
  const auto is_muted = [this](const Event& event) {
    return (options.muted_events & mask_of(event.kind)) != 0;
  };
  // A muted launch is never written.
  if ((options.muted_events & ~mask_of(EventKind::kLaunch)) != 0)
    events.erase(std::remove_if(first, events.end(), is_muted), events.end());
  settled_events = events.size();
}

}  // namespace truearc
