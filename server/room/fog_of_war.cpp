#include "server/room/fog_of_war.hpp"

#include "server/visibility/precompute.hpp"

namespace truearc {
namespace {

static_assert(visibility::kMaxViewers >= kMaxRoomPlayers);

// A client's view stalls when more frames are lost than its delay covers, while its player runs on.
constexpr Duration kLossMargin = std::chrono::milliseconds{30};
// Where no limit is checked, an eye is taken to move at up to this times its recent peak speed.
constexpr double kUncheckedSpeedMargin = 1.25;
// A teleport, or a change of body, within this many metres goes on from where the target was.
constexpr double kNearJump = 1;

Transform own_pose_of(const TargetKeyframe& key) {
  const Keyframe keyframe = keyframe_at(key.place, key.posture, {}, false);
  return Transform::from_parts(keyframe.position, normalized(keyframe.rotation));
}

}  // namespace

std::shared_ptr<VisibilityCache> make_visibility_cache(const ServerGame& game,
                                                       std::span<const Vec3> spawns) {
  if (!game.server.has_fog_of_war) return nullptr;
  auto cache = std::make_shared<VisibilityCache>(game.world, spawns);
  return cache->can_hide() ? cache : nullptr;
}

void precompute_visibility(VisibilityCache& cache, const ServerGame& game,
                           std::span<const Vec3> spawns, const std::stop_token& stop) {
  const BodyBounds body(game.player);
  const Bounds standing = body.upright_at({0, -body.upright_at({}).min.y, 0});
  visibility::precompute(cache, game.world, standing, spawns, stop);
}

FogOfWar::FogOfWar(const ServerGame& game, Sweeper& sweeper, ServerCounters& counters,
                   std::shared_ptr<VisibilityCache> cache)
    : game_(game),
      counters_(counters),
      cache_(cache ? std::move(cache) : make_visibility_cache(game, game.spawns)),
      interval_(tick_end(1, game.keyframe_rate())),
      // A client drops a target as soon as it is told to, and its view is up to this far behind.
      hold_(static_cast<std::size_t>(max_view_delay(game.keyframe_rate()) / interval_) + 2) {
  ensure(hold_ <= kMaxHold, "a view's delay is a few keyframes");
  if (cache_) table_ = std::make_unique<visibility::SightTable>(game.world, sweeper, *cache_);
}

void FogOfWar::note_changes(std::span<const ObjectChange> changes) {
  if (!is_on()) return;
  for (const ObjectChange& change : changes)
    table_->occluders().switch_object(change.object, change.is_present);
}

void FogOfWar::update(Instant time, std::span<const ObjectMove> moves,
                      std::span<const Viewer> viewers, std::span<TrackedTarget* const> targets) {
  ++keyframes_;
  for (const ObjectMove& move : moves) table_->occluders().move(move);
  slots_.clear();
  teams_.clear();
  fogged_ = with_eyes_ = new_ = left_place_ = {};
  table_->prefetch_viewers();
  prefetch_items(motions_);
  for (std::size_t index = 0; index < viewers.size(); ++index) {
    if (index < shown_.size()) prefetch(*shown_[index]);
    add_viewer(viewers[index]);
  }
  std::ranges::sort(slots_);
  list_targets(time, targets);
  for (FoggedTarget* target : shown_) place(*target, time);
  table_->update(subjects_, time);

  for (FoggedTarget* target : shown_) hold(*target);
  for (const FoggedTarget* rider : shown_) {
    for (FoggedTarget* vehicle = rider->vehicle; vehicle != nullptr; vehicle = vehicle->vehicle) {
      vehicle->withheld_from = vehicle->withheld_from & rider->withheld_from;
      vehicle->held_for[keyframes_ % hold_] |= with_eyes_ - rider->withheld_from;
    }
  }
  for (FoggedTarget* target : shown_) publish(*target, time / kHistory != time_ / kHistory);
  time_ = time;
}

void FogOfWar::add_viewer(const Viewer& viewer) {
  const TrackedTarget& tracked = *viewer.tracked;
  const std::size_t slot = viewer.slot;
  const bool is_spectator = tracked.state() == TargetState::kSpectator;
  if (viewer.is_new) new_.add(slot);
  if (tracked.team() != kNoTeam) {
    auto team = std::ranges::find(teams_, tracked.team(), &TeamViewers::team);
    if (team == teams_.end()) team = teams_.insert(team, {tracked.team()});
    (has_body(tracked.state()) ? team->living : team->watching).add(slot);
  }
  if (!is_spectator || tracked.team() != kNoTeam) fogged_.add(slot);
  if (is_spectator) return;
  with_eyes_.add(slot);
  slots_.emplace_back(tracked.id(), slot);

  if (slot >= motions_.size()) motions_.resize(slot + 1);
  auto& [eye, peak_speed] = motions_[slot];
  const Vec3 next = tracked.eye();
  const double step = distance(std::exchange(eye, next), next);
  const bool has_jumped = viewer.is_new || (tracked.is_shown() && tracked.has_appeared());
  if (viewer.is_new || (has_jumped && step > kNearJump)) left_place_.add(slot);
  const double seconds = to_seconds(interval_);
  peak_speed = has_jumped ? 0 : std::max(step / seconds, peak_speed * (1 - seconds));
  table_->set_viewer(slot, {eye, travel_of(viewer, peak_speed), has_jumped});
}

visibility::Travel FogOfWar::travel_of(const Viewer& viewer, double peak_speed) const {
  const TrackedTarget& tracked = *viewer.tracked;
  if (!has_body(tracked.state())) return {};
  const double seconds = to_seconds(std::min(viewer.view_lag + kLossMargin, kMaxViewLag));
  double speed = tracked.path().top_speed();
  if (tracked.is_posed_by_host() || tracked.seat().is_taken())
    speed = std::max(speed, kUncheckedSpeedMargin * peak_speed);
  // What carries or pushes it may add to a fall.
  const double fall_speed = game_.server.max_fall_speed + speed - tracked.max_speed();
  return {speed * seconds, fall_speed * seconds};
}

void FogOfWar::list_targets(Instant time, std::span<TrackedTarget* const> targets) {
  for (FoggedTarget* target : shown_) target->tracked = nullptr;
  shown_.clear();
  subjects_.clear();
  for (TrackedTarget* tracked : targets) {
    if (!tracked->is_shown()) continue;
    FoggedTarget& target = targets_.add(tracked->id(), tracked->body());
    target.tracked = tracked;
    shown_.push_back(&target);
    subjects_.push_back(&target.subject);
  }
  for (FoggedTarget* target : shown_) {
    const TargetId vehicle = target->tracked->keyframe().posture.vehicle;
    target->vehicle = vehicle == kNobody ? nullptr : &targets_.at(vehicle);
  }
  if (targets_.size() == shown_.size()) return;
  targets_.erase_if([time](const FoggedTarget& gone) {
    return gone.tracked == nullptr && time - gone.shown_at > 2 * kHistory;
  });
}

Bounds FogOfWar::bounds_of(FoggedTarget& target) {
  const TargetKeyframe key = target.tracked->keyframe();
  BodyBounds& body = target.body_bounds;
  if (&body.body() != &target.tracked->body()) body = BodyBounds(target.tracked->body());
  if (key.posture == QuantisedPosture{}) {
    body.animate({});
    return body.upright_at(eye_of(key.place));
  }
  body.animate(animation_of(key.posture));
  Transform pose = own_pose_of(key);
  for (const FoggedTarget* under = target.vehicle; under != nullptr; under = under->vehicle)
    pose = own_pose_of(under->tracked->keyframe()).after(pose);
  return body.at(pose);
}

void FogOfWar::place(FoggedTarget& target, Instant time) {
  const TrackedTarget& tracked = *target.tracked;
  visibility::SightTable::Subject& subject = target.subject;
  const bool was_shown = std::exchange(target.shown_at, time) == time_;
  subject.has_jumped = !was_shown;
  for (const FoggedTarget* link = &target; link != nullptr; link = link->vehicle)
    subject.has_jumped = subject.has_jumped || link->tracked->has_appeared();
  const Bounds before = std::exchange(target.bounds, bounds_of(target));
  target.has_left_place =
      !was_shown || (subject.has_jumped && !before.widened(kNearJump).overlaps(target.bounds));
  subject.bounds = target.bounds;
  if (!subject.has_jumped) subject.bounds.add(before);

  ViewerMask friends;
  if (const TeamViewers* team = viewers_of(tracked.team())) friends = team->living | team->watching;
  const auto own = std::ranges::lower_bound(slots_, std::pair(tracked.id(), std::size_t{0}));
  if (own != slots_.end() && own->first == tracked.id()) friends.add(own->second);
  // Until `hold`, this is everyone that it could be withheld from.
  target.withheld_from = tracked.body().is_obstacle ? ViewerMask{} : fogged_ - friends;
  subject.viewers = target.withheld_from & with_eyes_;
}

const FogOfWar::TeamViewers* FogOfWar::viewers_of(Team team) const {
  const auto found = std::ranges::find(teams_, team, &TeamViewers::team);
  return found == teams_.end() ? nullptr : &*found;
}

// A test speaks for all of a target's source, and so for its past as far as that was in there too.
// What was seen before a respawn must not show where that is, nor what is around it.
void FogOfWar::hold(FoggedTarget& target) {
  const std::span<ViewerMask> held_for = std::span(target.held_for).first(hold_);
  held_for[keyframes_ % hold_] = target.subject.has_new_source() ? target.seen_by : ViewerMask{};
  target.seen_by = with_eyes_ - target.subject.hidden_from();
  target.withheld_from = target.withheld_from - target.seen_by;
  for (ViewerMask& viewers : held_for) {
    viewers = target.has_left_place ? ViewerMask{} : viewers - left_place_;
    target.withheld_from = target.withheld_from - viewers;
  }
}

void FogOfWar::publish(FoggedTarget& target, bool is_new_period) {
  ViewerMask& withheld_from = target.withheld_from;
  for (const TeamViewers& team : teams_) {
    if (!(team.living - withheld_from).empty()) withheld_from = withheld_from - team.watching;
  }
  target.tracked->withhold_from(withheld_from);

  if (is_new_period) target.sent_to = {{{}, target.sent_to[0], target.sent_to[1]}};
  for (ViewerMask& viewers : target.sent_to) viewers = viewers - new_;
  target.sent_to[0] |= with_eyes_ - withheld_from;
  counters_.enemy_poses += target.subject.viewers.size();
  counters_.enemy_poses_withheld += (withheld_from & with_eyes_).size();
  counters_.enemy_poses_untested += target.subject.in_doubt_for().size();
}

ViewerMask FogOfWar::withheld_from(TargetId target) const {
  const FoggedTarget* found = targets_.find(target);
  return found == nullptr ? ViewerMask{} : found->withheld_from;
}

bool FogOfWar::has_long_withheld(TargetId target, std::size_t slot) const {
  const FoggedTarget* found = targets_.find(target);
  return found != nullptr && found->withheld_from.has(slot) &&
         std::ranges::none_of(found->sent_to,
                              [slot](const ViewerMask& viewers) { return viewers.has(slot); });
}

}  // namespace truearc
