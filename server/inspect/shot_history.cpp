#include "server/inspect/shot_history.hpp"

#include <algorithm>
#include <utility>

#include "server/inspect/resample.hpp"
#include "sim/world/world_state.hpp"

namespace truearc {
namespace {

// The oldest go first. The events take about 40 MB.
constexpr std::size_t kMaxEventsKept = 200'000;
constexpr std::size_t kMaxNames = 4096;
// Before its launch, a shot can meet poses as old as its lag and its catching up.
constexpr Duration kLeadIn = 2 * kHistory + std::chrono::milliseconds{200};

}  // namespace

bool is_over(std::span<const Event> events) {
  return !events.empty() && std::ranges::count(events, EventKind::kLaunch, &Event::kind) ==
                                std::ranges::count_if(events, &Event::is_ending);
}

bool has_been_moved(const Target& mover) { return mover.last_pose() != Keyframe{kDistantPast}; }

void ShotHistory::observe(const TickRecord& record, const Match& match,
                          std::span<const Event> events) {
  const TickCommands& commands = record.commands;
  note_names(record);
  if (now_) {
    changes_.insert(changes_.end(), match.objects().recent().begin(),
                    match.objects().recent().end());
  } else {
    const std::vector<ObjectId> absent = match.objects().absent();
    absent_ = {absent.begin(), absent.end()};
    for (const auto& [id, mover] : match.objects().movers.all()) {
      if (has_been_moved(mover)) note_poses_of(mover);
    }
  }
  auto target = commands.poses.begin();
  const bool is_wanted = !only_ || shots_.empty() ||
                         match.now() - shots_.begin()->second.fired.shot.time <= kReportHorizon;
  for (const KeyframeBatch& keyframe : commands.batches) {
    const auto first = std::exchange(target, target + static_cast<std::ptrdiff_t>(keyframe.count));
    if (!is_wanted) continue;
    keyframes_.push_back({keyframe.time, now_.value_or(Instant{}),
                          std::make_shared<std::vector<TargetKeyframe>>(first, target)});
  }
  for (const ObjectMove& move : commands.moves) {
    const ObjectId mover = match.game().world.mover_of(move.object).value();
    if (is_wanted) note_poses_of(*match.objects().find_mover(mover));
  }
  for (const auto& [id, state] : commands.states) {
    if (is_wanted && !has_body(state)) note_death(id, now_.value_or(Instant{}));
  }
  note_shots(record, match.tick());
  now_ = match.now();
  follow(events, match.now());
  if (!only_ || shots_.empty()) forget(match.now());
}

void ShotHistory::note_names(const TickRecord& record) {
  for (const auto& [target, name] : record.names) names_[target] = name;
  while (names_.size() > kMaxNames) names_.erase(names_.begin());
}

void ShotHistory::reset() {
  if (!now_) return;
  auto names = std::move(names_);
  *this = ShotHistory(only_);
  names_ = std::move(names);
}

// A target dies at most once for each keyframe that has it, however often a host says so.
void ShotHistory::note_death(TargetId target, Instant time) {
  if (keyframes_.empty()) return;
  const KeyframeSet& last = keyframes_.back();
  const auto found = std::ranges::lower_bound(*last.targets, target, {}, &TargetKeyframe::id);
  if (found == last.targets->end() || found->id != target) return;
  const auto since = std::ranges::lower_bound(deaths_, last.committed_at, {}, &Death::time);
  if (std::ranges::find(since, deaths_.end(), target, &Death::target) != deaths_.end()) return;
  const std::optional<Keyframe> pose = pose_in_world(*found, *last.targets);
  deaths_.push_back({target, time, pose ? pose->position : kOutOfReach});
}

void ShotHistory::note_shots(const TickRecord& record, std::int64_t tick) {
  const TickCommands& commands = record.commands;
  const auto add = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const FiredShot fired{tick, commands.shots[i], record.provenance[i]};
      if (!only_ || fired.shot.id == only_) shots_.emplace(fired.shot.id, Followed{fired});
    }
  };
  const std::size_t of_old_round = commands.reset.value_or(0);
  add(0, of_old_round);
  if (commands.reset) {
    for (auto& [id, shot] : shots_) {
      if (shot.ended_at == Instant::max()) shot.reset_tick = tick;
    }
  }
  add(of_old_round, commands.shots.size());
  for (const Order& order : commands.orders) {
    const auto found = shots_.find(order.shot);
    if (found == shots_.end()) continue;
    found->second.orders.push_back({tick, order});
    ++events_kept_;
  }
}

