#include "server/replay/replayer.hpp"

#include <algorithm>

#include "sim/match/version.hpp"
#include "sim/math/hash.hpp"
#include "sim/world/target.hpp"

namespace truearc {
namespace {

void expect(bool holds, std::string_view what) {
  if (!holds) throw RecordingError(std::string("it holds a bad ").append(what));
}

template <typename Item>
Item take_last(std::vector<Item>& list) {
  Item item = std::move(list.back());
  list.pop_back();
  return item;
}

}  // namespace

Replayer::Replayer(const std::filesystem::path& path) : file_(path) {
  try {
    block_ = read_game(file_, info_, game_);
  } catch (const RecordingDamage& damage) {
    result_.damage = damage.what();
  }
  if (block_) match_.emplace(game_, MatchOptions{.tick_rate = game_.tick_rate});
}

bool Replayer::step(TickObserver* observer) {
  if (!match_ || has_fault()) return false;
  while (log_.hashes.empty()) {
    result_.is_whole = log_.is_last;
    if (!load_log()) return false;
  }
  take_commands(match_->tick() + 1);
  if (const auto kind = apply_commands(record_.commands, *match_)) expect(false, *kind);
  events_.clear();
  match_->step(events_);

  const std::uint64_t hash = state_hash(*match_, events_, states_);
  result_.ticks = match_->tick();
  result_.shots += record_.commands.shots.size();
  result_.events += events_.size();
  result_.digest = hash_bytes(std::as_bytes(std::span(&hash, 1)), result_.digest);
  if (hash != take_last(log_.hashes)) note_difference(match_->tick());
  if (has_fault()) return false;
  if (has_other_laws() && info_.simulation_version >= kFirstVersionWithHits) put_back_ruled_hits();
  if (observer != nullptr) observer->observe(record_, *match_, events_);
  return true;
}

bool Replayer::has_other_laws() const { return info_.simulation_version != kSimulationVersion; }

void Replayer::note_difference(std::int64_t tick) {
  ++result_.differing_ticks;
  std::vector<TickRun>& runs = result_.differing_runs;
  if (!runs.empty() && runs.back().last == tick - 1) {
    runs.back().last = tick;
  } else if (runs.size() < kMaxDifferingRuns) {
    runs.push_back({tick, tick});
  }
}

void Replayer::put_back_ruled_hits() {
  std::erase_if(events_, [](const Event& event) { return event.is_hit_or_blast(); });
  for (auto& [tick, event] : hits_) {
    const auto is_part = [](PartId part) { return raw(part) < kMaxParts; };
    expect(raw(event.tag.weapon) < game_.rules.weapons.size() &&
               std::ranges::all_of(event.damage.parts.ids(), is_part),
           "hit");
    const Target* target = match_->find_target(event.damage.target);
    const std::vector<Part>& parts = (target == nullptr ? game_.player : target->body()).parts;
    if (event.contact && raw(event.contact->sub_shape) < parts.size()) {
      event.contact->material = parts[raw(event.contact->sub_shape)].material;
    }
    events_.push_back(event);
  }
}

bool Replayer::load_log() {
  try {
    if (!block_) block_ = file_.read();
  } catch (const RecordingDamage& damage) {
    result_.damage = damage.what();
  }
  if (!block_) return false;
  std::optional<CommandLog> log = read_log(*block_);
  block_.reset();
  if (!log) return true;
  expect(log->first_tick == match_->tick() + 1, "run of ticks");
  log_ = std::move(*log);
  std::ranges::reverse(log_.hashes);
  std::ranges::reverse(log_.keyframes);
  std::ranges::reverse(log_.targets);
  std::ranges::reverse(log_.shots);
  std::ranges::reverse(log_.refusals);
  std::ranges::reverse(log_.switches);
  std::ranges::reverse(log_.hits);
  std::ranges::reverse(log_.moves);
  std::ranges::reverse(log_.states);
  std::ranges::reverse(log_.resets);
  std::ranges::reverse(log_.orders);
  return true;
}

void Replayer::take_commands(std::int64_t tick) {
  const auto is_due = [tick](const auto& list) {
    return !list.empty() && list.back().tick <= tick;
  };
  TickCommands& commands = record_.commands;
  record_.clear();
  hits_.clear();
  record_.names.swap(log_.names);
  while (is_due(log_.keyframes)) {
    const BatchRecord keyframe = take_last(log_.keyframes);
    commands.batches.push_back({keyframe.time, keyframe.count});
    for (std::size_t i = 0; i < keyframe.count; ++i)
      commands.poses.push_back(take_last(log_.targets));
  }
  while (is_due(log_.shots)) {
    const FiredShot fired = take_last(log_.shots);
    commands.shots.push_back(fired.shot);
    record_.provenance.push_back(fired.provenance);
  }
  while (is_due(log_.switches)) commands.switches.push_back(take_last(log_.switches));
  while (is_due(log_.moves)) commands.moves.push_back(take_last(log_.moves).move);
  while (is_due(log_.states)) commands.states.push_back(take_last(log_.states).change);
  while (is_due(log_.resets)) commands.reset = take_last(log_.resets).shots;
  while (is_due(log_.orders)) commands.orders.push_back(take_last(log_.orders).order);
  while (is_due(log_.refusals)) record_.refusals.push_back(take_last(log_.refusals));
  while (is_due(log_.hits)) hits_.push_back(take_last(log_.hits));
}

}  // namespace truearc
