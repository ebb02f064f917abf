// A saved state's frame, and the match's own part of it. docs/architecture.md has the layout.

#include <algorithm>

#include "sim/match/match.hpp"
#include "sim/math/hash.hpp"
#include "sim/math/state_io.hpp"

namespace truearc {

auto fields_of(MaybeConst<Launch> auto& l) {
  return std::tie(l.weapon, l.from, l.direction, l.shooter_velocity, l.power, l.cook, l.lock);
}
auto fields_of(MaybeConst<Shot> auto& s) {
  return std::tie(s.id, s.shooter, s.launch, s.time, s.seed, s.team, s.lag);
}

namespace {

constexpr std::array kMagic{'T', 'A', 'S', 'T'};
constexpr std::uint32_t kFormatVersion = 1;
constexpr std::size_t kChecksumBytes = sizeof(std::uint64_t);
// A time must fit 64 bits of nanoseconds.
constexpr std::int64_t kMostSeconds = 9'000'000'000;

/// Checks the frame, and returns a reader of what is inside it.
StateReader open_frame(std::span<const std::byte> state) {
  StateReader::require(state.size() >= sizeof kMagic + sizeof kFormatVersion + kChecksumBytes,
                       "it ends too soon");
  const auto content = state.first(state.size() - kChecksumBytes);
  StateReader in(content);
  StateReader::require(in.next<std::array<char, 4>>() == kMagic, "it is not a saved match");
  StateReader::require(in.next<std::uint32_t>() == kFormatVersion,
                       "its format is newer than this build's");
  StateReader::require(
      StateReader(state.last(kChecksumBytes)).next<std::uint64_t>() == hash_bytes(content),
      "it is damaged or cut short");
  return in;
}

/// Returns how many projectiles the shots will launch.
std::size_t check_waiting(std::span<const Shot> shots, const Rules& rules) {
  std::size_t projectiles = 0;
  for (const Shot& shot : shots) {
    StateReader::require(
        !check_launch(rules, shot.launch) && shot.lag >= Duration{} && shot.lag <= kHistory,
        "a waiting shot is out of range");
    projectiles += rules.weapon(shot.launch.weapon).pellets;
  }
  return projectiles;
}

}  // namespace

void Ledger::save(StateWriter& out) const {
  out(momentum_, peak_turnover_, imbalances_, last_imbalance_);
}

void Ledger::restore(StateReader& in) {
  in(momentum_, peak_turnover_, imbalances_, last_imbalance_);
}

const Fingerprint& Match::fingerprint() const {
  if (!fingerprint_) fingerprint_ = fingerprint_of(game_);
  return *fingerprint_;
}

void Match::save(std::vector<std::byte>& state) const {
  state.clear();
  StateWriter out(state);
  out(kMagic, kFormatVersion, fingerprint().rules, fingerprint().level, options_.tick_rate);
  out(tick_, has_late_shots_, waiting_);
  out.count(switches_.size());
  for (const Switch& due : switches_) out(due.object, due.is_present, due.tick);
  ledger_.save(out);
  flights_.save(out);
  out(hash_bytes(state));
}

std::optional<std::string> Match::restore(std::span<const std::byte> state) {
  try {
    StateReader in = open_frame(state);
    StateReader::require(in.next<std::uint64_t>() == fingerprint().rules,
                         "it was saved under other air, weapons or materials");
    StateReader::require(in.next<std::uint64_t>() == fingerprint().level,
                         "it was saved in another level");
    StateReader::require(in.next<int>() == options_.tick_rate, "it was saved at another tick rate");
    restore_content(in);
  } catch (const BadState& fault) {
    return std::string("cannot restore the state: ") + fault.what();
  }
  return std::nullopt;
}

// Nothing changes until the flights, which come last, have been read whole.
void Match::restore_content(StateReader& in) {
  const auto tick = in.next<std::int64_t>();
  StateReader::require(tick >= 0 && tick / options_.tick_rate < kMostSeconds,
                       "its tick is out of range");
  const bool has_late_shots = in.next<bool>();
  auto waiting = in.next<std::vector<Shot>>();
  const std::size_t unlaunched = check_waiting(waiting, game_.rules);
  StateReader::require(unlaunched <= options_.max_projectiles,
                       "it has more projectiles than this match allows");
  std::vector<Switch> switches(in.count());
  for (Switch& due : switches) {
    in(due.object, due.is_present, due.tick);
    StateReader::require(raw(due.object) < game_.world.mesh().objects.size() && due.tick > tick,
                         "a switch is out of range");
  }
  Ledger ledger = ledger_;
  ledger.restore(in);
  flights_.restore(in, to_seconds(tick_end(tick, options_.tick_rate)),
                   options_.max_projectiles - unlaunched);

  tick_ = tick;
  has_late_shots_ = has_late_shots;
  waiting_ = std::move(waiting);
  switches_ = std::move(switches);
  ledger_ = ledger;
  projectiles_ = unlaunched + flights_.live();
}

}  // namespace truearc
