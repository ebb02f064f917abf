#include "tests/bench/battle.hpp"

namespace truearc {
namespace {

constexpr int kWarmTicks = 60;

}  // namespace

Battle::Battle(const Workload& workload, std::size_t live, std::unique_ptr<Sweeper> sweeper)
    : workload_(workload), match_(workload.game, {.max_projectiles = live}, std::move(sweeper)) {
  // The first shots were fired over the past lifetime, so that they do not all expire together.
  for (std::size_t shot = 0; shot < live; ++shot) {
    const auto weapon = id_at<WeaponId>(shot % 5 == 0 ? 1 : 0);
    fire(weapon,
         -from_seconds(random_.unit() * workload_.game.rules.weapon(weapon).usual_lifetime()));
  }
  tick();
  for (; targets_ < workload_.walks.size(); ++targets_) {
    ensure(match_.add_target(id_at<TargetId>(targets_), workload_.body, next_pose(targets_)),
           "a target is taken");
  }
  while (match_.tick() < kWarmTicks) tick();
}

std::uint64_t Battle::tick() {
  for (std::size_t target = 0; target < targets_; ++target) {
    ensure(match_.move_target(id_at<TargetId>(target), next_pose(target)), "a pose is taken");
  }
  events_.clear();
  match_.step(events_);
  const Instant now = match_.now();
  const auto period = static_cast<std::uint64_t>((match_.next_tick_end() - now).count());
  std::uint64_t hits = 0;
  for (const Event& event : events_) {
    if (!event.is_ending()) continue;
    hits += event.kind == EventKind::kStop ? 1 : 0;
    fire(event.tag.weapon, now + Duration{(random_.next() >> 32U) * period >> 32U});
  }
  ensure(match_.imbalances() == 0, "the ledger balances");
  return hits;
}

void Battle::fire(WeaponId weapon, Instant time) {
  const std::vector<Launch>& launches = workload_.launches[raw(weapon)];
  std::size_t& next = next_launch_[raw(weapon)];
  ensure(match_.fire({.launch = launches[next], .time = time}) == FireResult::kFired,
         "a shot is taken");
  if (++next == launches.size()) next = 0;
}

Keyframe Battle::next_pose(std::size_t target) const {
  const std::vector<Keyframe>& lap = workload_.walks[target];
  Keyframe pose = lap[static_cast<std::size_t>(match_.tick()) % lap.size()];
  pose.time = match_.next_tick_end();
  return pose;
}

}  // namespace truearc
