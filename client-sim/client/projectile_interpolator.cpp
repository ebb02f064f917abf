#include "client-sim/client/projectile_interpolator.hpp"

namespace truearc {
namespace {

// No view is further behind the latest snapshot.
constexpr Duration kViewReach = std::chrono::seconds{1};
constexpr std::size_t kMaxWaypoints = 256;

}  // namespace

void ProjectileInterpolator::hear(const Snapshot& snapshot, Duration interval) {
  latest_ = std::max(latest_, snapshot.time);
  // Launches first, since a snapshot's events come in order of nearness.
  for (const bool launches : {true, false}) {
    for (Event event : snapshot.sightings) {
      if (!launches) event.motion.velocity = {};  // A sighting may hold a normal in its place.
      if ((event.kind == EventKind::kLaunch) == launches) hear(event, interval);
    }
  }
  for (const auto& [tag, motion] : snapshot.states)
    add(tag, {snapshot.time, motion.position, motion.velocity});
  if (latest_ - pruned_ >= kMaxCoast) prune();
}

// Events carry no time. They fell in the last interval, at whose start a launch is drawn.
void ProjectileInterpolator::hear(const Event& event, Duration interval) {
  const auto& [age, position, velocity] = event.motion;
  if (event.kind == EventKind::kLaunch) add(event.tag, {latest_ - interval, position, velocity});
  if (event.kind == EventKind::kDeflect || (event.kind == EventKind::kRest && event.contact) ||
      event.is_ending()) {
    add(event.tag, {latest_, position, velocity, event.is_ending()});
  }
}

void ProjectileInterpolator::add(const Tag& tag, const Waypoint& waypoint) {
  if (tracks_.size() >= kMaxInterpolatedProjectiles) return;
  const Track fresh{tag, waypoint.time, waypoint.time, waypoint};
  const auto [place, is_new] = tracks_.try_emplace({tag.shot, tag.pellet}, fresh);
  Track& track = place->second;
  const bool has_ending = (track.ahead.empty() ? track.shown : track.ahead.back()).is_ending;
  if (is_new || has_ending || waypoint.time < track.heard || track.ahead.size() == kMaxWaypoints)
    return;
  track.heard = waypoint.time;
  track.ahead.push_back(waypoint);
}

void ProjectileInterpolator::prune() {
  pruned_ = latest_;
  std::erase_if(tracks_, [&](const auto& entry) {
    return latest_ - entry.second.heard > kViewReach + kMaxCoast;
  });
  for (auto& [pellet, track] : tracks_) track.advance(latest_ - kViewReach);
}

void ProjectileInterpolator::Track::advance(Instant time) {
  const auto next = std::ranges::upper_bound(ahead, time, {}, &Waypoint::time);
  if (next != ahead.begin()) shown = *(next - 1);
  ahead.erase(ahead.begin(), next);
  if (time <= shown.time) return;
  if (!ahead.empty()) {
    shown.velocity = (ahead[0].position - shown.position) / to_seconds(ahead[0].time - shown.time);
  }
  shown.position = shown.position + shown.velocity * to_seconds(time - shown.time);
  shown.time = time;
}

void ProjectileInterpolator::sample(Instant view_time, std::vector<ProjectileState>& states) {
  for (auto& [pellet, track] : tracks_) {
    track.advance(view_time);
    const Waypoint& shown = track.shown;
    if (shown.is_ending || view_time < track.began || view_time - track.heard > kMaxCoast) continue;
    states.push_back(
        {track.tag, {to_seconds(view_time - track.began), shown.position, shown.velocity}});
  }
}

}  // namespace truearc
