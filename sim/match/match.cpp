#include "sim/match/match.hpp"

#include <utility>

namespace truearc {

Match::Match(const Game& game, const MatchOptions& options, std::unique_ptr<Sweeper> sweeper)
    : game_(game), options_(options), flights_(game.rules, game.world, std::move(sweeper)) {
  ensure(options.tick_rate >= kMinTickRate && options.tick_rate <= kMaxTickRate,
         "the tick rate is from 10 to 240");
}

FireResult Match::fire(const Shot& shot) {
  if (check_launch(game_.rules, shot.launch)) return FireResult::kBadLaunch;
  if (projectiles() >= options_.max_projectiles) return FireResult::kFull;
  waiting_.push_back(shot);
  return FireResult::kFired;
}

void Match::step(EventLog& events) {
  ++tick_;
  launch_due_shots(events);
  flights_.advance(to_seconds(now()), events);
  live_ = flights_.live();
}

void Match::launch_due_shots(EventLog& events) {
  const auto is_due = [end = now()](const Shot& shot) { return shot.time <= end; };
  for (const Shot& shot : waiting_) {
    if (!is_due(shot)) continue;
    flights_.launch(shot.id, shot.shooter, shot.launch, to_seconds(shot.time), events);
  }
  std::erase_if(waiting_, is_due);
}

}  // namespace truearc