// They are read from the match, which adds a pose of its own where a mover sets off.
void ShotHistory::note_poses_of(const Target& mover) {
  std::deque<ObjectPose>& poses = moves_[ObjectId{raw(mover.id())}];
  const Instant since = poses.empty() ? kDistantPast : poses.back().time;
  for (const Target::Key& key : mover.keys_between(to_seconds(since), kInfinity)) {
    if (!poses.empty() && poses.back().time == key.pose.time) poses.pop_back();
    if (key.pose.time >= since) poses.push_back(object_pose_of(key.pose));
  }
}

void ShotHistory::follow(std::span<const Event> events, Instant now) {
  for (const Event& event : events) {
    const auto found = shots_.find(event.tag.shot);
    if (found == shots_.end()) continue;
    Followed& shot = found->second;
    shot.events.push_back(event);
    ++events_kept_;
    if (event.kind == EventKind::kLaunch && shot.flying++ == 0) shot.ended_at = Instant::max();
    if (event.is_ending() && --shot.flying == 0) shot.ended_at = now;
  }
}

void ShotHistory::forget(Instant now) {
  const Instant oldest = now - (only_ ? Duration{} : kReportHorizon);
  while (!shots_.empty() &&
         (shots_.begin()->second.fired.shot.time < oldest || events_kept_ > kMaxEventsKept)) {
    const Followed& oldest_shot = shots_.begin()->second;
    events_kept_ -= oldest_shot.events.size() + oldest_shot.orders.size();
    shots_.erase(shots_.begin());
  }
  while (!keyframes_.empty() && keyframes_.front().time < oldest - kLeadIn) keyframes_.pop_front();
  while (!deaths_.empty() && deaths_.front().time < oldest - kLeadIn) deaths_.pop_front();
  for (auto& [mover, poses] : moves_) {
    while (poses.size() > 1 && poses[1].time < oldest - kLeadIn) poses.pop_front();
  }
  for (; !changes_.empty() && changes_.front().time < to_seconds(oldest - kLeadIn);
       changes_.pop_front()) {
    if (changes_.front().is_present) {
      absent_.erase(changes_.front().object);
    } else {
      absent_.insert(changes_.front().object);
    }
  }
}

bool ShotHistory::has_ended(ShotId shot) const {
  const auto found = shots_.find(shot);
  return found != shots_.end() && found->second.ended_at != Instant::max();
}

std::optional<ShotFacts> ShotHistory::facts(ShotId shot) const {
  const auto found = shots_.find(shot);
  if (found == shots_.end() || found->second.events.empty()) return std::nullopt;
  const Followed& followed = found->second;
  ShotFacts facts{followed.fired, followed.events, {}, absent_, {}, names_};
  for (const KeyframeSet& keyframe : keyframes_) {
    if (keyframe.time >= followed.fired.shot.time - kLeadIn &&
        keyframe.committed_at <= followed.ended_at)
      facts.keyframes.push_back(keyframe);
  }
  for (const ObjectChange& change : changes_) {
    if (change.time <= to_seconds(followed.ended_at)) facts.changes.push_back(change);
  }
  const Shot& fired = followed.fired.shot;
  facts.reset_tick = followed.reset_tick;
  facts.orders = followed.orders;
  for (const Death& death : deaths_) {
    if (death.time >= fired.time - kLeadIn && death.time < followed.ended_at)
      facts.deaths.push_back(death);
  }
  for (const auto& [mover, poses] : moves_) {
    const auto first =
        std::ranges::upper_bound(poses, fired.time - fired.lag, {}, &ObjectPose::time);
    const auto last = std::ranges::upper_bound(poses, followed.ended_at, {}, &ObjectPose::time);
    facts.moves[mover].assign(first == poses.begin() ? first : first - 1,
                              last == poses.end() ? last : last + 1);
  }
  return facts;
}

}  // namespace truearc
