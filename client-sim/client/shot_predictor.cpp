#include "client-sim/client/shot_predictor.hpp"

#include <utility>

#include "sim/match/match.hpp"

namespace truearc {
namespace {

// For drift of the room's clock, and the lateness of its ticks.
constexpr Duration kDeadlineMargin = std::chrono::milliseconds{100};

void apply(const WorldChange& change, const World& world, ObjectStates& states) {
  states.begin_tick(kInfinity);  // Only the latest state counts.
  for (const ObjectId object : change.objects) {
    if (raw(object) < world.objects().size()) states.change({object, change.is_present});
  }
}

}  // namespace

// What a local flight breaks is gone for that flight alone, until the server says so too.
ShotPredictor::ShotPredictor(const Game& game)
    : game_(game),
      own_(game.rules, game.world),
      others_(game.rules, game.world),
      previewer_(game.rules, game.world, &own_.scene().state),
      has_sticky_weapons_(std::ranges::any_of(game.rules.weapons, &Weapon::sticks)) {
  own_.scene().state.overlay(&known_world_);
  others_.scene().state.overlay(&seen_world_);
  others_.scene().meets_only_obstacles = true;
  // Only a detonation that no fix overrules is to burst.
  own_.withhold_bursts();
  others_.withhold_bursts();
}

ShotPredictor::Entry* ShotPredictor::add(TargetId shooter, const Launch& launch, Instant origin) {
  if (entries_.size() == kMaxShownShots) return nullptr;
  const Tag tag{ShotId{++last_id_}, shooter, launch.weapon};
  const PredictedShot shown(game_.rules, tag, launch, origin, news_);
  return &entries_.emplace(tag.shot, Entry{shown, changes_heard_}).first->second;
}

ShotId ShotPredictor::own_id_of(ShotId room_id) const {
  if (room_id == kLatestShot) return latest_;
  const auto found = by_room_id_.find(room_id);
  return found == by_room_id_.end() ? ShotId{} : found->second;
}

ShotPredictor::Entry* ShotPredictor::find(ShotId room_id) {
  const auto found = by_room_id_.find(room_id);
  return found == by_room_id_.end() ? nullptr : &entries_.at(found->second);
}

void ShotPredictor::fire(RequestId request, const Fire& fire, TargetId self, Team team) {
  Entry* entry = add(self, fire.launch, view_);
  if (entry == nullptr) return note_unflown_shot();
  latest_ = entry->shown.tag(0).shot;
  entry->launch_time = fire.fire_time;
  entry->shown.request = request;
  entry->team = team;
  entry->spread = own_spread(fire.launch.weapon);
  by_request_.emplace(request, latest_);
  start(*entry);
}

void ShotPredictor::withdraw(RequestId request) {
  const auto found = by_request_.extract(request);
  if (!found) return;
  Entry& entry = entries_.at(found.mapped());
  entry.shown.withdraw();
  erase(entry);
}

std::optional<Instant> ShotPredictor::time_on_show(ShotId room_id) const {
  const auto found = entries_.find(own_id_of(room_id));
  if (found == entries_.end()) return std::nullopt;
  const Entry& entry = found->second;
  if (!entry.has_started) return std::nullopt;
  return entry.launch_time + (view_ - entry.shown.origin());
}

void ShotPredictor::order(ShotId room_id, OrderKind kind, const Vec3& at, TargetId self) {
  Entry& entry = entries_.at(own_id_of(room_id));
  const Tag tag = entry.shown.tag(0);
  if (tag.shooter != self || !takes_order(game_.rules.weapon(tag.weapon), kind)) return;
  system_of(entry).order(entry.order.emplace(Order{tag.shot, kind, view_, at}));
}

void ShotPredictor::withdraw_unchecked() {
  for (auto next = entries_.begin(); next != entries_.end();) {
    Entry& entry = (next++)->second;
    if (!entry.is_damage_only) continue;
    entry.shown.withdraw();
    erase(entry);
  }
}

double ShotPredictor::own_spread(WeaponId weapon) const {
  const auto found = own_spreads_.find(weapon);
  return found != own_spreads_.end() && found->second ? *found->second
                                                      : game_.rules.weapon(weapon).spread;
}

void ShotPredictor::hear(const Bulletin& bulletin, std::optional<Instant> room_time) {
  const auto wake = [this](ShotId room_id) {
    Entry* entry = find(room_id);
    if (entry != nullptr) busy_.insert(entry->shown.tag(0).shot);
    return entry;
  };
  const Overloaded hear_record{
      [&](const Event& fix) {
        if (Entry* entry = wake(fix.tag.shot)) entry->shown.add_fix(fix, true);
      },
      [&](const Ended& ended) {
        Entry* entry = wake(ended.shot);
        if (entry == nullptr) return;
        entry->checksum = ended.checksum;
        if (room_time) entry->deadline = *room_time + kDeadlineMargin;
      },
      [&](const auto& start) { this->hear(start); },
  };
  for (const BulletinRecord& record : bulletin.records) std::visit(hear_record, record);
}

void ShotPredictor::hear(const Shot& launched) {
  if (check_launch(game_.rules, launched.launch) || by_room_id_.contains(launched.id)) return;
  Entry* entry = add(launched.shooter, launched.launch, launched.time);
  if (entry == nullptr) return;
  entry->shown.shot = launched.id;
  entry->launch_time = launched.time;
  entry->seed = launched.seed;
  entry->spread = spread_of(launched, game_.rules.weapon(launched.launch.weapon));
  by_room_id_.emplace(launched.id, entry->shown.tag(0).shot);
  busy_.insert(entry->shown.tag(0).shot);
}

void ShotPredictor::hear(const Verdict& accepted) {
  if (accepted.refusal) return withdraw(accepted.request);
  if (by_room_id_.contains(accepted.shot)) return;
  const auto found = by_request_.extract(accepted.request);
  if (!found) return;
  Entry& entry = entries_.at(found.mapped());
  entry.shown.shot = accepted.shot;
  entry.launch_time = accepted.launch_time;
  entry.seed = accepted.seed;
  entry.is_damage_only = accepted.is_damage_only;
  if (entry.is_damage_only) busy_.insert(found.mapped());
  by_room_id_.emplace(accepted.shot, found.mapped());
  // The server took the spread that it had told of by this verdict.
  const double guessed = std::exchange(entry.spread, own_spread(entry.shown.launch().weapon));
  if (guessed == 0 && entry.spread == 0 && !entry.shown.has_burst()) return;
  stop(entry);
  entry.shown.start_over();
  start(entry);
}

// States come only for guided shots, which steer by poses that the client has yet to see.
void ShotPredictor::hear(const Snapshot& snapshot) {
  for (const auto& [tag, state] : snapshot.states) {
    Entry* entry = find(tag.shot);
    if (entry == nullptr || snapshot.time < entry->launch_time) continue;
    if (tag.pellet >= entry->shown.pellets() ||
        game_.rules.weapon(entry->shown.tag(tag.pellet).weapon).homing == 0)
      continue;
    const Motion motion{to_seconds(snapshot.time - entry->launch_time), state.position,
                        state.velocity};
    entry->shown.add_fix({.tag = tag, .motion = motion}, false);
    busy_.insert(entry->shown.tag(0).shot);
  }
}

void ShotPredictor::hear(const WorldChange& change) {
  apply(change, game_.world, known_world_);
  unseen_changes_.push_back(change);
  world_changed_at_ = change.time;
  ++changes_heard_;
}

void ShotPredictor::hear(const KeyframeUpdates& updates) {
  WorldState& own = own_.scene().state;
  WorldState& others = others_.scene().state;
  for (TargetUpdate update : updates.targets) {
    const Body& body =
        game_.body(raw(update.body) < game_.body_count() ? update.body : kPlayerBody);
    update_target(own.targets, update, body);
    const Target* target = own.targets.find(update.id);
    if (target == nullptr ||
        !(has_sticky_weapons_ || body.is_obstacle || target->is_vehicle || target->has_ridden()))
      update.keyframe.reset();
    update_target(others.targets, update, body);
  }
  for (const auto& [object, pose] : updates.moves) {
    for (WorldState* state : {&own, &others})
      std::ignore = state->move_object(object, pose, updates.before);
  }
}

// Until the server reveals the seed, a lone round flies down the centre and pellets scatter by
// chance.
void ShotPredictor::start(Entry& entry) {
  const PredictedShot& shown = entry.shown;
  const Weapon& weapon = game_.rules.weapon(shown.launch().weapon);
  const double spread = entry.seed || weapon.pellets > 1 ? entry.spread : 0;
  const std::uint64_t seed = entry.seed.value_or(last_id_);
  events_.clear();
  for (std::uint16_t pellet = 0; pellet < weapon.pellets; ++pellet) {
    system_of(entry).launch(
        {shown.tag(pellet), entry.team, pellet_launch(shown.launch(), spread, seed, pellet),
         to_seconds(shown.origin())},
        events_);
  }
  for (const Event& event : events_) entry.shown.foresee(event, 0);
  if (entry.order) system_of(entry).order(*entry.order);
  entry.has_started = true;
}

void ShotPredictor::advance(Instant view_time) {
  if (!first_view_) first_view_ = view_ = view_time;
  // Flights get as far as a change first, so that the shot that broke a thing is seen to break it.
  while (!unseen_changes_.empty() && unseen_changes_.front().time <= view_time) {
    fly_to(unseen_changes_.front().time);
    change_seen_world();
  }
  fly_to(view_time);
}

// News that a dropout held up is of a time that has passed. A shot still starts only after the
// changes that came before it.
void ShotPredictor::fly_to(Instant time) {
  const Instant before = std::exchange(view_, std::max(view_, time));
  for (ProjectileSystem* system : {&own_, &others_}) {
    system->scene().state.prepare_colliders(to_seconds(before), to_seconds(view_),
                                            before - kHistory);
  }
  for (const ShotId id : busy_) {
    Entry& entry = entries_.at(id);
    if (!entry.has_started && entry.shown.origin() <= time) start(entry);
  }
  for (bool has_more = true; has_more;) {
    fly();
    has_more = false;
    for (const ShotId id : busy_) has_more = apply_fixes(entries_.at(id)) || has_more;
  }
  for (auto id = busy_.begin(); id != busy_.end();) judge(entries_.at(*id++));
}

void ShotPredictor::fly() {
  for (bool has_burst = true; has_burst;) {
    events_.clear();
    for (ProjectileSystem* system : {&own_, &others_}) system->advance(to_seconds(view_), events_);
    has_burst = false;
    for (const Event& event : events_)
      has_burst = foresee(entries_.at(event.tag.shot), event) || has_burst;
  }
}

/// Returns whether the event has launched children.
bool ShotPredictor::foresee(Entry& entry, const Event& event) {
  const bool is_taken = entry.shown.foresee(event, age_of(entry));
  if (entry.is_damage_only && event.is_ending()) busy_.insert(event.tag.shot);
  return is_taken && burst(entry, event);
}

/// Launches the children of an ending, and returns whether it has any.
bool ShotPredictor::burst(Entry& entry, const Event& ending) {
  if (ending.kind != EventKind::kDetonate || game_.rules.weapon(ending.tag.weapon).burst_count == 0)
    return false;
  launches_.clear();
  system_of(entry).launch(Burst{ending,
                                {entry.shown.launch().weapon, entry.seed.value_or(0)},
                                entry.team,
                                to_seconds(entry.shown.origin())},
                          launches_);
  for (const Event& launch : launches_) entry.shown.foresee(launch, age_of(entry));
  return true;
}

/// Takes back all that has come of one projectile's detonation. Each generation of that is one run
/// of numbers.
void ShotPredictor::recall_children(Entry& entry, std::uint16_t parent) {
  PredictedShot& shown = entry.shown;
  std::uint16_t first = parent;
  for (std::size_t count = 1;;) {
    const Kinship kinship = kinship_of(game_.rules, shown.launch().weapon, first);
    count *= game_.rules.weapon(kinship.weapon).burst_count;
    if (count == 0) return;
    first = kinship.first_child;
    for (std::size_t child = first; child < first + count; ++child) {
      const Tag tag = shown.tag(child);
      if (shown.flies_on(tag.pellet)) system_of(entry).drop(tag);
      shown.start_over(tag.pellet);
    }
  }
}

/// Returns whether anything has to catch up, which it must before its next fix.
bool ShotPredictor::apply_fixes(Entry& entry) {
  PredictedShot& shown = entry.shown;
  bool has_resumed = false;
  while (const auto fix = entry.has_started ? shown.take_fix(age_of(entry)) : std::nullopt) {
    system_of(entry).drop(fix->tag);
    if (fix->is_ending()) {
      recall_children(entry, fix->tag.pellet);
      if (burst(entry, *fix)) return true;
    } else if (shown.flies_on(fix->tag.pellet)) {
      resume(entry, *fix);
      if (game_.rules.weapon(fix->tag.weapon).is_instant) return true;
      has_resumed = true;
    }
  }
  return has_resumed;
}

void ShotPredictor::resume(Entry& entry, const Event& fix) {
  const PredictedShot& shown = entry.shown;
  Departure departure{fix.tag, entry.team, shown.launch(), to_seconds(shown.origin())};
  if (const Event* birth = shown.birth_of(fix.tag.pellet)) {
    departure.launch = child_launch(game_.rules, *birth, entry.seed.value_or(0), fix.tag.pellet);
    departure.lineage.birth_age = birth->motion.age;
  }
  system_of(entry).resume(departure, fix);
  if (entry.order && entry.order->kind == OrderKind::kSteer)
    system_of(entry).order({fix.tag.shot, OrderKind::kSteer, shown.origin(), entry.order->at});
}

void ShotPredictor::judge(Entry& entry) {
  PredictedShot& shown = entry.shown;
  if (!entry.has_started || shown.has_fixes()) return;
  const bool is_flying = shown.is_any_checked_flying();
  const bool may_yet_end = is_flying && view_ < entry.deadline.value_or(Instant::max());
  if (entry.checksum && !entry.is_in_repair && may_yet_end) return;
  // Fragments fly on to their own ends, whatever the server's have done.
  if (entry.checksum && !is_flying && shown.is_flying()) return;
  busy_.erase(shown.tag(0).shot);
  if (entry.is_damage_only && !shown.is_flying()) {
    shown.settle(false);
    return erase(entry);
  }
  if (!entry.checksum) return;

  if (shown.is_ruled() ||
      (!entry.is_in_repair && !shown.is_flying() && shown.checksum() == *entry.checksum)) {
    ++counts_.shots_settled;
    shown.settle(true);
    return erase(entry);
  }
  if (std::exchange(entry.is_in_repair, true)) {
    shown.withdraw();
    return erase(entry);
  }
  const bool has_cause = shown.has_phantom_hit() || entry.order ||
                         entry.launch_time < first_view_ || changes_heard_ != entry.changes_heard ||
                         world_changed_at_ >= entry.launch_time - kHistory ||
                         state().has_obstacle_moved_since(to_seconds(entry.launch_time - kHistory));
  ++(has_cause ? counts_.mispredictions : counts_.checksum_mismatches);
  entry.checksum.reset();
  repairs_.push_back(shown.shot.value());
}

void ShotPredictor::change_seen_world() {
  bool has_lost_any = false;
  const Instant time = unseen_changes_.front().time;
  for (; !unseen_changes_.empty() && unseen_changes_.front().time <= time;
       unseen_changes_.pop_front()) {
    apply(unseen_changes_.front(), game_.world, seen_world_);
    has_lost_any = has_lost_any || !unseen_changes_.front().is_present;
  }
  if (!has_lost_any) return;
  // Whatever lies still looks again at what it lies on.
  std::vector<ProjectileState> states;
  sample(states);
  for (const auto& [tag, motion] : states) {
    if (motion.velocity != Vec3{} || game_.rules.weapon(tag.weapon).sticks()) continue;
    entries_.at(tag.shot).shown.add_fix({.tag = tag, .motion = motion}, false);
    busy_.insert(tag.shot);
  }
}

void ShotPredictor::stop(Entry& entry) {
  ProjectileSystem& system = system_of(entry);
  for (std::size_t index = 0; index < entry.shown.pellets(); ++index) {
    const Tag tag = entry.shown.tag(index);
    if (entry.shown.flies_on(tag.pellet)) system.drop(tag);
  }
  system.scene().state.forget(raw(entry.shown.tag(0).shot));
}

void ShotPredictor::erase(Entry& entry) {
  stop(entry);
  const ShotId id = entry.shown.tag(0).shot;
  if (entry.shown.shot) by_room_id_.erase(*entry.shown.shot);
  busy_.erase(id);
  entries_.erase(id);
}

double ShotPredictor::age_of(const Entry& entry) const {
  return to_seconds(view_ - entry.shown.origin());
}

void ShotPredictor::take_news(std::vector<ShotNews>& news) {
  news.swap(news_);
  news_.clear();
}

void ShotPredictor::sample(std::vector<ProjectileState>& states) {
  for (const ProjectileSystem* system : {&own_, &others_}) {
    system->sample(states_);
    for (const ProjectileState& state : states_) {
      if (entries_.at(state.tag.shot).shown.is_on_show(state.tag.pellet)) states.push_back(state);
    }
  }
}

}  // namespace truearc
